/* What a job tells of a climatology that it writes to a caller's arrays. */
#ifndef SEAHEAT_PRODUCT_ARRAY_CURVES_H
#define SEAHEAT_PRODUCT_ARRAY_CURVES_H

#include "product/curves.h"

/* Fails unless the caller has given arrays that hold it. */
seaheat_status check_curve_room(const seaheat_curves *result, const curve_contents *contents,
                                seaheat_error *error);

/* All but the arrays. */
void describe_array_curves(seaheat_curves *result, const curve_contents *contents);

#endif
