/* Making a picture's words, and writing them. */
#ifndef SEAHEAT_CLI_PICTURE_TEXT_H
#define SEAHEAT_CLI_PICTURE_TEXT_H

#include <cairo.h>
#include <stdio.h>

#include "seaheat.h"

#define SMALL_TEXT 7.5 /* points: of ticks and keys */

typedef struct {
    char text[256];
} label;

label make_label(const char *format, ...) __attribute__((format(printf, 1, 2)));
label capitalised(label words);

/* As a reader writes them: "°C days". */
label readable_units(const char *units);

const char *variable_name(const seaheat_excerpt *excerpt);
const char *events_name(bool is_cold); /* "marine heatwaves" */

/* The variable's name, after what it is of where that does not say. */
label subject_label(const seaheat_excerpt *excerpt);

bool shows(const seaheat_excerpt *excerpt, const char *variable);

/* Coral bleaching alerts. A value that is none has no label. */
bool shows_alerts(const seaheat_excerpt *excerpt);
label alert_label(double value);

const char *month_name(int month);                       /* "January" */
label day_label(seaheat_date when);                      /* "1 Mar 2011" */
label span_label(seaheat_date first, seaheat_date last); /* ", 1 Mar 2011 to 2 Mar 2011" */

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

/* Any bytes will do for both. `y` is the middle of a capital letter. The second returns the width
 * too. */
double text_width(cairo_t *canvas, double size, const char *text);
double draw_text(cairo_t *canvas, double x, double y, text_style style, const char *text);

/* Cairo's SVG has only the outlines of letters, which no editor can change and no search finds. So
 * this has the canvas's text written to that stream instead, as SVG elements. */
void divert_text(cairo_t *canvas, FILE *elements);

#endif
