/* One event of one cell, from its first day to its description. */
#ifndef SEAHEAT_KERNEL_EVENTS_SUMS_H
#define SEAHEAT_KERNEL_EVENTS_SUMS_H

#include <string.h>

#include "kernel/events/days.h"
#include "kernel/events/years.h"

/* A cell's event so far. The sums are of departures from its first day, which keeps them small. */
typedef struct {
    double first[MEASURE_COUNT];
    double sums[MEASURE_COUNT];
    double squares[MEASURE_COUNT];
    double at_peak[MEASURE_COUNT];
    double anomaly_before;
    int32_t start;
    int32_t peak;
    int32_t days[1 + CLASS_COUNT]; /* by class */
    bool follows_judged_day;
} open_event;

/* A missing day counts as one at the mean. */
INLINE double value_on(const band *view, const band_day *day, size_t cell)
{
    const double value = band_value(view, day, cell);
    return isnan(value) ? day->means[cell] : value;
}

INLINE double anomaly_on(const band *view, int day, size_t cell)
{
    const double anomaly =
        band_value(view, band_at(view, day), cell) - band_at(view, day)->means[cell];
    return isnan(anomaly) ? 0 : anomaly;
}

INLINE year_tally *tally_of(year_tally *tallies, const band *view, int day, size_t cell)
{
    return &year_tallies(tallies, view, view->places[day].year)[cell];
}

INLINE void begin_event(open_event *open, const band *view, int day, size_t cell)
{
    const band_day *today = band_at(view, day);
    const double value = value_on(view, today, cell);
    memset(open, 0, sizeof *open);
    open->first[ANOMALY] = value - today->means[cell];
    open->first[EXCESS] = value - today->thresholds[cell];
    open->first[ABSOLUTE] = value;
    open->at_peak[ANOMALY] = -INFINITY;
    open->anomaly_before = day > 0 ? anomaly_on(view, day - 1, cell) : 0;
    open->follows_judged_day = day > 0 && is_judged(band_at(view, day - 1), cell);
    open->start = day;
    open->peak = day;
}

/* Here and below, `tallies` are the band's, or NULL. */
INLINE void add_day(open_event *open, year_tally *tallies, const band *view, int day, size_t cell)
{
    const band_day *today = band_at(view, day);
    const double value = value_on(view, today, cell);
    const double mean = today->means[cell];
    const double threshold = today->thresholds[cell];
    const double measures[MEASURE_COUNT] = {value - mean, value - threshold, value};
    const bool is_peak = measures[ANOMALY] > open->at_peak[ANOMALY];
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const double departure = measures[i] - open->first[i];
        open->sums[i] += departure;
        open->squares[i] += product(departure, departure);
        open->at_peak[i] = is_peak ? measures[i] : open->at_peak[i];
    }
    open->peak = is_peak ? day : open->peak;
    const int level = day_class(value, mean, threshold);
    open->days[level]++;
    if (tallies && is_in_period(view, day)) {
        tally_day(tally_of(tallies, view, day, cell), measures[ANOMALY], level);
    }
}

INLINE intensity sum_up(const open_event *open, int measure, int duration, double sign)
{
    const double departure = open->sums[measure] / duration;
    const double variance = open->squares[measure] / duration - product(departure, departure);
    intensity summed;
    summed.at_peak = sign * open->at_peak[measure];
    summed.mean = sign * (open->first[measure] + departure);
    summed.cumulative = sign * (product(open->first[measure], duration) + open->sums[measure]);
    summed.deviation = variance > 0 ? sqrt(variance) : 0;
    return summed;
}

/* From the peak to the event's edge, `days` away: to halfway between that and the day beyond, or to
 * the edge itself where the record ends there. */
INLINE double rate(double peak, double edge, double beyond, int days, bool is_record_end)
{
    if (is_record_end) {
        return days > 0 ? (peak - edge) / days : 0;
    }
    return (peak - (edge + beyond) / 2) / (days + 0.5);
}

/* Gives all of a listed event but the number of its cell in the grid. Only where the record ends
 * does one reach an end of the search. */
INLINE void end_event(const open_event *open, year_tally *tallies, const band *view, int last,
                      size_t cell, event *ended)
{
    const bool starts_record = open->start == 0;
    const bool ends_record = last + 1 == view->searched_days;
    const double peak = open->at_peak[ANOMALY];
    const double after = ends_record ? 0 : anomaly_on(view, last + 1, cell);
    ended->start = open->start - view->period.first;
    ended->peak = open->peak - view->period.first;
    ended->end = last - view->period.first;
    ended->duration = last - open->start + 1;
    ended->truncated =
        !open->follows_judged_day || ends_record || !is_judged(band_at(view, last + 1), cell);
    ended->rate_onset = rate(peak, open->first[ANOMALY], open->anomaly_before,
                             open->peak - open->start, starts_record);
    ended->rate_decline =
        rate(peak, anomaly_on(view, last, cell), after, last - open->peak, ends_record);
    ended->category = 0;
    for (int i = 0; i < CLASS_COUNT; i++) {
        ended->class_days[i] = open->days[i + 1];
        ended->category = open->days[i + 1] > 0 ? i + 1 : ended->category;
    }
    for (int i = 0; i < MEASURE_COUNT; i++) {
        ended->intensities[i] = sum_up(open, i, ended->duration, view->sign);
    }
    if (tallies && is_in_period(view, open->start)) {
        tally_event(tally_of(tallies, view, open->start, cell), ended, view->sign);
    }
}

#endif
