/* Units of temperature, in the spellings that files use. Text may be NULL, for none. */
#ifndef SEAHEAT_BASE_UNITS_H
#define SEAHEAT_BASE_UNITS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    SCALE_NONE, /* no unit of temperature */
    SCALE_CELSIUS,
    SCALE_KELVIN,
    SCALE_FAHRENHEIT
} temperature_scale;

temperature_scale scale_of(const char *units);

/* As CF spells it; NULL for SCALE_NONE. */
const char *scale_name(temperature_scale scale);

bool same_units(const char *left, const char *right);

/* Both leave a value as it is where the scales are the same, or either is SCALE_NONE. */
double convert_temperature(double value, temperature_scale from, temperature_scale to);
double convert_difference(double difference, temperature_scale from, temperature_scale to);

/* {0} changes nothing. */
typedef struct {
    temperature_scale from;
    temperature_scale to;
    bool is_difference;
} unit_change;

bool changes_values(unit_change how);
void convert_values(unit_change how, double *values, size_t count);

#endif
