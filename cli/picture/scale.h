/* The colours of a map: equal bands of values, and their bar. */
#ifndef SEAHEAT_CLI_PICTURE_SCALE_H
#define SEAHEAT_CLI_PICTURE_SCALE_H

#include "picture/axes.h"

enum {
    MAX_BANDS = 32,
    BAR_ROOM = 68 /* with its labels */
};

typedef struct {
    range values;
    int band_count;
    colour
        bands[MAX_BANDS + 2]; /* after the one for lower values, and before that for higher ones */
    bool has_lower;           /* whether the map has any such */
    bool has_higher;
    bool is_diverging;                  /* from zero, which has the neutral colour */
    double tick;                        /* where the step between ticks has a meaning */
    label (*class_label)(double value); /* where the bands have names */
} colour_scale;

/* For those of the map's values that are to be seen. */
colour_scale choose_scale(const panel *shown, const double *values, size_t count);

/* Land is grey, and sea without a value is left blank. */
colour cell_colour(const colour_scale *scale, const seaheat_map *map, size_t cell);

box bar_beside(box area);
void draw_colour_bar(cairo_t *canvas, const colour_scale *scale, box area, const panel *shown);

#endif
