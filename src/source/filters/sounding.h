/* Which cells are sea. The whole record says so, so that a job's days do not change which cell it
 * takes for a place. */
#ifndef SEAHEAT_SOURCE_FILTERS_SOUNDING_H
#define SEAHEAT_SOURCE_FILTERS_SOUNDING_H

#include "source/archive/state.h"

enum {
    SEA_PROBES = 48 /* a cell is sea if it has a value in any of so many stretches, in any layer */
};

/* Marks the cells of one layer of the selection that the first `probes` of those show to be sea. */
seaheat_status sound_selection(const archive *source, size_t probes, bool *is_sea,
                               seaheat_error *error);

#endif
