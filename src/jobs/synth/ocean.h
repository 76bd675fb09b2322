/* The made-up ocean: temperature as a pure function of seed, place and day. It is worked out on
 * whole degrees and interpolated between them, which costs a few nanoseconds a value. */
#ifndef SEAHEAT_JOBS_SYNTH_OCEAN_H
#define SEAHEAT_JOBS_SYNTH_OCEAN_H

#include "seaheat.h"

enum {
    NODE_ROWS = 181,   /* from the South Pole */
    NODE_COLUMNS = 360 /* eastward from Greenwich */
};

/* What does not change with time. Days are those of the standard calendar. */
typedef struct {
    uint64_t key;
    bool has_heatwave;
    int heatwave_day;
    double heights[NODE_ROWS][NODE_COLUMNS];
    double means[NODE_ROWS][NODE_COLUMNS];
} ocean;

void ocean_init(ocean *sea, const seaheat_synth_options *options);

/* One day, with the two rows of nodes that it used last: an even one and an odd one. It starts
 * with both `rows` at -1. */
typedef struct {
    const ocean *sea;
    int day;
    int rows[2];
    double nodes[2][NODE_COLUMNS];
} ocean_day;

/* Gives each place its heat: the temperature in Celsius that it would have if water did not freeze,
 * and NaN on land. Longitudes lie in [-360, 360). */
void ocean_heat(ocean_day *today, double latitude, const double *longitudes, size_t count,
                double *heat);

#define FREEZING_POINT (-1.8)

static inline double water_temperature(double heat)
{
    return heat < FREEZING_POINT ? FREEZING_POINT : heat;
}

static inline double ice_fraction(double heat)
{
    const double fraction = (FREEZING_POINT - heat) / 2;
    return fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
}

#endif
