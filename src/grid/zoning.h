/* Making the zones of a region_set, one region after the other. */
#ifndef SEAHEAT_GRID_ZONING_H
#define SEAHEAT_GRID_ZONING_H

#include "base/arena.h"
#include "grid/regions.h"

/* Starts with `cells` and `cell_zones`, which are all 0. Free `scratch` in any case. */
typedef struct {
    size_t cells;
    uint32_t *cell_zones;
    arena scratch;
    struct zone_link *zones;
    size_t zone_count;
} zoning;

/* All cells of one region come before those of the next. A cell may come twice. */
seaheat_status add_to_region(zoning *self, size_t cell, uint32_t index, seaheat_error *error);

/* Fills in all but the count and the names. */
seaheat_status finish_zoning(zoning *self, arena *memory, region_set *regions,
                             seaheat_error *error);

#endif
