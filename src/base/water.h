/* Water temperatures: which variables hold one, and which values one cannot have. */
#ifndef SEAHEAT_BASE_WATER_H
#define SEAHEAT_BASE_WATER_H

#include "base/units.h"
#include "seaheat.h"

typedef enum {
    QUANTITY_UNSTATED, /* such as "value", or a bare "temperature" */
    QUANTITY_WATER,
    QUANTITY_OTHER
} quantity_kind;

/* Any of them may be NULL. */
typedef struct {
    const char *name;
    const char *standard_name;
    const char *long_name;
    const char *units;
} quantity_names;

quantity_kind named_quantity(quantity_names names);

/* Such as an anomaly, an error or a flag of something, though that be the sea's temperature. */
bool is_derived_quantity(quantity_names names);

/* What is presumed to be one, as a series is, is one unless it says otherwise. The user knows best.
 */
bool is_water_temperature(seaheat_quantity given, quantity_kind named, bool is_presumed);

typedef struct {
    double low;
    double high;
} value_range;

/* What water can have in that scale. */
value_range water_range(temperature_scale scale);

/* What any other quantity can have: what may be a temperature or its anomaly, by its units or for
 * want of any, stays short of 999. The rest may have all but the huge values that mark missing
 * data. */
value_range other_range(seaheat_quantity given, const char *units);

/* Of a water temperature without units: kelvin above 200. SCALE_NONE for a value that cannot tell,
 * being a marker in either. */
temperature_scale scale_by_value(double value);

/* Whether a value outside that range usually marks missing data, as -999 and 1e20 do. */
bool is_usual_marker(double value);

#endif
