/* HotSpots, Degree Heating Weeks and alert levels of a strip's cells, day by day. */
#ifndef SEAHEAT_KERNEL_CORAL_STRESS_H
#define SEAHEAT_KERNEL_CORAL_STRESS_H

#include "kernel/coral/hundredths.h"
#include "kernel/events/annual.h"

enum {
    SUMMED_DAYS = 84,
    MOST_GAPS = 8,
    ALERT_DAYS = 7,
    LEAD_DAYS = SUMMED_DAYS - 1 + ALERT_DAYS - 1, /* before a day, that bear on its results */
    LEAST_HOTSPOT = 100,                          /* that is summed */
    HEATING_WEEK = 700,
    ALERT_STEP = 4 * HEATING_WEEK,
    TOP_ALERT = 7
};

/* Each has a row in the tables of product/daily.c and product/annual.c. */
enum {
    STRESS_HOTSPOT,
    STRESS_WEEKS,
    STRESS_ALERT,
    STRESS_WEEK_ALERT,
    DAILY_STRESSES
};

enum {
    YEAR_HOTSPOT,
    YEAR_WEEKS,
    YEAR_ALERT,
    YEAR_ALERT_DAYS,
    YEAR_VALID_DAYS,
    YEAR_COMPLETE,
    ANNUAL_STRESSES
};

/* Of a strip, in hundredths. What is missing is NO_HUNDREDTHS. */
typedef struct {
    int32_t maxima[STRIP_CELLS];
    int32_t recent[SUMMED_DAYS][STRIP_CELLS]; /* HotSpots */
    int32_t sums[STRIP_CELLS];                /* these two are of those */
    int32_t gaps[STRIP_CELLS];
    int32_t heating[STRIP_CELLS]; /* the sum, unless it has too many gaps */
    int32_t grades[ALERT_DAYS][STRIP_CELLS];
    int32_t year[YEAR_COMPLETE][STRIP_CELLS];
    int32_t had_value[STRIP_CELLS]; /* in the period */
} stress_state;

/* Where results go: both may be without rows, and begin at the strip's first cell. */
typedef struct {
    double *days; /* for each day of a block, a row for each daily stress */
    size_t stride;
    annual_work annual;
} stress_rows;

INLINE void fill_strip(int32_t *values, int32_t value)
{
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        values[cell] = value;
    }
}

INLINE int32_t larger(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

INLINE int32_t smaller(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

INLINE void clear_year(stress_state *self)
{
    for (int which = 0; which < YEAR_COMPLETE; which++) {
        fill_strip(self->year[which], which < YEAR_ALERT_DAYS ? NO_HUNDREDTHS : 0);
    }
}

/* All but the maxima. */
INLINE void begin_stress(stress_state *self)
{
    fill_strip(self->sums, 0);
    fill_strip(self->gaps, SUMMED_DAYS);
    for (int i = 0; i < SUMMED_DAYS; i++) {
        fill_strip(self->recent[i], NO_HUNDREDTHS);
        fill_strip(self->grades[i % ALERT_DAYS], NO_HUNDREDTHS);
    }
    fill_strip(self->had_value, 0);
    clear_year(self);
}

/* An alert is held as a grade, which has the same order: 0, 1, or 2 more than the heating. */
INLINE int32_t alert_of(int32_t grade)
{
    return grade < 2 ? grade : 2 + smaller((grade - 2) / ALERT_STEP, TOP_ALERT - 2);
}

INLINE void judge_day(stress_state *restrict self, int day, const int32_t *restrict values)
{
    const int oldest = day % SUMMED_DAYS;
    const int32_t most_gaps = day >= SUMMED_DAYS - 1 ? MOST_GAPS : -1;
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        const int32_t maximum = self->maxima[cell];
        const bool is_gap = smaller(values[cell], maximum) == NO_HUNDREDTHS;
        const int32_t hotspot = or_missing(is_gap, values[cell] - maximum);
        const int32_t leaving = self->recent[oldest][cell];
        const int32_t sum = self->sums[cell] + only_if(hotspot >= LEAST_HOTSPOT, hotspot) -
                            only_if(leaving >= LEAST_HOTSPOT, leaving);
        const int32_t gaps =
            self->gaps[cell] + (hotspot == NO_HUNDREDTHS) - (leaving == NO_HUNDREDTHS);
        const int32_t heating = or_missing(gaps > most_gaps, sum);
        const int32_t grade = (hotspot > 0) + only_if(hotspot >= LEAST_HOTSPOT, sum + 1);
        self->recent[oldest][cell] = hotspot;
        self->sums[cell] = sum;
        self->gaps[cell] = gaps;
        self->heating[cell] = heating;
        self->grades[day % ALERT_DAYS][cell] =
            or_missing(smaller(hotspot, heating) == NO_HUNDREDTHS, grade);
    }
}

INLINE void add_to_year(stress_state *self, int day)
{
    const int32_t *grades = self->grades[day % ALERT_DAYS];
    int32_t(*year)[STRIP_CELLS] = self->year;
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        year[YEAR_HOTSPOT][cell] =
            larger(year[YEAR_HOTSPOT][cell], self->recent[day % SUMMED_DAYS][cell]);
        year[YEAR_WEEKS][cell] = larger(year[YEAR_WEEKS][cell], self->heating[cell]);
        year[YEAR_ALERT][cell] = larger(year[YEAR_ALERT][cell], grades[cell]);
        year[YEAR_ALERT_DAYS][cell] += grades[cell] >= 2 + ALERT_STEP;
        year[YEAR_VALID_DAYS][cell] += grades[cell] != NO_HUNDREDTHS;
    }
}

