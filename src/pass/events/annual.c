#include "pass/events/annual.h"

#include "kernel/events/fitting.h"

void tally_valid_days(year_tally *tallies, const band *view)
{
    const day_span all = reported_days(view);
    for (day_span days = {all.first, all.first}; days.first < all.end; days.first = days.end) {
        const int year = view->places[days.first].year;
        while (days.end < all.end && view->places[days.end].year == year) {
            days.end++;
        }
        for (size_t strip = 0; strip < view->strips; strip++) {
            count_strip(year_tallies(tallies, view, year), view, days, strip);
        }
    }
}

int least_valid_days(const detection *job, int year)
{
    const calendar_kind calendar = job->source->calendar;
    const int length = day_from_date(calendar, (date){year + 1, 1, 1}) -
                       day_from_date(calendar, (date){year, 1, 1});
    return (int)ceil(job->rules->min_coverage * length - 1e-9);
}

size_t annual_work_count(const detection *job, size_t cells)
{
    return (size_t)job->years * cells;
}

/* Leaves in `covered`, by cell and then by year, the values that count in the trend. */
static seaheat_status write_years(year_tally *tallies, const band *view, annual_variable which,
                                  double *covered, const sink *place, seaheat_error *error)
{
    const detection *job = view->job;
    double *values = view->spare[0];
    for (int year = 0; year < job->years; year++) {
        const year_tally *own = year_tallies(tallies, view, year);
        const int least = least_valid_days(job, job->first_year + year);
        for (size_t cell = 0; cell < view->cells.count; cell++) {
            values[cell] = statistic_of(&own[cell], which, view->sign, least);
            covered[cell * (size_t)job->years + (size_t)year] =
                if_complete(&own[cell], least, values[cell]);
        }
        TRY(sink_write(place, annual_index(which), (size_t)year, &view->cells, values, values,
                       error));
    }
    return SEAHEAT_OK;
}

seaheat_status finish_years(year_tally *tallies, const band *view, const double *quantiles,
                            double *work, const sink *place, seaheat_error *error)
{
    const int years = view->job->years;
    double *slopes = view->spare[0];
    double *intervals = view->spare[1];
    for (annual_variable which = 0; which < ANNUAL_VARIABLES; which++) {
        TRY(write_years(tallies, view, which, work, place, error));
        if (!has_trend(which)) {
            continue;
        }
        for (size_t cell = 0; cell < view->cells.count; cell++) {
            const trend fitted = fit_trend(work + cell * (size_t)years, years, quantiles);
            slopes[cell] = fitted.slope;
            intervals[cell] = fitted.half_width;
        }
        const int first = annual_index(which) + 1;
        TRY(sink_write(place, first + TREND_LAYER, 0, &view->cells, slopes, slopes, error));
        TRY(sink_write(place, first + INTERVAL_LAYER, 0, &view->cells, intervals, intervals,
                       error));
    }
    return SEAHEAT_OK;
}
