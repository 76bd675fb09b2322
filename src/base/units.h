/* Units of temperature, in the spellings that files use. Text may be NULL, for none. */
#ifndef SEAHEAT_BASE_UNITS_H
#define SEAHEAT_BASE_UNITS_H

#include <stdbool.h>

/* The CF name of that scale, or NULL if the text names no unit of temperature. */
const char *temperature_units(const char *text);

bool same_units(const char *left, const char *right);

/* The temperatures that a sea can have, with some room. Where the units are unknown, from the
 * lowest in Celsius to the highest in kelvin. */
void plausible_range(const char *units, double *low, double *high);

#endif
