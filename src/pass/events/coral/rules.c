#include "pass/events/coral/rules.h"

#include "base/options.h"
#include "kernel/coral/maximum.h"
#include "kernel/coral/stress.h"
#include "pass/events/rules.h"

/* Of a reference year from the years that the line is fitted to. */
enum {
    NEAR_YEARS = 10,
    FARTHEST_YEARS = 100
};

void seaheat_coral_options_init(seaheat_coral_options *options, size_t size)
{
    const seaheat_coral_options defaults = {
        .first_year = 1985, .last_year = 2012, .reference_year = 1988.2857, .mmm = NAN};
    options_export(options, size, &defaults, sizeof defaults);
}

static bool is_impossible(double celsius)
{
    const value_range possible = water_range(SCALE_CELSIUS);
    return celsius < possible.low || celsius > possible.high;
}

static seaheat_status check_maximum(const seaheat_coral_options *options, seaheat_error *error)
{
    seaheat_coral_options usual;
    seaheat_coral_options_init(&usual, sizeof usual);
    if (!isnan(options->mmm) + !!options->mmm_file + !!options->mmm_values > 1) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "the maximum monthly mean is given twice");
    }
    if (!fits_maxima(options) &&
        (options->first_year != usual.first_year || options->last_year != usual.last_year ||
         options->reference_year != usual.reference_year)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--baseline and --reference-year are for finding the maximum monthly mean, but "
                    "--mmm gives it; leave out one or the other");
    }
    if (is_impossible(options->mmm)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--mmm is %g, which no water has; give it in degrees Celsius", options->mmm);
    }
    if (options->first_year < -MAX_YEAR || options->last_year >= MAX_YEAR ||
        options->last_year < options->first_year + (long long)LEAST_FITTED_YEARS - 1) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--baseline is %d:%d, but must span at least %d years, within the limits of "
                    "a calendar",
                    options->first_year, options->last_year, LEAST_FITTED_YEARS);
    }
    return SEAHEAT_OK;
}

seaheat_status coral_rules_import(seaheat_coral_options *ours, const seaheat_coral_options *theirs,
                                  seaheat_detect_options *rules, int parts, seaheat_error *error)
{
    seaheat_coral_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    if ((parts & ~(SEAHEAT_ANNUAL | SEAHEAT_DAILY)) || shapes_events(rules)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "coral stress has no events, percentiles or thresholds; leave their options as "
                    "they are");
    }
    rules->ice_margin = 0;
    return check_maximum(ours, error);
}

static day_range baseline_days(const detection *search)
{
    const calendar_kind calendar = search->source->calendar;
    const seaheat_coral_options *options = search->coral;
    return within_record(
        search, (day_range){day_from_date(calendar, (date){options->first_year, 1, 1}),
                            day_from_date(calendar, (date){options->last_year + 1, 1, 1}) - 1});
}

/* The part of a month that lies within those days, counted from `origin`. */
static day_span month_within(calendar_kind calendar, int year, int month, day_range days,
                             int origin)
{
    const date next = month == 12 ? (date){year + 1, 1, 1} : (date){year, month + 1, 1};
    const int first = day_from_date(calendar, (date){year, month, 1});
    const int end = day_from_date(calendar, next);
    return (day_span){(first > days.first ? first : days.first) - origin,
                      (end <= days.last ? end : days.last + 1) - origin};
}

/* Of the calendar month that has the fewest. */
static int count_baseline_years(const detection *search)
{
    const day_range days = baseline_days(search);
    const seaheat_coral_options *options = search->coral;
    int fewest = INT32_MAX;
    for (int month = 1; month <= 12; month++) {
        int years = 0;
        for (int year = options->first_year; year <= options->last_year; year++) {
            const day_span own = month_within(search->source->calendar, year, month, days, 0);
            years += own.end - own.first >= LEAST_MONTH_DAYS;
        }
        fewest = years < fewest ? years : fewest;
    }
    return fewest;
}

