#include "pass/events/daily.h"

#include "kernel/events/days.h"

static seaheat_status write_cells(const band *view, int day, const sink *place,
                                  seaheat_error *error)
{
    const band_day *today = band_at(view, day);
    double *anomalies = view->spare[0];
    double *categories = view->spare[1];
    for (size_t cell = 0; cell < view->cells.count; cell++) {
        describe_cell(view, today, cell, &anomalies[cell], &categories[cell]);
    }
    const size_t step = (size_t)(day - view->period.first);
    TRY(sink_write(place, DAILY_ANOMALY, step, &view->cells, anomalies, anomalies, error));
    return sink_write(place, DAILY_CATEGORY, step, &view->cells, categories, categories, error);
}

static seaheat_status write_row(const band *view, int day, const sink *place,
                                uint64_t *events_begun, seaheat_error *error)
{
    const band_day *today = band_at(view, day);
    const double value = band_value(view, today, 0);
    const bool is_inside = has_cell(today->inside, 0);
    *events_begun += is_inside && (day == view->period.first || !has_cell(today[-1].inside, 0));
    double row[SERIES_VARIABLES] = {
        [SERIES_VALUE] = view->sign * value,
        [SERIES_MEAN] = view->sign * today->means[0],
        [SERIES_THRESHOLD] = view->sign * today->thresholds[0],
        [SERIES_CATEGORY] = category_of(today, 0, value),
        [SERIES_EVENT] = is_inside ? (double)*events_begun : NAN,
    };
    row[SERIES_ANOMALY] = row[SERIES_VALUE] - row[SERIES_MEAN];
    const size_t step = (size_t)(day - view->period.first);
    for (int i = 0; i < SERIES_VARIABLES; i++) {
        TRY(sink_write(place, i, step, &view->cells, &row[i], &row[i], error));
    }
    return SEAHEAT_OK;
}

seaheat_status write_days(const band *view, const sink *place, uint64_t *events_begun,
                          seaheat_error *error)
{
    const day_span days = reported_days(view);
    const bool is_series = is_daily_series(view->job);
    for (int day = days.first; day < days.end; day++) {
        TRY(is_series ? write_row(view, day, place, events_begun, error)
                      : write_cells(view, day, place, error));
    }
    return SEAHEAT_OK;
}
