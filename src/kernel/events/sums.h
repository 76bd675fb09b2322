/* Adding up marked days to events and years, for cells side by side: a vector of them on a host,
 * and one on a device. Only sums are kept, so an event may last any time. */
#ifndef SEAHEAT_KERNEL_EVENTS_SUMS_H
#define SEAHEAT_KERNEL_EVENTS_SUMS_H

#include "kernel/events/annual.h"

/* The events so far. The sums are of departures from the first day, which keeps them small. A lane
 * that has no event holds anything. */
typedef struct {
    reals first[MEASURE_COUNT];
    reals sums[MEASURE_COUNT];
    reals squares[MEASURE_COUNT];
    reals peak_anomaly;
    reals start;
    reals peak;
    reals at_least[1 + CLASS_COUNT]; /* as in day_sums, but for the first */
} open_events;

/* A missing day counts as one at the mean. */
INLINE reals values_on(const band *view, const band_day *day, size_t cell, reals mean)
{
    const sample_encoding *encoding = &view->encoding;
    return where(lanes_in(lanes_from(day->present, cell)),
                 product(samples_as_reals(encoding->type, day->samples, cell), encoding->scale) +
                     encoding->offset,
                 mean);
}

INLINE void begin_events(open_events *open, cell_set lanes, int day, const reals *measures)
{
    for (int i = 0; i < MEASURE_COUNT; i++) {
        open->first[i] = where(lanes_in(lanes), measures[i], open->first[i]);
        open->sums[i] = where(lanes_in(lanes), reals_of(0), open->sums[i]);
        open->squares[i] = where(lanes_in(lanes), reals_of(0), open->squares[i]);
    }
    for (int i = 1; i <= CLASS_COUNT; i++) {
        open->at_least[i] = where(lanes_in(lanes), reals_of(0), open->at_least[i]);
    }
    open->peak_anomaly = where(lanes_in(lanes), reals_of(-INFINITY), open->peak_anomaly);
    open->start = where(lanes_in(lanes), reals_of(day), open->start);
    open->peak = where(lanes_in(lanes), reals_of(day), open->peak);
}

/* For the lanes that are `inside`, of which those not `before` begin an event. */
INLINE void add_day(open_events *open, day_sums *year, const band *view, int day, size_t cell,
                    cell_set inside, cell_set before)
{
    const band_day today = band_at(view, day);
    const day_curves own = curves_from(view, &today, cell);
    const reals mean = own.mean;
    const reals threshold = own.threshold;
    const reals value = values_on(view, &today, cell, mean);
    const reals measures[MEASURE_COUNT] = {value - mean, value - threshold, value};
    if (inside & ~before) {
        begin_events(open, inside & ~before, day, measures);
    }
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const reals departure = measures[i] - open->first[i];
        open->sums[i] += departure;
        open->squares[i] += product(departure, departure);
    }
    const reals anomaly = measures[ANOMALY];
    open->peak = where(anomaly > open->peak_anomaly, reals_of(day), open->peak);
    open->peak_anomaly = where(anomaly > open->peak_anomaly, anomaly, open->peak_anomaly);

    const reals level = where(lanes_in(inside & ~classless_from(view, &today, cell)),
                              CLASS_LEVEL(value, mean, threshold), reals_of(0));
    reals counts[1 + CLASS_COUNT] = {where(lanes_in(inside), reals_of(1), reals_of(0))};
    for (int i = 1; i <= CLASS_COUNT; i++) {
        counts[i] = where(level >= reals_of(i), reals_of(1), reals_of(0));
        open->at_least[i] += counts[i];
    }
    tally_day(year, anomaly, counts);
}

/* 0 outside the search, and where a value or a mean is missing. */
INLINE double anomaly_on(const band *view, int day, size_t cell)
{
    if (day < 0 || day == view->searched_days) {
        return 0;
    }
    const band_day today = band_at(view, day);
    const double anomaly = band_value(view, day, cell) - mean_on(view, &today, cell);
    return isnan(anomaly) ? 0 : anomaly;
}

