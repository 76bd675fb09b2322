#include "pass/baselines/rules.h"

#include "product/baselines.h"

/* The flag of the first further method that is asked for, or NULL. */
static const char *method_flag(const seaheat_climatology_options *settings)
{
    return settings->moving_years > 0                 ? "--moving"
           : settings->leaves_out                     ? "--leave-out"
           : settings->detrends                       ? "--detrend"
           : settings->pool == SEAHEAT_POOL_ANOMALIES ? "--pool anomalies"
                                                      : NULL;
}

static seaheat_status check_moving(const seaheat_climatology_options *settings,
                                   seaheat_error *error)
{
    const int years = settings->moving_years;
    if (years < 0 || years > SEAHEAT_MAX_YEARS) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--moving is %d, but must be from 1 to %d years",
                    years, SEAHEAT_MAX_YEARS);
    }
    if (settings->is_centred && years % 2 == 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--centred needs --moving with an odd number of years, such as --moving 31");
    }
    if (years > 0 && settings->has_baseline) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--moving gives each year a baseline of its own; leave out --baseline, and any "
                    "--preset that has one");
    }
    if (years > 0 && settings->leaves_out && (!settings->is_centred || years == 1)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    settings->is_centred
                        ? "--leave-out leaves nothing of --moving 1; choose more years"
                        : "--leave-out has nothing to do, since --moving takes only earlier years; "
                          "pass --centred, or only one of the two");
    }
    return SEAHEAT_OK;
}

seaheat_status check_baseline_options(seaheat_climatology_options *settings, seaheat_layout layout,
                                      seaheat_error *error)
{
    if ((unsigned)settings->pool > SEAHEAT_POOL_ANOMALIES) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "the kind of pool is unknown");
    }
    if (settings->is_like_heatwaver && method_flag(settings)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--preset heatwaver does what heatwaveR does, which has no %s; give only one "
                    "of the two",
                    method_flag(settings));
    }
    TRY(check_moving(settings, error));
    if (settings->detrends && varies_by_year(settings)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--detrend needs one baseline for all years, but %s gives each its own; give "
                    "only one of the two",
                    method_flag(settings));
    }
    if (settings->detrends && layout == SEAHEAT_LAYOUT_MCC2026) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the mcc2026 layout has no place for the slope of --detrend; pass --layout cf");
    }
    settings->edges = settings->moving_years > 0 ? SEAHEAT_EDGES_BASELINE : settings->edges;
    return SEAHEAT_OK;
}

seaheat_status refuse_yearly_curves(const seaheat_climatology_options *settings, const char *job,
                                    seaheat_error *error)
{
    if (!varies_by_year(settings)) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_USAGE,
                "%s gives each year its own curves, but %s keeps one for all; it is for detection "
                "with curves that are made on the way",
                method_flag(settings), job);
}

static day_range days_of_years(calendar_kind calendar, int first, int last)
{
    return (day_range){day_from_date(calendar, (date){first, 1, 1}),
                       day_from_date(calendar, (date){last + 1, 1, 1}) - 1};
}

seaheat_status check_baseline_record(const seaheat_climatology_options *settings,
                                     const source_facts *facts, seaheat_error *error)
{
    const char *path = facts->input->paths[0];
    const int years = settings->last_year - settings->first_year + 1;
    const int needed = settings->moving_years + !settings->is_centred;
    if (settings->is_like_heatwaver && !calendar_has_leap_years(facts->calendar)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the %s calendar, but --preset heatwaver needs one with leap years",
                    path, calendar_name(facts->calendar));
    }
    if (settings->moving_years > 0 && years < needed) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has only the years %d to %d, but --moving %d needs %d; choose fewer", path,
                    settings->first_year, settings->last_year, settings->moving_years, needed);
    }
    if ((settings->detrends || settings->leaves_out) && years < 2) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the baseline is the one year %d, but %s needs at least two", path,
                    settings->first_year, method_flag(settings));
    }
    const int least_shared = 60;
    const day_range days =
        common_days(days_of_years(facts->calendar, settings->first_year, settings->last_year),
                    (day_range){facts->first_day, facts->last_day});
    if (settings->detrends &&
        days.last - days.first < mean_year_days(facts->calendar) + least_shared) {
        return FAIL(
            error, SEAHEAT_ERROR_INPUT,
            "%s: has only %d days of the baseline, but --detrend needs two years that share "
            "at least %d days of the year",
            path, days.last - days.first + 1, least_shared);
    }
    return SEAHEAT_OK;
}

static short_text years_text(int first, int last)
{
    return short_print(first == last ? "%d" : "%d to %d", first, last);
}

static int present_days(const day_source *source, int first_year, int years)
{
    const day_range days =
        days_of_years(source->facts->calendar, first_year, first_year + years - 1);
    int count = 0;
    for (int day = days.first; day <= days.last; day++) {
        count += source_has_day_in(source, day, day);
    }
    return count;
}

/* Each of those years is held to its own days, since a record may have only one season. */
static void warn_of_thin_baselines(const seaheat_climatology_options *settings,
                                   const day_source *source, int first, int last)
{
    const int years = settings->moving_years;
    int thin[2] = {0};
    int count = 0;
    for (int year = first; year <= last; year++) {
        if (2 * present_days(source, year - years_before(settings), years) <
            years * present_days(source, year, 1)) {
            thin[0] = count++ == 0 ? year : thin[0];
            thin[1] = year;
        }
    }
    if (count > 0) {
        tell(source->run, SEAHEAT_WARNING,
             "the input lacks most days of the --moving baseline of %d year%s (%s), whose "
             "thresholds "
             "are missing or rest on few values",
             count, count == 1 ? "" : "s", years_text(thin[0], thin[1]).text);
    }
}

seaheat_status check_moving_period(const detection *search, const day_source *source,
                                   seaheat_error *error)
{
    const seaheat_climatology_options *settings = search->made;
    if (settings->moving_years == 0) {
        return SEAHEAT_OK;
    }
    const int first = date_from_day(search->source->calendar, search->first_day).year;
    const int last = date_from_day(search->source->calendar, search->last_day).year;
    const int first_judged = settings->first_year + years_before(settings);
    const int last_judged =
        settings->last_year - (settings->is_centred ? years_before(settings) : 0);
    const short_text judged = years_text(first_judged, last_judged);
    if (last < first_judged || first > last_judged) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: gives --moving %d a baseline only for %s; choose another --period, or "
                    "fewer years",
                    search->source->input->paths[0], settings->moving_years, judged.text);
    }
    const bool lacks_early = first < first_judged;
    const bool lacks_late = last > last_judged;
    if (lacks_early || lacks_late) {
        tell(source->run, SEAHEAT_WARNING,
             "--moving %d reaches beyond the record in %s%s%s, which get no threshold; a --period "
             "within %s leaves them out",
             settings->moving_years, lacks_early ? years_text(first, first_judged - 1).text : "",
             lacks_early && lacks_late ? " and " : "",
             lacks_late ? years_text(last_judged + 1, last).text : "", judged.text);
    }
    warn_of_thin_baselines(settings, source, lacks_early ? first_judged : first,
                           lacks_late ? last_judged : last);
    return SEAHEAT_OK;
}
