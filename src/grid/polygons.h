/* The cells whose centres lie in polygons, whose edges are straight in longitude and latitude. */
#ifndef SEAHEAT_GRID_POLYGONS_H
#define SEAHEAT_GRID_POLYGONS_H

#include "grid/grid.h"
#include "grid/zoning.h"

/* Its last vertex is joined to its first. */
typedef struct {
    const position *vertices;
    size_t count;
} polygon_ring;

typedef struct {
    const polygon_ring *rings; /* the outer one, and then the holes */
    size_t ring_count;
    uint32_t region_index;
} polygon;

/* Adds their cells to their regions, by which they are sorted. The grid is one layer, with places.
 */
seaheat_status zone_polygons(const grid *cells, const polygon *polygons, size_t count,
                             const seaheat_run_options *run, zoning *zones, seaheat_error *error);

#endif
