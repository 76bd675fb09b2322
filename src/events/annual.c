#include "events/annual.h"

#include "base/numbers.h"
#include "events/trend.h"

enum {
    COUNT_BITS = 9 /* for the days of a year */
};

void tally_event(year_tally *tally, const event *ended, double sign)
{
    const double peak = sign * ended->intensities[ANOMALY].at_peak;
    tally->strongest = tally->count == 0 || peak > tally->strongest ? peak : tally->strongest;
    tally->intensity_sum += sign * ended->intensities[ANOMALY].mean;
    tally->duration_sum += ended->duration;
    tally->count++;
}

/* All cells of the strip count at once: digits[i] holds bit i of each one's number. */
static void count_strip(year_tally *year, const band *view, day_span days, size_t strip)
{
    cell_set digits[COUNT_BITS] = {0};
    cell_set judged = 0;
    for (int day = days.first; day < days.end; day++) {
        cell_set carry = band_at(view, day)->present[strip];
        judged |= carry & band_at(view, day)->defined[strip];
        for (int i = 0; i < COUNT_BITS; i++) {
            digits[i] ^= carry;
            carry &= ~digits[i];
        }
    }
    for (size_t bit = 0; bit < size_min(STRIP_CELLS, view->cells.count - strip * STRIP_CELLS);
         bit++) {
        year_tally *tally = &year[strip * STRIP_CELLS + bit];
        int count = tally->days_valid;
        for (int i = 0; i < COUNT_BITS; i++) {
            count += (int)(digits[i] >> bit & 1) << i;
        }
        tally->days_valid = (int16_t)count;
        tally->is_judged |= judged >> bit & 1;
    }
}

void tally_valid_days(year_tally *tallies, const band *view)
{
    for (day_span days = {view->batch.first, view->batch.first}; days.first < view->batch.end;
         days.first = days.end) {
        const int year = view->places[days.first].year;
        while (days.end < view->batch.end && view->places[days.end].year == year) {
            days.end++;
        }
        for (size_t strip = 0; strip < view->strips; strip++) {
            count_strip(year_tallies(tallies, view, year), view, days, strip);
        }
    }
}

static double statistic_of(const year_tally *tally, annual_variable which, double sign)
{
    const int16_t *days = tally->days;
    switch (which) {
    case ANNUAL_COUNT:
        return tally->count;
    case ANNUAL_DURATION_MEAN:
        return tally->count > 0 ? (double)tally->duration_sum / tally->count : NAN;
    case ANNUAL_INTENSITY_MEAN:
        return tally->count > 0 ? sign * tally->intensity_sum / tally->count : NAN;
    case ANNUAL_INTENSITY_MAX:
        return tally->count > 0 ? sign * tally->strongest : NAN;
    case ANNUAL_DAYS:
        return days[0] + days[1] + days[2] + days[3] + days[4];
    case ANNUAL_INTENSITY_CUMULATIVE:
        return sign * tally->cumulative + 0.0; /* which turns -0 into 0 */
    case ANNUAL_DAYS_VALID:
        return tally->days_valid;
    default:
        return days[1 + which - ANNUAL_CLASS_DAYS];
    }
}

/* The fewest days with which a year counts in trends. */
static int least_valid_days(const detection *job, int year)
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
                                  double *covered, const annual_sink *sink, seaheat_error *error)
{
    const detection *job = view->job;
    double *values = view->spare[0];
    for (int year = 0; year < job->years; year++) {
        const year_tally *own = year_tallies(tallies, view, year);
        const int least = least_valid_days(job, job->first_year + year);
        for (size_t cell = 0; cell < view->cells.count; cell++) {
            values[cell] = own[cell].is_judged ? statistic_of(&own[cell], which, view->sign) : NAN;
            covered[cell * (size_t)job->years + (size_t)year] =
                own[cell].days_valid >= least ? values[cell] : NAN;
        }
        TRY(sink->take(sink->context, which, year, &view->cells, values, error));
    }
    return SEAHEAT_OK;
}

seaheat_status finish_years(year_tally *tallies, const band *view, const double *quantiles,
                            double *work, const annual_sink *sink, seaheat_error *error)
{
    const int years = view->job->years;
    double *slopes = view->spare[0];
    double *intervals = view->spare[1];
    for (annual_variable which = 0; which < ANNUAL_VARIABLES; which++) {
        TRY(write_years(tallies, view, which, work, sink, error));
        for (size_t cell = 0; cell < view->cells.count; cell++) {
            const trend fitted = fit_trend(work + cell * (size_t)years, years, quantiles);
            slopes[cell] = fitted.slope;
            intervals[cell] = fitted.half_width;
        }
        TRY(sink->take(sink->context, which, years + TREND_LAYER, &view->cells, slopes, error));
        TRY(sink->take(sink->context, which, years + INTERVAL_LAYER, &view->cells, intervals,
                       error));
    }
    return SEAHEAT_OK;
}
