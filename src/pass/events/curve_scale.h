/* Converting a caller's curves to the units of the array, wherever they lie. */
#ifndef SEAHEAT_PASS_EVENTS_CURVE_SCALE_H
#define SEAHEAT_PASS_EVENTS_CURVE_SCALE_H

#include "base/units.h"
#include "source/array/site.h"

/* One of `count` means that tells Celsius from kelvin, or NaN. `card` is NULL for the host. */
seaheat_status find_telling_mean(const device *card, const double *means, size_t count,
                                 const seaheat_run_options *run, double *telling,
                                 seaheat_error *error);

/* By way of the host, so that a device gives the same bits. */
seaheat_status convert_at_site(const site *place, unit_change how, double *values, size_t count,
                               seaheat_error *error);

#endif
