/* The rules near freezing, for a scale of temperature. */
#ifndef SEAHEAT_PRODUCT_ICE_H
#define SEAHEAT_PRODUCT_ICE_H

#include "base/units.h"
#include "kernel/events/thresholds.h"

/* The margin is in kelvin, and 0 turns all of the rules off. */
ice_rules make_ice_rules(double margin, temperature_scale scale, bool is_cold);

#endif
