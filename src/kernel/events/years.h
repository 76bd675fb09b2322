/* Adding up a cell's year, and its statistics. */
#ifndef SEAHEAT_KERNEL_EVENTS_YEARS_H
#define SEAHEAT_KERNEL_EVENTS_YEARS_H

#include "kernel/events/band.h"
#include "kernel/events/results.h"

enum {
    COUNT_BITS = 9 /* for the days of a year */
};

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
    TREND_LAYERS
};

/* Of one cell in one year. Starts as {0}, and is negated for cold spells, as the band is. */
typedef struct {
    double cumulative;
    double intensity_sum;
    double strongest_event;
    double strongest_day;
    int32_t duration_sum;
    int16_t count;
    int16_t days; /* in events */
    int16_t class_days[1 + CLASS_COUNT];
    int16_t days_valid;
} year_tally;

/* A band's tallies, by year and then by cell. */
INLINE year_tally *year_tallies(year_tally *tallies, const band *view, int year)
{
    return tallies + (size_t)year * view->cells.count;
}

INLINE void tally_day(year_tally *tally, double anomaly, int level)
{
    tally->cumulative += anomaly;
    tally->strongest_day =
        tally->days == 0 || anomaly > tally->strongest_day ? anomaly : tally->strongest_day;
    tally->days++;
    tally->class_days[level]++;
}

INLINE void tally_event(year_tally *tally, const event *ended, double sign)
{
    const double peak = sign * ended->intensities[ANOMALY].at_peak;
    tally->strongest_event =
        tally->count == 0 || peak > tally->strongest_event ? peak : tally->strongest_event;
    tally->intensity_sum += sign * ended->intensities[ANOMALY].mean;
    tally->duration_sum += ended->duration;
    tally->count++;
}

/* All cells of the strip count at once: digits[i] holds bit i of each one's number. */
INLINE void count_strip(year_tally *year, const band *view, day_span days, size_t strip)
{
    cell_set digits[COUNT_BITS] = {0};
    for (int day = days.first; day < days.end; day++) {
        cell_set carry = band_at(view, day)->present[strip] & band_at(view, day)->defined[strip];
        for (int i = 0; i < COUNT_BITS; i++) {
            digits[i] ^= carry;
            carry &= ~digits[i];
        }
    }
    for (size_t bit = 0; bit < strip_cells(view, strip); bit++) {
        year_tally *tally = &year[strip * STRIP_CELLS + bit];
        int count = tally->days_valid;
        for (int i = 0; i < COUNT_BITS; i++) {
            count += (int)(digits[i] >> bit & 1) << i;
        }
        tally->days_valid = (int16_t)count;
    }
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
        return tally->class_days[1 + which - ANNUAL_CLASS_DAYS];
    }
}

/* A year's statistic as its trend takes it. */
INLINE double if_complete(const year_tally *tally, int least_days, double value)
{
    return tally->days_valid >= least_days ? value : NAN;
}

#endif
