/* A frame with two axes, and their ticks. */
#ifndef SEAHEAT_CLI_PICTURE_AXES_H
#define SEAHEAT_CLI_PICTURE_AXES_H

#include "picture/canvas.h"

typedef struct {
    double low;
    double high;
} range;

#define EMPTY_RANGE ((range){INFINITY, -INFINITY})

double span_of(range values);
double middle_of(range values);

/* Sorts doubles, with qsort. */
int ascending(const void *left, const void *right);

/* Passes over what is not finite. */
void widen(range *values, double value);

/* One that an axis can show: neither empty, nor a single value, nor too wide to compute with. */
range usable_range(range values);

/* 1, 2 or 5 times a power of ten, and at least `least`. */
double round_step(double least);

typedef struct {
    box area;
    range x;
    range y;
} frame;

double frame_x(const frame *plot, double x);
double frame_y(const frame *plot, double y);
void clip_to_frame(cairo_t *canvas, const frame *plot);

enum {
    TICK_LENGTH = 3
};

typedef enum {
    SIDE_BOTTOM,
    SIDE_LEFT,
    SIDE_RIGHT
} side;

/* Returns the width of its text. */
double draw_tick(cairo_t *canvas, const frame *plot, side edge, double value, const char *text);

/* A tick at each multiple of `step`. Returns the width of the widest text. Without `spell`, they
 * are plain numbers. */
double draw_ticks(cairo_t *canvas, const frame *plot, side edge, double step,
                  label (*spell)(double value));

/* Its ticks and its name. */
void draw_left_axis(cairo_t *canvas, const frame *plot, label (*spell)(double value),
                    const char *name, const char *units);

/* The frame of a series, with its vertical axis drawn and named. `values` are to fit in it. */
frame start_chart(cairo_t *canvas, const panel *shown, range x, range values, const char *quantity);

/* Such as "40°N" and "150°W". */
label latitude_label(double degrees);
label longitude_label(double degrees);

/* " at 40°N, 150°W", or nothing. */
label place_label(double longitude, double latitude);

/* A missing day must not look like a quiet one. False without any. */
bool shade_gaps(cairo_t *canvas, const frame *plot, const seaheat_series *series);

#endif
