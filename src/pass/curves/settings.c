#include "pass/curves/settings.h"

#include <math.h>
#include <string.h>

#include "base/options.h"
#include "cf/decoding.h"
#include "pass/baselines/rules.h"

enum {
    ADVISED_YEARS = 30
};

static const seaheat_climatology_options hobday = {
    .half_window = 5,
    .percentiles = {90},
    .percentile_count = 1,
    .method = SEAHEAT_METHOD_LINEAR,
    .smooth = 31,
    .leap_day = SEAHEAT_LEAP_DAY_AVERAGE,
    .edges = SEAHEAT_EDGES_RECORD,
};

void seaheat_climatology_options_init(seaheat_climatology_options *options, size_t size)
{
    options_export(options, size, &hobday, sizeof hobday);
}

seaheat_status seaheat_preset(const char *name, seaheat_climatology_options *options,
                              seaheat_layout *layout, seaheat_error *error)
{
    seaheat_climatology_options preset = hobday;
    *layout = SEAHEAT_LAYOUT_CF;
    if (strcmp(name, "mcc2026") == 0) {
        preset.has_baseline = true;
        preset.first_year = 1991;
        preset.last_year = 2020;
        preset.has_days = true;
        preset.first_day = (seaheat_month_day){6, 1};
        preset.last_day = (seaheat_month_day){8, 31};
        preset.method = SEAHEAT_METHOD_HAZEN;
        preset.smooth = 0;
        preset.leap_day = SEAHEAT_LEAP_DAY_OMIT;
        preset.min_samples = 1;
        preset.keeps_season_ends = true;
        *layout = SEAHEAT_LAYOUT_MCC2026;
    } else if (strcmp(name, "heatwaver") == 0) {
        preset.min_samples = 1;
        preset.is_like_heatwaver = preset.keeps_season_ends = true;
    } else if (strcmp(name, "hobday") != 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--preset takes hobday, heatwaver or mcc2026, not \"%s\"", name);
    }
    options_export(options, options->size, &preset, sizeof preset);
    return SEAHEAT_OK;
}

seaheat_status check_percentile(double percentile, seaheat_error *error)
{
    if (!(percentile >= 0 && percentile <= 100)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--percentile is %g, but must be from 0 to 100",
                    percentile);
    }
    return SEAHEAT_OK;
}

static seaheat_status check_percentiles(const seaheat_climatology_options *settings,
                                        seaheat_error *error)
{
    if (settings->percentile_count < 1 || settings->percentile_count > SEAHEAT_MAX_PERCENTILES) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--percentile takes from 1 to %d values",
                    SEAHEAT_MAX_PERCENTILES);
    }
    for (size_t i = 0; i < settings->percentile_count; i++) {
        const double percentile = settings->percentiles[i];
        TRY(check_percentile(percentile, error));
        for (size_t j = 0; j < i; j++) {
            if (fabs(percentile - settings->percentiles[j]) < 1e-7) {
                return FAIL(error, SEAHEAT_ERROR_USAGE, "--percentile lists %g twice", percentile);
            }
        }
    }
    return SEAHEAT_OK;
}

/* Other tools take 0.9 for the 90th percentile, which here would be a threshold of cold spells. */
static seaheat_status refuse_quantiles(const seaheat_climatology_options *settings,
                                       seaheat_error *error)
{
    double highest = 0;
    for (size_t i = 0; i < settings->percentile_count; i++) {
        highest = fmax(highest, settings->percentiles[i]);
    }
    if (highest > 0 && highest < 1) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--percentile runs from 0 to 100, but %g looks like a quantile; pass %g or, if "
                    "the very coldest are meant, list one of 1 or more after it, as in %g,10",
                    highest, 100 * highest, highest);
    }
    return SEAHEAT_OK;
}

