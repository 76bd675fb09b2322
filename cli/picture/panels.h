/* The kinds of panel, each in the file of its name. */
#ifndef SEAHEAT_CLI_PICTURE_PANELS_H
#define SEAHEAT_CLI_PICTURE_PANELS_H

#include "picture/axes.h"

enum {
    SERIES_HEIGHT = 232
};

double map_height(const panel *shown);
void draw_map(cairo_t *canvas, const panel *shown, int dpi);

/* A daily series, or a climatology's curves. */
void draw_days(cairo_t *canvas, const panel *shown);

/* In days.c: those of coral stress. */
void draw_stress(cairo_t *canvas, const panel *shown);

/* In days.c: ticks for so many days, each at its index. */
void draw_time_axis(cairo_t *canvas, const frame *plot, const seaheat_date *dates, size_t count,
                    bool has_years);

/* In days.c: one entry of the legend below a series. Returns where the next begins. */
double swatch_entry(cairo_t *canvas, double x, colour paint, const char *name);

void draw_coverage(cairo_t *canvas, const panel *shown);
void draw_years(cairo_t *canvas, const panel *shown);

/* Depth against time. */
void draw_section(cairo_t *canvas, const panel *shown, int dpi);

#endif
