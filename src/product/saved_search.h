/* What only the values of a saved result can tell. */
#ifndef SEAHEAT_PRODUCT_SAVED_SEARCH_H
#define SEAHEAT_PRODUCT_SAVED_SEARCH_H

#include "product/saved.h"

enum {
    CURVE_PROBES = 48 /* as detection looks for the cell of a climatology */
};

/* Its nearest cell with a value in any of those layers, at any of so many steps. Fails if that is
 * out of reach. The grid must have places. */
seaheat_status saved_nearest_sea(const saved_result *saved, const size_t *layers,
                                 size_t layer_count, double longitude, double latitude,
                                 size_t probes, const seaheat_run_options *run, rectangle *cell,
                                 seaheat_error *error);

/* A climatology's mean that tells Celsius from kelvin, or NaN where it has none. */
seaheat_status saved_telling_mean(const saved_result *saved, double *mean, seaheat_error *error);

/* That of its units or, for what may be a water temperature without any, of its values. */
seaheat_status saved_scale(const saved_result *saved, temperature_scale *scale,
                           seaheat_error *error);

#endif