static seaheat_status check_baseline(const detection *search, const seaheat_run_options *run,
                                     seaheat_error *error)
{
    const source_facts *facts = search->source;
    const seaheat_coral_options *options = search->coral;
    const int years = count_baseline_years(search);
    if (years < LEAST_FITTED_YEARS) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has %d years of the baseline %d:%d, but a maximum monthly mean needs %d; "
                    "choose another --baseline, or pass --mmm",
                    facts->input->paths[0], years, options->first_year, options->last_year,
                    LEAST_FITTED_YEARS);
    }
    const int first = date_from_day(facts->calendar, baseline_days(search).first).year;
    const int last = date_from_day(facts->calendar, baseline_days(search).last).year;
    const double distance = fmax(first - options->reference_year, options->reference_year - last);
    if (!(distance <= FARTHEST_YEARS)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: --reference-year %.10g is more than %d years from its baseline, %d:%d; "
                    "choose one within that",
                    facts->input->paths[0], options->reference_year, FARTHEST_YEARS, first, last);
    }
    if (first > options->first_year || last < options->last_year) {
        tell(run, SEAHEAT_WARNING, "the input has only %d:%d of the baseline %d:%d", first, last,
             options->first_year, options->last_year);
    }
    if (distance > NEAR_YEARS) {
        tell(run, SEAHEAT_WARNING,
             "the monthly means of %d:%d are extrapolated to --reference-year %.10g", first, last,
             options->reference_year);
    }
    return SEAHEAT_OK;
}

seaheat_status settle_coral_days(detection *search, const seaheat_run_options *run,
                                 seaheat_error *error)
{
    day_range *days = &search->searched;
    *days = within_record(search, (day_range){search->first_day - LEAD_DAYS, search->last_day});
    const int known = search->last_day - search->source->first_day + 1;
    if (known < SUMMED_DAYS) {
        tell(run, SEAHEAT_WARNING,
             "Degree Heating Weeks and alerts need %d days, but the input has %d up to the "
             "period's end; only HotSpots have values",
             SUMMED_DAYS, known);
    }
    if (!fits_maxima(search->coral)) {
        return SEAHEAT_OK;
    }
    TRY(check_baseline(search, run, error));
    const day_range baseline = baseline_days(search);
    days->first = baseline.first < days->first ? baseline.first : days->first;
    days->last = baseline.last > days->last ? baseline.last : days->last;
    return SEAHEAT_OK;
}

seaheat_status check_coral_input(const detection *search, seaheat_error *error)
{
    const source_facts *facts = search->source;
    if (!facts->is_water) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: coral stress needs a water temperature, and this is not known to be one; "
                    "choose another --var, or pass --quantity water",
                    facts->input->paths[0]);
    }
    const double *maxima = search->coral->mmm_values;
    const size_t cells = grid_cells(facts->grid);
    if (maxima && search->coral->mmm_count != cells) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "the maximum monthly mean has %zu cells, but the input has %zu",
                    search->coral->mmm_count, cells);
    }
    for (size_t cell = 0; maxima && cell < cells; cell++) {
        if (is_impossible(maxima[cell])) {
            const char *file = search->coral->mmm_file;
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: holds %.7g, which is impossible for water in degrees Celsius",
                        file ? file : "the maximum monthly mean", maxima[cell]);
        }
    }
    return SEAHEAT_OK;
}

static int32_t hundredths_of(const source_facts *facts, int sample)
{
    const double value = sample * facts->encoding.scale + facts->encoding.offset;
    return to_hundredths(convert_temperature(value, facts->scale, SCALE_CELSIUS));
}

/* Most archives are packed in hundredths, and so need no arithmetic on doubles. */
static void find_shift(const source_facts *facts, coral_method *method)
{
    const sample_encoding *encoding = &facts->encoding;
    method->is_shifted = encoding->type == SAMPLE_INT16 && fabs(encoding->scale) < 1 &&
                         fabs(encoding->offset) < 1000;
    method->shift = method->is_shifted ? hundredths_of(facts, 0) : 0;
    for (int sample = INT16_MIN; sample <= INT16_MAX && method->is_shifted; sample++) {
        method->is_shifted = hundredths_of(facts, sample) == sample + method->shift;
    }
}

seaheat_status make_coral_method(const detection *search, arena *memory, coral_method *method,
                                 seaheat_error *error)
{
    const source_facts *facts = search->source;
    const seaheat_coral_options *options = search->coral;
    const int count =
        fits_maxima(options) ? 12 * (options->last_year - options->first_year + 1) : 0;
    baseline_month *months;
    TRY(ALLOCATE(memory, months, (size_t)count, error));
    for (int i = 0; i < count; i++) {
        months[i] =
            (baseline_month){month_within(facts->calendar, options->first_year + i / 12, 1 + i % 12,
                                          baseline_days(search), search->searched.first),
                             i % 12, i / 12};
    }
    *method = (coral_method){convert_temperature(0, SCALE_CELSIUS, facts->scale),
                             convert_difference(1, SCALE_CELSIUS, facts->scale), months, count,
                             .reference_year = options->reference_year - options->first_year};
    find_shift(facts, method);
    return SEAHEAT_OK;
}
