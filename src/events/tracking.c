#include "events/tracking.h"

/* Removes the first cell from a set that has one, and returns its number in the band. */
static size_t take_cell(cell_set *cells, size_t strip)
{
    const size_t cell = strip * STRIP_CELLS + (size_t)__builtin_ctzll(*cells);
    *cells &= *cells - 1;
    return cell;
}

/* A missing day counts as one at the mean. */
static double value_on(const band *view, const band_day *day, size_t cell)
{
    const double value = band_value(view, day, cell);
    return isnan(value) ? day->means[cell] : value;
}

static double anomaly_on(const band *view, int day, size_t cell)
{
    const double anomaly =
        band_value(view, band_at(view, day), cell) - band_at(view, day)->means[cell];
    return isnan(anomaly) ? 0 : anomaly;
}

static void begin_event(tracker *self, const band *view, int day, size_t cell)
{
    const band_day *today = band_at(view, day);
    const double value = value_on(view, today, cell);
    self->open[cell] = (open_event){
        .first = {value - today->means[cell], value - today->thresholds[cell], value},
        .at_peak = {-INFINITY},
        .anomaly_before = day > 0 ? anomaly_on(view, day - 1, cell) : 0,
        .start = day,
        .peak = day,
    };
}

static void add_day(open_event *open, year_tally *tally, int day, double value, double mean,
                    double threshold)
{
    const double measures[MEASURE_COUNT] = {value - mean, value - threshold, value};
    const bool is_peak = measures[ANOMALY] > open->at_peak[ANOMALY];
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const double departure = measures[i] - open->first[i];
        open->sums[i] += departure;
        open->squares[i] += departure * departure;
        open->at_peak[i] = is_peak ? measures[i] : open->at_peak[i];
    }
    open->peak = is_peak ? day : open->peak;
    const int level = day_class(value, mean, threshold);
    open->days[level]++;
    if (tally) {
        tally_day(tally, measures[ANOMALY], level);
    }
}

static intensity sum_up(const open_event *open, int measure, int duration, double sign)
{
    const double departure = open->sums[measure] / duration;
    const double variance = open->squares[measure] / duration - departure * departure;
    return (intensity){
        .at_peak = sign * open->at_peak[measure],
        .mean = sign * (open->first[measure] + departure),
        .cumulative = sign * (open->first[measure] * duration + open->sums[measure]),
        .deviation = variance > 0 ? sqrt(variance) : 0,
    };
}

/* From the peak to the event's edge, `days` away: to halfway between that and the day beyond, or to
 * the edge itself where the record ends there. */
static double rate(double peak, double edge, double beyond, int days, bool is_record_end)
{
    if (is_record_end) {
        return days > 0 ? (peak - edge) / days : 0;
    }
    return (peak - (edge + beyond) / 2) / (days + 0.5);
}

static event describe_event(const open_event *open, const band *view, int last, size_t cell)
{
    const bool starts_record = open->start == 0;
    const bool ends_record = last + 1 == (int)detection_days(view->job);
    const double peak = open->at_peak[ANOMALY];
    const double after = ends_record ? 0 : anomaly_on(view, last + 1, cell);
    event ended = {
        .cell = span_cell(view->job->source->grid, &view->cells, cell),
        .start = open->start,
        .peak = open->peak,
        .end = last,
        .duration = last - open->start + 1,
        .truncated = starts_record || ends_record,
        .rate_onset = rate(peak, open->first[ANOMALY], open->anomaly_before,
                           open->peak - open->start, starts_record),
        .rate_decline =
            rate(peak, anomaly_on(view, last, cell), after, last - open->peak, ends_record),
    };
    for (int i = 0; i < CLASS_COUNT; i++) {
        ended.class_days[i] = open->days[i + 1];
        ended.category = open->days[i + 1] > 0 ? i + 1 : ended.category;
    }
    for (int i = 0; i < MEASURE_COUNT; i++) {
        ended.intensities[i] = sum_up(open, i, ended.duration, view->sign);
    }
    return ended;
}

static year_tally *tally_of(const tracker *self, const band *view, int day, size_t cell)
{
    return self->tallies ? &year_tallies(self->tallies, view, view->places[day].year)[cell] : NULL;
}

static seaheat_status end_events(tracker *self, const band *view, int last, size_t strip,
                                 cell_set cells, seaheat_error *error)
{
    while (cells) {
        const size_t cell = take_cell(&cells, strip);
        const event ended = describe_event(&self->open[cell], view, last, cell);
        self->count++;
        if (self->tallies) {
            tally_event(tally_of(self, view, ended.start, cell), &ended, view->sign);
        }
        if (self->keep) {
            TRY(self->keep(self->context, &ended, error));
        }
    }
    return SEAHEAT_OK;
}

/* Events are scattered over a day, and the processor cannot foresee where. */
static void prefetch_day(const band *view, const band_day *day)
{
    const size_t width = sample_bytes(view->encoding.type);
    for (size_t strip = 0; strip < view->strips; strip++) {
        for (cell_set cells = day->inside[strip]; cells;) {
            const size_t cell = take_cell(&cells, strip);
            cells &=
                ~((cell_set)0xff << (cell % STRIP_CELLS & ~7U)); /* the rest of its cache line */
            __builtin_prefetch(day->means + cell);
            __builtin_prefetch(day->thresholds + cell);
            __builtin_prefetch((const char *)day->samples + cell * width);
        }
    }
}

static seaheat_status track_day(tracker *self, const band *view, int day, seaheat_error *error)
{
    const band_day *today = band_at(view, day);
    for (size_t strip = 0; strip < view->strips; strip++) {
        const cell_set before = day > 0 ? today[-1].inside[strip] : 0;
        const cell_set now = today->inside[strip];
        TRY(end_events(self, view, day - 1, strip, before & ~now, error));
        for (cell_set cells = now & ~before; cells;) {
            begin_event(self, view, day, take_cell(&cells, strip));
        }
        for (cell_set cells = now; cells;) {
            const size_t cell = take_cell(&cells, strip);
            add_day(&self->open[cell], tally_of(self, view, day, cell), day,
                    value_on(view, today, cell), today->means[cell], today->thresholds[cell]);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status track_events(tracker *self, const band *view, seaheat_error *error)
{
    for (int day = view->batch.first; day < view->batch.end; day++) {
        if (day + 1 < view->window.end) {
            prefetch_day(view, band_at(view, day + 1));
        }
        TRY(track_day(self, view, day, error));
    }
    const int last = (int)detection_days(view->job) - 1;
    for (size_t strip = 0; view->batch.end > last && strip < view->strips; strip++) {
        TRY(end_events(self, view, last, strip, band_at(view, last)->inside[strip], error));
    }
    return SEAHEAT_OK;
}