/* In a result's units. */
INLINE double in_units(int32_t value, double per_unit)
{
    return value == NO_HUNDREDTHS ? NAN : value / per_unit;
}

/* A year without a HotSpot has no statistics. */
INLINE void end_year(stress_state *self, const annual_work *annual, int number)
{
    static const double per_unit[YEAR_COMPLETE] = {100, HEATING_WEEK, 1, 1, 1};
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        self->year[YEAR_ALERT][cell] = alert_of(self->year[YEAR_ALERT][cell]);
    }
    for (int which = 0; which < ANNUAL_STRESSES; which++) {
        double *row = annual_layer(annual, which, (size_t)number);
        for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
            const double value =
                which == YEAR_COMPLETE
                    ? self->year[YEAR_VALID_DAYS][cell] >= annual->years[number].least_days
                    : in_units(self->year[which][cell], per_unit[which]);
            row[cell] = self->year[YEAR_HOTSPOT][cell] == NO_HUNDREDTHS ? NAN : value;
        }
    }
    clear_year(self);
}

INLINE void describe_day(const stress_state *self, int day, const stress_rows *rows)
{
    double *first = rows->days + (size_t)(day % BLOCK_DAYS) * DAILY_STRESSES * rows->stride;
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        int32_t highest = NO_HUNDREDTHS;
        for (int i = 0; i < ALERT_DAYS; i++) {
            highest = larger(highest, self->grades[i][cell]);
        }
        first[STRESS_HOTSPOT * rows->stride + cell] =
            in_units(self->recent[day % SUMMED_DAYS][cell], 100);
        first[STRESS_WEEKS * rows->stride + cell] = in_units(self->heating[cell], HEATING_WEEK);
        first[STRESS_ALERT * rows->stride + cell] =
            in_units(alert_of(self->grades[day % ALERT_DAYS][cell]), 1);
        first[STRESS_WEEK_ALERT * rows->stride + cell] = in_units(alert_of(highest), 1);
    }
}

/* Takes days in order, from LEAD_DAYS before the period on, or from the record's first. */
INLINE void follow_stress(const band *strip, const coral_method *method, day_span days,
                          stress_state *self, const stress_rows *rows)
{
    for (int day = days.first; day < days.end; day++) {
        int32_t values[STRIP_CELLS];
        read_hundredths(strip, method, day, values);
        judge_day(self, day, values);
        if (day < strip->period.first) {
            continue;
        }
        for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
            self->had_value[cell] |= values[cell] != NO_HUNDREDTHS;
        }
        if (rows->days) {
            describe_day(self, day, rows);
        }
        const int year = strip->places[day].year;
        if (rows->annual.layers && year >= 0) {
            add_to_year(self, day);
            if (day + 1 == rows->annual.years[year].days.end) {
                end_year(self, &rows->annual, year);
            }
        }
    }
}

#endif
