/* Bringing a climatology's curves into the units of an input. */
#ifndef SEAHEAT_PRODUCT_CURVE_UNITS_H
#define SEAHEAT_PRODUCT_CURVE_UNITS_H

#include "product/subject.h"

/* The first that can tell the scale of a water temperature, or NaN. */
double telling_value(const double *values, size_t count);

/* That of the units or, without any, of such a value. */
temperature_scale scale_of_curves(const char *units, double telling);

/* How the climatology of that name is converted; fails where it cannot be. `telling` is one of its
 * means if either is a water temperature, and otherwise NaN. */
seaheat_status match_units(const char *name, const char *units, double telling,
                           const source_facts *facts, unit_change *found, seaheat_error *error);

/* Fails if one is impossible for water in that scale. */
seaheat_status check_water_curve(const char *name, temperature_scale scale, const double *values,
                                 size_t count, seaheat_error *error);

#endif
