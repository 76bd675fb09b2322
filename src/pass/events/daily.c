#include "pass/events/daily.h"

#include "kernel/events/days.h"
#include "product/daily.h"

static seaheat_status write_cells(const sea_band *cells, int day, size_t step, const sink *place,
                                  seaheat_error *error)
{
    double *anomalies = cells->spare[0];
    double *categories = cells->spare[1];
    for (size_t first = 0; first < cells->rows.sea_cells; first += STRIP_CELLS) {
        const band view = strip_view(cells, first / STRIP_CELLS);
        for (size_t cell = 0; cell < view.cells; cell++) {
            describe_cell(&view, day, cell, &anomalies[first + cell], &categories[first + cell]);
        }
    }
    TRY(write_sea_row(&cells->rows, place, DAILY_ANOMALY, step, anomalies, NAN, error));
    return write_sea_row(&cells->rows, place, DAILY_CATEGORY, step, categories, NAN, error);
}

static seaheat_status write_row(const sea_band *cells, int day, size_t step, const sink *place,
                                uint64_t *events_begun, seaheat_error *error)
{
    const band view = strip_view(cells, 0);
    const band_day today = band_at(&view, day);
    const double value = band_value(&view, day, 0);
    const day_curves own = curves_from(&view, &today, 0);
    const bool is_inside = has_cell(today.inside, 0);
    *events_begun += is_inside && (step == 0 || !has_cell(band_at(&view, day - 1).inside, 0));
    double row[SERIES_VARIABLES] = {
        [SERIES_VALUE] = view.sign * value,
        [SERIES_MEAN] = view.sign * own.mean,
        [SERIES_THRESHOLD] = view.sign * own.threshold,
        [SERIES_CATEGORY] = category_of(&view, &today, 0, value),
        [SERIES_EVENT] = is_inside ? (double)*events_begun : NAN,
    };
    row[SERIES_ANOMALY] = row[SERIES_VALUE] - row[SERIES_MEAN];
    for (int i = 0; i < SERIES_VARIABLES; i++) {
        TRY(write_sea_row(&cells->rows, place, i, step, &row[i], NAN, error));
    }
    return SEAHEAT_OK;
}

seaheat_status write_days(const sea_band *cells, const sink *place, seaheat_error *error)
{
    const day_span days = cells->pass->blank.period;
    const bool is_series = is_daily_series(cells->pass->search);
    uint64_t events_begun = 0;
    for (int day = days.first; day < days.end; day++) {
        const size_t step = (size_t)(day - cells->pass->blank.origin);
        TRY(is_series ? write_row(cells, day, step, place, &events_begun, error)
                      : write_cells(cells, day, step, place, error));
    }
    return SEAHEAT_OK;
}
