/* The definitions of climatology files. Fields are the mean, the thresholds and, in the cf layout,
 * the samples, in that order. */
#ifndef SEAHEAT_PRODUCT_CURVE_LAYOUTS_H
#define SEAHEAT_PRODUCT_CURVE_LAYOUTS_H

#include "product/curve_writer.h"

/* The context of both definitions. */
typedef struct {
    const curve_contents *contents;
    int slot_index; /* of an mcc2026 file */
} curve_file;

void define_cf(field_file *file, netcdf_writer *netcdf, const void *context);
void define_mcc2026(field_file *file, netcdf_writer *netcdf, const void *context);

/* The one variable in which the definitions of mcc2026 files differ, and its value. */
#define MCC2026_DAY "dayofyear"
double mcc2026_day(calendar_kind calendar, const slot *day);

/* "threshold" for the first percentile, and names like "threshold_p97_5" for the others. */
short_text threshold_name(const seaheat_climatology_options *settings, size_t index);

/* The same cells under the challenge's names. Latitude must be the rows. */
grid mcc2026_grid(const grid *cells);

#endif