INLINE intensity sum_up(const open_events *open, int lane, int which, double at_peak, int duration,
                        double sign)
{
    const double first = real_at(open->first[which], lane);
    const double sum = real_at(open->sums[which], lane);
    const double departure = sum / duration;
    const double variance =
        real_at(open->squares[which], lane) / duration - product(departure, departure);
    intensity summed;
    summed.at_peak = sign * at_peak;
    summed.mean = sign * (first + departure);
    summed.cumulative = sign * (product(first, (double)duration) + sum);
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

/* What an event needs of days that may be long past when it ends. */
typedef struct {
    double anomaly_before;
    double peak_value;
    double peak_threshold;
    int32_t starts_record;
    int32_t follows_a_gap;
} event_past;

/* Only where the record ends does a listed event reach an end of the search. */
INLINE void look_at_start(const band *view, int day, size_t cell, event_past *past)
{
    past->anomaly_before = anomaly_on(view, day - 1, cell);
    past->starts_record = day == 0;
    past->follows_a_gap = day == 0 || !is_judged(view, day - 1, cell);
}

INLINE void look_at_peak(const band *view, int day, size_t cell, event_past *past)
{
    const band_day peak = band_at(view, day);
    past->peak_value =
        has_cell(peak.present, cell) ? band_value(view, day, cell) : mean_on(view, &peak, cell);
    past->peak_threshold = threshold_on(view, &peak, cell);
}

/* All but its cell. */
INLINE void describe_event(const open_events *open, int lane, const event_past *past,
                           const band *view, day_span days, size_t cell, event *ended)
{
    const int last = days.end - 1;
    const int peak = (int)real_at(open->peak, lane);
    const bool ends_record = days.end == view->searched_days;
    const double anomaly = real_at(open->peak_anomaly, lane);
    ended->start = days.first - view->origin;
    ended->peak = peak - view->origin;
    ended->end = last - view->origin;
    ended->rank = ended->judged_days = 0;
    ended->ongoing = 0;
    ended->truncated =
        (int8_t)(past->follows_a_gap || ends_record || !is_judged(view, days.end, cell));
    ended->rate_onset = rate(anomaly, real_at(open->first[ANOMALY], lane), past->anomaly_before,
                             peak - days.first, past->starts_record);
    ended->rate_decline = rate(anomaly, anomaly_on(view, last, cell),
                               anomaly_on(view, days.end, cell), last - peak, ends_record);
    ended->category = 0;
    for (int i = 0; i < CLASS_COUNT; i++) {
        ended->class_days[i] = days_of_class(open->at_least, i, lane);
        ended->category = (int16_t)(ended->category + (real_at(open->at_least[i + 1], lane) > 0));
    }
    const double at_peak[MEASURE_COUNT] = {anomaly, past->peak_value - past->peak_threshold,
                                           past->peak_value};
    for (int i = 0; i < MEASURE_COUNT; i++) {
        ended->intensities[i] = sum_up(open, lane, i, at_peak[i], duration_of(ended), view->sign);
    }
}

/* Those of the lanes, whose last day was that before `end`. Taking lanes from a copy lets the sums
 * stay in registers. */
INLINE void end_events(open_events open, cell_set lanes, const band *view, int end, size_t cell,
                       year_tally *tallies, bool lists, found_events *found)
{
    for (; lanes; lanes &= lanes - 1) {
        const int lane = first_lane(lanes);
        const day_span days = {(int)real_at(open.start, lane), end};
        if (days.end <= view->listed.first || days.first >= view->listed.end) {
            continue;
        }
        event ended;
        ended.cell = 0;
        event_past past;
        look_at_start(view, days.first, cell + lane, &past);
        look_at_peak(view, (int)real_at(open.peak, lane), cell + lane, &past);
        describe_event(&open, lane, &past, view, days, cell + lane, &ended);
        if (lists) {
            found->lists[lane * found->room + found->counts[lane]] = ended;
        }
        if (tallies && view->places[days.first].year >= 0) {
            year_tally *year = year_tallies(tallies, view, view->places[days.first].year);
            tally_event(&year[cell + lane], &ended, view->sign);
        }
        found->counts[lane]++;
        found->reach = joined_spans(found->reach, days);
    }
}

/* Of any lane, or else `end`. A device's threads each take every day, and so stay in step. */
INLINE int next_event_day(const band *view, size_t cell, int day, int end)
{
    if (REAL_COUNT == 1) {
        return day;
    }
    const cell_set *inside = band_at(view, 0).inside + cell / STRIP_CELLS;
    const cell_set lanes = (((cell_set)1 << REAL_COUNT) - 1) << cell % STRIP_CELLS;
    while (day < end && !(inside[(size_t)day * view->day_stride] & lanes)) {
        day++;
    }
    return day;
}

/* The odd parts are the years, and the even ones the days before, between and after them. */
INLINE int end_of_part(const annual_work *years, int part, day_span days)
{
    const period_year *year = &years->years[part / 2];
    return part % 2 ? year->days.end : part / 2 < years->year_count ? year->days.first : days.end;
}

INLINE void count_judged_days(const band *view, size_t cell, const found_events *found)
{
    reals days = reals_of(0);
    for (int day = 0; day < view->searched_days; day++) {
        const band_day today = band_at(view, day);
        days += where(lanes_in(lanes_from(today.present, cell) & lanes_from(today.defined, cell)),
                      reals_of(1), reals_of(0));
    }
    for (int lane = 0; lane < REAL_COUNT; lane++) {
        for (size_t i = 0; i < found->counts[lane]; i++) {
            found->lists[lane * found->room + i].judged_days = (int32_t)real_at(days, lane);
        }
    }
}

/* For the cells from that one on. `days` hold the listed ones, and all of their events. */
INLINE void sum_events(const band *view, const annual_work *years, size_t cell, day_span days,
                       bool lists, found_events *found)
{
    open_events open = {{reals_of(0)}, {reals_of(0)}, {reals_of(0)}, reals_of(0),
                        reals_of(0),   reals_of(0),   {reals_of(0)}};
    for (int lane = 0; lane < REAL_COUNT; lane++) {
        found->counts[lane] = 0;
    }
    cell_set before = 0;
    for (int part = 0, day = days.first; part <= 2 * years->year_count; part++) {
        day_sums sums;
        begin_days(&sums);
        for (const int end = end_of_part(years, part, days); day < end; day++) {
            day = before ? day : next_event_day(view, cell, day, end);
            if (day == end) {
                break;
            }
            const cell_set inside = lanes_from(band_at(view, day).inside, cell);
            if (before & ~inside) {
                end_events(open, before & ~inside, view, day, cell, years->tallies, lists, found);
            }
            if (inside) {
                add_day(&open, &sums, view, day, cell, inside, before);
            }
            before = inside;
        }
        const bool is_tallied = years->tallies && part % 2;
        for (int lane = 0; is_tallied && lane < REAL_COUNT && cell + lane < view->cells; lane++) {
            keep_days(&year_tallies(years->tallies, view, part / 2)[cell + lane], sums, lane);
        }
    }
    end_events(open, before, view, days.end, cell, years->tallies, lists, found);
    if (lists && view->counts_judged_days) {
        count_judged_days(view, cell, found);
    }
}

#endif
