#include "pass/events/daily.h"

#include "kernel/events/days.h"

void describe_day(const band *view, int day, double *anomalies, double *categories)
{
    const band_day *today = band_at(view, day);
    for (size_t cell = 0; cell < view->cells.count; cell++) {
        describe_cell(view, today, cell, &anomalies[cell], &categories[cell]);
    }
}

static seaheat_status write_cells(const band *view, int day, const daily_writer *writer,
                                  seaheat_error *error)
{
    describe_day(view, day, view->spare[0], view->spare[1]);
    return write_daily_cells(writer, day - view->period.first, &view->cells, view->spare[0],
                             view->spare[1], error);
}

static seaheat_status write_row(const band *view, int day, daily_writer *writer,
                                uint64_t *events_begun, seaheat_error *error)
{
    const band_day *today = band_at(view, day);
    const double value = band_value(view, today, 0);
    const bool is_inside = has_cell(today->inside, 0);
    *events_begun += is_inside && (day == view->period.first || !has_cell(today[-1].inside, 0));
    const daily_row row = {
        .value = view->sign * value,
        .mean = view->sign * today->means[0],
        .threshold = view->sign * today->thresholds[0],
        .category = category_of(today, 0, value),
        .event = is_inside ? (double)*events_begun : NAN,
    };
    return write_daily_row(writer, day - view->period.first, &row, error);
}

seaheat_status write_days(const band *view, daily_writer *writer, uint64_t *events_begun,
                          seaheat_error *error)
{
    const day_span days = reported_days(view);
    for (int day = days.first; day < days.end; day++) {
        TRY(writer->file ? write_cells(view, day, writer, error)
                         : write_row(view, day, writer, events_begun, error));
    }
    return SEAHEAT_OK;
}
