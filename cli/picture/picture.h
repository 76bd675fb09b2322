/* Drawing excerpts of results, as PNG or SVG. The rest of this folder is private to it. */
#ifndef SEAHEAT_CLI_PICTURE_PICTURE_H
#define SEAHEAT_CLI_PICTURE_PICTURE_H

#include "seaheat.h"

typedef struct {
    const seaheat_excerpt *excerpt;
    const char *title; /* NULL: made from the excerpt */
    bool has_range;    /* of the colour bar, or of the vertical axis */
    double low;
    double high;
    bool shows_every_day; /* otherwise, of a long daily series, the year of its strongest event */
} panel;

enum {
    USUAL_DPI = 300
};

/* False where seaheat was built without cairo. */
bool can_draw(void);

typedef enum {
    PICTURE_PNG,
    PICTURE_SVG
} picture_format;

/* Draws the panels below each other. The file appears only when complete. False after a message. */
bool save_picture(const char *path, picture_format format, const panel *panels, size_t count,
                  int dpi);

#endif
