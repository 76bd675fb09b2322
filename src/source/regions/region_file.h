/* A file of regions while it is read, for the files of this folder. */
#ifndef SEAHEAT_SOURCE_REGIONS_REGION_FILE_H
#define SEAHEAT_SOURCE_REGIONS_REGION_FILE_H

#include "grid/selection.h"
#include "grid/zoning.h"
#include "source/archive/catalog.h"
#include "source/names.h"

typedef struct {
    const catalog *files;
    const selection *cells; /* of one layer */
    name_list names;
    zoning zones; /* of those cells */
} region_file;

/* Both list the names, and add the cells to their regions. `name` is that of a variable, or NULL.
 */
seaheat_status read_geojson(region_file *self, input_file *source, seaheat_error *error);
seaheat_status read_region_mask(region_file *self, input_file *source, const char *name,
                                seaheat_error *error);

#endif
