/* Which values an array can have, by its quantity and its scale of temperature. */
#ifndef SEAHEAT_SOURCE_ARRAY_LIMITS_H
#define SEAHEAT_SOURCE_ARRAY_LIMITS_H

#include "source/array/array.h"
#include "source/array/workspace.h"

/* Gives water without units the scale of its values, and narrows the stored encoding to what
 * is possible. Jobs then take any other sample for missing, and a checker tells if they may. Only
 * the first call does anything. */
seaheat_status settle_limits(array_source *source, seaheat_error *error);

#endif
