/* From a band's tallies to its annual statistics and their trends. */
#ifndef SEAHEAT_KERNEL_EVENTS_ANNUAL_H
#define SEAHEAT_KERNEL_EVENTS_ANNUAL_H

#include "kernel/events/sen.h"
#include "kernel/events/years.h"

enum {
    COUNT_BITS = 9 /* for the days of a year */
};

typedef struct {
    day_span days;
    int least_days; /* with which it is complete */
} period_year;

typedef struct {
    int year_count;
    const period_year *years;
    const double *quantiles; /* as trend.h makes them */
    year_tally *tallies;     /* NULL where no annual results are wanted */
    double *layers;          /* for each variable, a row for each year and each trend layer */
    size_t stride;
    bool takes_sen;
    int variables; /* the last tells which years are complete */
} annual_work;

INLINE double *annual_layer(const annual_work *self, int which, size_t layer)
{
    return self->layers +
           ((size_t)which * (size_t)(self->year_count + TREND_LAYERS) + layer) * self->stride;
}

INLINE cell_set judged_cells(const band *view, int day, size_t strip)
{
    return band_at(view, day).present[strip] & band_at(view, day).defined[strip];
}

/* Before its events are added. Most days are valid in the same cells as the first. For the others
 * all cells count at once: digits[i] holds bit i of each one's number. */
INLINE void begin_year(const annual_work *self, const band *view, int year, size_t strip)
{
    const day_span days = self->years[year].days;
    const cell_set usual = days.first < days.end ? judged_cells(view, days.first, strip) : 0;
    int usual_days = 0;
    cell_set digits[COUNT_BITS] = {0};
    for (int day = days.first; day < days.end; day++) {
        cell_set carry = judged_cells(view, day, strip);
        if (carry == usual) {
            usual_days++;
            continue;
        }
        for (int i = 0; i < COUNT_BITS; i++) {
            digits[i] ^= carry;
            carry &= ~digits[i];
        }
    }
    year_tally *tallies = year_tallies(self->tallies, view, year) + strip * STRIP_CELLS;
    for (size_t bit = 0; bit < strip_cells(view, strip); bit++) {
        int count = (int)(usual >> bit & 1) * usual_days;
        for (int i = 0; i < COUNT_BITS && usual_days < days.end - days.first; i++) {
            count += (int)(digits[i] >> bit & 1) << i;
        }
        begin_tally(&tallies[bit], count);
    }
}

INLINE void finish_year(const annual_work *self, const band *view, int year, size_t cell)
{
    const year_tally tally = year_tallies(self->tallies, view, year)[cell];
    for (int which = 0; which < ANNUAL_VARIABLES; which++) {
        annual_layer(self, which, (size_t)year)[cell] =
            statistic_of(&tally, (annual_variable)which, view->sign, self->years[year].least_days);
    }
}

INLINE trend_rows complete_years(const annual_work *self, int which, size_t cell)
{
    const trend_rows rows = {annual_layer(self, which, 0) + cell,
                             annual_layer(self, self->variables - 1, 0) + cell, self->stride,
                             self->year_count};
    return rows;
}

INLINE double *trend_layer(const annual_work *self, int which, int layer)
{
    return annual_layer(self, which, (size_t)self->year_count + (size_t)layer);
}

/* Both are for the cells side by side from that one on. The second replaces slope and p. */
INLINE void finish_trend(const annual_work *self, int which, size_t cell)
{
    const trend_rows rows = complete_years(self, which, cell);
    const trend_results results = {trend_layer(self, which, TREND_LAYER) + cell,
                                   trend_layer(self, which, INTERVAL_LAYER) + cell,
                                   trend_layer(self, which, CHANCE_LAYER) + cell,
                                   trend_layer(self, which, MEAN_LAYER) + cell};
    fit_trends(&rows, self->quantiles, &results);
}

INLINE void finish_sen_trend(const annual_work *self, int which, size_t cell)
{
    const trend_rows rows = complete_years(self, which, cell);
    fit_sen_trends(&rows, trend_layer(self, which, TREND_LAYER) + cell,
                   trend_layer(self, which, CHANCE_LAYER) + cell);
}

#endif
