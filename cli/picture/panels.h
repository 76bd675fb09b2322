/* The kinds of panel, each in the file of its name. */
#ifndef SEAHEAT_CLI_PICTURE_PANELS_H
#define SEAHEAT_CLI_PICTURE_PANELS_H

#include "picture/canvas.h"

enum {
    SERIES_HEIGHT = 232
};

double map_height(const panel *shown);
void draw_map(cairo_t *canvas, const panel *shown, int dpi);

/* A daily series, or a climatology's curves. */
void draw_days(cairo_t *canvas, const panel *shown);

/* In days.c: those of coral stress. */
void draw_stress(cairo_t *canvas, const panel *shown);

void draw_years(cairo_t *canvas, const panel *shown);

#endif
