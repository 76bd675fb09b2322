/* --sites, for the files of this folder. */
#ifndef SEAHEAT_SOURCE_SITES_SITES_H
#define SEAHEAT_SOURCE_SITES_SITES_H

#include "source/archive/state.h"
#include "source/table/site_list.h"

typedef struct site_set {
    site_list list;
    /* Once they are found. */
    size_t *cells;     /* on the stored grid */
    double *distances; /* in km */
    bool *is_dropped;  /* in each layer, of each site: by --mask, or as land that is stored as 0 */
    size_t skipped_files; /* by then */
} site_set;

/* In search.c: gives each the cell that --point would take. Collective. */
seaheat_status find_site_cells(archive *self, seaheat_error *error);

/* In gather.c: reads those cells of a selection of all, as each day's samples of each layer.
 * Collective. */
seaheat_status gather_sites(archive *self, void *samples, seaheat_error *error);

#endif
