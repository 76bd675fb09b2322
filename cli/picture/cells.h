/* Where a map's cells lie, and painting them as pixels, which keeps a large grid small in SVG. */
#ifndef SEAHEAT_CLI_PICTURE_CELLS_H
#define SEAHEAT_CLI_PICTURE_CELLS_H

#include "picture/scale.h"

/* Sets the frame's ranges so that it holds every cell. */
void enclose_cells(const seaheat_map *map, frame *plot);

/* Whether any is of an incomplete year. */
bool has_incomplete(const seaheat_map *map);

/* A grid's cells fill the space between them. Stations are dots. */
void paint_cells(cairo_t *canvas, const seaheat_map *map, const frame *plot,
                 const colour_scale *scale, int dpi);

#endif
