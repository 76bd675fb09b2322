/* Named parts of a grid, which may overlap. Cells that lie in the same regions form a zone. */
#ifndef SEAHEAT_GRID_REGIONS_H
#define SEAHEAT_GRID_REGIONS_H

#include <stddef.h>
#include <stdint.h>

#include "grid/grid.h"

typedef struct {
    size_t count;
    const char *const *names;
    const uint32_t *cell_zones; /* of each cell; zone 0 is that of no region */
    size_t zone_count;
    /* Zone z lies in the regions members[zone_starts[z]] up to members[zone_starts[z + 1]]. */
    const size_t *zone_starts;
    const uint32_t *members;
} region_set;

/* With a cell for each, or one for NULL. */
static inline grid region_grid(const region_set *regions)
{
    grid cells = {.shape = {1, regions ? regions->count : 1}};
    if (regions) {
        cells.dimensions[COLUMNS] = "region";
        cells.coordinates[COLUMN_COORDINATE] = (coordinate){"region",
                                                            {[COLUMNS] = true},
                                                            .labels = regions->names,
                                                            .long_name = "name of the region"};
    }
    return cells;
}

#endif