static seaheat_status check_ranges(const seaheat_climatology_options *settings,
                                   seaheat_error *error)
{
    if (settings->has_baseline &&
        (settings->first_year <= -MAX_YEAR || settings->last_year >= MAX_YEAR ||
         settings->first_year > settings->last_year ||
         settings->last_year - settings->first_year >= SEAHEAT_MAX_YEARS)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--baseline is %d:%d, but must span from 1 to %d years, all below year %d",
                    settings->first_year, settings->last_year, SEAHEAT_MAX_YEARS, MAX_YEAR);
    }
    if (settings->has_days &&
        (!is_on_some_calendar(settings->first_day) || !is_on_some_calendar(settings->last_day))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--days names a day that no calendar has; write MM-DD, such as 06-01:08-31");
    }
    if (settings->half_window < 0 || settings->half_window > SEAHEAT_MAX_HALF_WINDOW) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--half-window is %d, but must be from 0 to %d",
                    settings->half_window, SEAHEAT_MAX_HALF_WINDOW);
    }
    if (settings->smooth != 0 && (settings->smooth % 2 != 1 || settings->smooth >= MAX_SLOTS)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--smooth is %d, but must be 0 or an odd number up to 365", settings->smooth);
    }
    if (settings->min_samples < 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--min-samples is %d, but must be at least 1, or 0 for the default",
                    settings->min_samples);
    }
    if ((unsigned)settings->method > SEAHEAT_METHOD_MEDIAN_UNBIASED ||
        (unsigned)settings->leap_day > SEAHEAT_LEAP_DAY_OMIT ||
        (unsigned)settings->edges > SEAHEAT_EDGES_BASELINE) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "the method, leap day or edges option is unknown");
    }
    return SEAHEAT_OK;
}

seaheat_status settings_import(seaheat_climatology_options *ours,
                               const seaheat_climatology_options *theirs, seaheat_layout layout,
                               seaheat_error *error)
{
    seaheat_climatology_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    TRY(check_percentiles(ours, error));
    TRY(refuse_quantiles(ours, error));
    TRY(check_ranges(ours, error));
    TRY(check_baseline_options(ours, layout, error));
    if (layout == SEAHEAT_LAYOUT_MCC2026 &&
        (ours->percentile_count != 1 || ours->percentiles[0] != 90 ||
         ours->leap_day != SEAHEAT_LEAP_DAY_OMIT)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the mcc2026 layout needs --percentile 90 and --leap-day omit; for anything "
                    "else, pass --layout cf");
    }
    return SEAHEAT_OK;
}

static bool has_year(const day_source *source, int year)
{
    const calendar_kind calendar = source->facts->calendar;
    return source_has_day_in(source, day_from_date(calendar, (date){year, 1, 1}),
                             day_from_date(calendar, (date){year + 1, 1, 1}) - 1);
}

seaheat_status settle_baseline(seaheat_climatology_options *settings, const day_source *source,
                               const seaheat_run_options *run, seaheat_error *error)
{
    const source_facts *facts = source->facts;
    const char *path = facts->input->paths[0];
    if (!settings->has_baseline) {
        settings->has_baseline = true;
        settings->first_year = date_from_day(facts->calendar, facts->first_day).year;
        settings->last_year = date_from_day(facts->calendar, facts->last_day).year;
    }
    const int first = settings->first_year;
    const int last = settings->last_year;
    if (!has_year(source, first) || !has_year(source, last)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no day in %d, so it cannot give the baseline %d:%d; its days run from "
                    "%s to %s, so choose --baseline within those",
                    path, has_year(source, first) ? last : first, first, last,
                    day_text(facts->calendar, facts->first_day).text,
                    day_text(facts->calendar, facts->last_day).text);
    }
    if (last - first >= SEAHEAT_MAX_YEARS) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: spans the years %d to %d, but the limit is %d years; choose a --baseline",
                    path, first, last, SEAHEAT_MAX_YEARS);
    }
    if (facts->calendar == CALENDAR_STANDARD && first <= GREGORIAN_REFORM_YEAR &&
        last >= GREGORIAN_REFORM_YEAR) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the standard calendar skips ten days of 1582; choose a --baseline without "
                    "that year",
                    path);
    }
    TRY(check_baseline_record(settings, facts, error));
    if (baseline_years(settings) < ADVISED_YEARS) {
        const short_text name =
            short_print(settings->moving_years > 0 ? "each moving baseline" : "the baseline %d:%d",
                        first, last);
        tell(run, SEAHEAT_WARNING, "%s has only %d of the %d years that a climatology should have",
             name.text, baseline_years(settings), ADVISED_YEARS);
    }
    return SEAHEAT_OK;
}

reduction reduction_for(const seaheat_climatology_options *settings, sample_encoding encoding)
{
    reduction order = {
        .encoding = derives_samples(settings) ? decoding_to_doubles.encoding : encoding,
        .years = baseline_years(settings),
        .window = 2 * settings->half_window + 1,
        .method = settings->method,
        .percentile_count = (int)settings->percentile_count,
    };
    memcpy(order.percentiles, settings->percentiles, sizeof order.percentiles);
    return order;
}
