#include "product/ice.h"

/* In degrees Celsius. Products write frozen water as -1.7 or below, and the second leaves room for
 * their packing. */
static const double near_freezing = 0.5;
static const double frozen = -1.695;

ice_rules make_ice_rules(double margin, temperature_scale scale, bool is_cold)
{
    if (margin == 0) {
        return (ice_rules){.near_freezing = -INFINITY, .frozen = INFINITY};
    }
    return (ice_rules){
        .near_freezing = convert_temperature(near_freezing, SCALE_CELSIUS, scale),
        .margin = convert_difference(margin, SCALE_KELVIN, scale),
        .frozen = is_cold ? -convert_temperature(frozen, SCALE_CELSIUS, scale) : INFINITY,
    };
}
