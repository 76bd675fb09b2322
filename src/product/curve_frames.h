/* What the files of a climatology hold around its curves. The context is a curve_contents. */
#ifndef SEAHEAT_PRODUCT_CURVE_FRAMES_H
#define SEAHEAT_PRODUCT_CURVE_FRAMES_H

#include "product/curves.h"

extern const product_frame cf_frame; /* for CSV too */
extern const product_frame mcc2026_frame;

short_text mcc2026_file(const slot *day);

/* The same cells under the challenge's names. Latitude must be the rows. */
grid mcc2026_grid(const grid *cells);

#endif
