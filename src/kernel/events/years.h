/* Adding up a cell's year, and its statistics. */
#ifndef SEAHEAT_KERNEL_EVENTS_YEARS_H
#define SEAHEAT_KERNEL_EVENTS_YEARS_H

#include <string.h>

#include "kernel/events/band.h"
#include "kernel/events/results.h"

/* Each has a case in statistic_of, and a row in the table of product/annual.c. */
typedef enum {
    ANNUAL_COUNT,
    ANNUAL_DURATION_MEAN,
    ANNUAL_INTENSITY_MEAN,
    ANNUAL_INTENSITY_MAX,
    ANNUAL_DAYS,
    ANNUAL_CLASS_DAYS, /* one for each class */
    ANNUAL_INTENSITY_CUMULATIVE = ANNUAL_CLASS_DAYS + CLASS_COUNT,
    ANNUAL_DAYS_VALID,
    ANNUAL_EVENT_INTENSITY_MAX,
    ANNUAL_COMPLETE,
    ANNUAL_VARIABLES
} annual_variable;

/* A variable has a layer for each year, and after them these. */
enum {
    TREND_LAYER,
    INTERVAL_LAYER,
    CHANCE_LAYER,
    MEAN_LAYER,
    TREND_LAYERS
};

/* Of one cell in one year. It is negated for cold spells, as the band is. */
typedef struct {
    double cumulative;
    double intensity_sum;
    double strongest_event;
    double strongest_day;
    int32_t duration_sum;
    int16_t count;
    int16_t days; /* in events */
    int16_t class_days[CLASS_COUNT];
    int16_t days_valid;
} year_tally;

/* A band's tallies, by year and then by cell. */
INLINE year_tally *year_tallies(year_tally *tallies, const band *view, int year)
{
    return tallies + (size_t)year * view->cells;
}

INLINE void begin_tally(year_tally *tally, int days_valid)
{
    memset(tally, 0, sizeof *tally);
    tally->strongest_event = -INFINITY;
    tally->days_valid = (int16_t)days_valid;
}

/* A year's days in events, of cells side by side. */
typedef struct {
    reals cumulative;
    reals strongest;
    reals at_least[1 + CLASS_COUNT]; /* all of them, and those of each class or a higher */
} day_sums;

INLINE void begin_days(day_sums *sums)
{
    sums->cumulative = reals_of(0);
    sums->strongest = reals_of(-INFINITY);
    for (int i = 0; i <= CLASS_COUNT; i++) {
        sums->at_least[i] = reals_of(0);
    }
}

/* `counts` is 1 or 0 for each of `at_least`. */
INLINE void tally_day(day_sums *sums, reals anomaly, const reals *counts)
{
    sums->cumulative += where(counts[0] > 0, anomaly, reals_of(0));
    sums->strongest =
        where((counts[0] > 0) & (anomaly > sums->strongest), anomaly, sums->strongest);
    for (int i = 0; i <= CLASS_COUNT; i++) {
        sums->at_least[i] += counts[i];
    }
}

/* From 0, which is moderate. */
INLINE int days_of_class(const reals *at_least, int which, int lane)
{
    const double higher = which + 1 < CLASS_COUNT ? real_at(at_least[which + 2], lane) : 0;
    return (int)(real_at(at_least[which + 1], lane) - higher);
}

INLINE void keep_days(year_tally *tally, day_sums sums, int lane)
{
    tally->cumulative = real_at(sums.cumulative, lane);
    tally->strongest_day = real_at(sums.strongest, lane);
    tally->days = (int16_t)real_at(sums.at_least[0], lane);
    for (int i = 0; i < CLASS_COUNT; i++) {
        tally->class_days[i] = (int16_t)days_of_class(sums.at_least, i, lane);
    }
}

INLINE void tally_event(year_tally *tally, const event *ended, double sign)
{
    const double peak = sign * ended->intensities[ANOMALY].at_peak;
    tally->strongest_event = peak > tally->strongest_event ? peak : tally->strongest_event;
    tally->intensity_sum += sign * ended->intensities[ANOMALY].mean;
    tally->duration_sum += duration_of(ended);
    tally->count++;
}

/* A year is complete with `least_days` valid ones. Adding 0 turns -0 into 0. */
INLINE double statistic_of(const year_tally *tally, annual_variable which, double sign,
                           int least_days)
{
    if (tally->days_valid == 0) {
        return NAN;
    }
    switch (which) {
    case ANNUAL_COUNT:
        return tally->count;
    case ANNUAL_DURATION_MEAN:
        return tally->count > 0 ? (double)tally->duration_sum / tally->count : NAN;
    case ANNUAL_INTENSITY_MEAN:
        return tally->count > 0 ? sign * tally->intensity_sum / tally->count : NAN;
    case ANNUAL_INTENSITY_MAX:
        return tally->days > 0 ? sign * tally->strongest_day + 0.0 : NAN;
    case ANNUAL_EVENT_INTENSITY_MAX:
        return tally->count > 0 ? sign * tally->strongest_event : NAN;
    case ANNUAL_DAYS:
        return tally->days;
    case ANNUAL_INTENSITY_CUMULATIVE:
        return sign * tally->cumulative + 0.0;
    case ANNUAL_DAYS_VALID:
        return tally->days_valid;
    case ANNUAL_COMPLETE:
        return tally->days_valid >= least_days;
    default:
        return tally->class_days[which - ANNUAL_CLASS_DAYS];
    }
}

#endif
