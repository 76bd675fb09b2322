/* What every kind of panel draws with. Lengths are in points, from the panel's top left. */
#ifndef SEAHEAT_CLI_PICTURE_CANVAS_H
#define SEAHEAT_CLI_PICTURE_CANVAS_H

#include <cairo.h>

#include "picture/colours.h"
#include "picture/picture.h"

enum {
    PAGE_WIDTH = 504, /* seven inches: two columns of a journal */
    FRAME_LEFT = 44,
    FRAME_TOP = 24,
    HATCH_SPACING = 5 /* along a row */
};

typedef struct {
    double left;
    double top;
    double width;
    double height;
} box;

typedef struct {
    char text[256];
} label;

label make_label(const char *format, ...) __attribute__((format(printf, 1, 2)));

const char *variable_name(const seaheat_excerpt *excerpt);

/* "Temperature (°C)": the name, and units as a reader writes them. */
label quantity_label(const panel *shown, const char *name);

const char *month_name(int month); /* "January" */

typedef enum {
    ALIGN_START = 0,
    ALIGN_CENTRE = 1,
    ALIGN_END = 2
} text_alignment;

typedef struct {
    double size;
    text_alignment alignment;
    bool is_upright; /* runs from the bottom up */
    double room;     /* a longer text is cut short; 0: no limit */
} text_style;

/* Any bytes will do. `y` is the middle of a capital letter. Returns the width. */
double draw_text(cairo_t *canvas, double x, double y, text_style style, const char *text);

/* The panel's own, or else the usual one. */
void draw_title(cairo_t *canvas, const panel *shown, double left, label usual);

void use_colour(cairo_t *canvas, colour paint);
void fill_box(cairo_t *canvas, box area, colour paint);

/* Hatching marks an incomplete year. `y` is the middle of the key that says so. */
void hatch_box(cairo_t *canvas, box area);
void draw_incomplete_key(cairo_t *canvas, double x, double y);

#endif
