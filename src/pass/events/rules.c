#include "pass/events/rules.h"

#include <string.h>

#include "backend/engine.h"
#include "base/numbers.h"
#include "base/options.h"
#include "pass/curves/settings.h"
#include "pass/space/rules.h"
#include "product/seasons.h"
#include "seaheat_array.h"

enum {
    MAX_ICE_MARGIN = 10
};

void seaheat_detect_options_init(seaheat_detect_options *options, size_t size)
{
    const seaheat_detect_options defaults = {.percentile = NAN,
                                             .min_duration = 5,
                                             .max_gap = 2,
                                             .min_coverage = 0.9,
                                             .ice_margin = NAN,
                                             .threshold = NAN,
                                             .above = NAN,
                                             .below = NAN,
                                             .overlap = 0.5,
                                             .neighbours = 8};
    options_export(options, size, &defaults, sizeof defaults);
}

static seaheat_status check_summaries(const seaheat_detect_options *rules, int parts,
                                      seaheat_error *error)
{
    if (rules->has_season &&
        (!is_on_some_calendar(rules->season_first) || !is_on_some_calendar(rules->season_last))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--season names a day that no calendar has; write MM-DD, such as 12-01:03-31");
    }
    if ((unsigned)rules->trend > SEAHEAT_TREND_SEN) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "the kind of trend is unknown");
    }
    const bool shapes_years = rules->has_season || rules->trend != SEAHEAT_TREND_LINEAR;
    if (parts && !(parts & SEAHEAT_ANNUAL) && shapes_years) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--%s changes only the annual statistics; ask for --annual, or leave it out",
                    rules->has_season ? "season" : "trend");
    }
    if (parts && !(parts & SEAHEAT_EVENTS) && rules->ranks_events) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--rank changes only the table of events; ask for --events, or leave it out");
    }
    return SEAHEAT_OK;
}

static seaheat_status check_rules(const seaheat_detect_options *rules, int parts,
                                  seaheat_error *error)
{
    if (rules->min_duration < 1 || rules->min_duration > SEAHEAT_MAX_RULE_DAYS ||
        rules->max_gap < 0 || rules->max_gap > SEAHEAT_MAX_RULE_DAYS) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--min-duration must be from 1 to %d, and --max-gap from 0 to that",
                    SEAHEAT_MAX_RULE_DAYS);
    }
    if (!(rules->min_coverage >= 0 && rules->min_coverage <= 1)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--min-coverage is %g, but must be from 0 to 1",
                    rules->min_coverage);
    }
    if (rules->ice_margin < 0 || rules->ice_margin > MAX_ICE_MARGIN) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--ice-margin is %g, but must be from 0 to %d kelvin", rules->ice_margin,
                    MAX_ICE_MARGIN);
    }
    TRY(isnan(rules->percentile) ? SEAHEAT_OK : check_percentile(rules->percentile, error));
    if (isinf(rules->threshold) || isinf(rules->above) || isinf(rules->below)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--threshold, --above and --below must be finite");
    }
    TRY(check_space_rules(rules, parts, error));
    return check_summaries(rules, parts, error);
}

double needed_percentile(const seaheat_detect_options *rules)
{
    return isnan(rules->threshold) ? rules->percentile : NAN;
}

bool names_other_backend(const seaheat_run_options *run)
{
    return strcmp(run->backend, "auto") != 0 && strcmp(run->backend, "cpu") != 0;
}

seaheat_status array_rules_import(seaheat_detect_options *ours,
                                  const seaheat_detect_options *theirs, int parts,
                                  seaheat_error *error)
{
    seaheat_detect_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    if (ours->climatology || named_parts(ours) || ours->scratch || ours->save_climatology ||
        ours->updates) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the options name a file, but detection on an array reads and writes none");
    }
    if (parts <= 0 || parts >= 2 * SEAHEAT_SERIES) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "ask for the events, or another seaheat_part");
    }
    return check_rules(ours, parts, error);
}

seaheat_status check_array_backend(const day_source *array, seaheat_error *error)
{
    if (!array->card && names_other_backend(array->run)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--backend is %s, but detection on an array in host memory runs on the CPU; "
                    "leave it out",
                    array->run->backend);
    }
    return SEAHEAT_OK;
}

int named_parts(const seaheat_detect_options *rules)
{
    return (rules->events ? SEAHEAT_EVENTS : 0) | (rules->annual ? SEAHEAT_ANNUAL : 0) |
           (rules->daily ? SEAHEAT_DAILY : 0) | (rules->coverage ? SEAHEAT_COVERAGE : 0) |
           (rules->tracks ? SEAHEAT_TRACKS : 0) | (rules->objects ? SEAHEAT_OBJECTS : 0) |
           (rules->labels ? SEAHEAT_LABELS : 0) | (rules->latest ? SEAHEAT_LATEST : 0);
}

bool shapes_events(const seaheat_detect_options *rules)
{
    seaheat_detect_options usual;
    seaheat_detect_options_init(&usual, sizeof usual);
    return rules->updates || rules->climatology || rules->save_climatology || rules->ranks_events ||
           rules->min_duration != usual.min_duration || rules->max_gap != usual.max_gap ||
           !isnan(rules->ice_margin) || !isnan(rules->percentile) || !isnan(rules->threshold) ||
           !isnan(rules->above) || !isnan(rules->below);
}

seaheat_status refuse_picked_threshold(const seaheat_detect_options *rules, seaheat_error *error)
{
    if (!isnan(rules->percentile)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "`percentile` picks a threshold of a saved climatology; for one that is made "
                    "on the way, set `percentiles` in its options");
    }
    return SEAHEAT_OK;
}

seaheat_status rules_import(seaheat_detect_options *ours, const seaheat_detect_options *theirs,
                            const seaheat_run_options *run, seaheat_error *error)
{
    seaheat_detect_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    if (!named_parts(ours) && !run->dry_run) {
        return FAIL(
            error, SEAHEAT_ERROR_USAGE,
            "no output is named; pass --events FILE, --annual FILE, --daily FILE or another");
    }
    TRY(check_rules(ours, named_parts(ours), error));
    TRY(ours->climatology ? SEAHEAT_OK : refuse_picked_threshold(ours, error));
    if (ours->updates && (!ours->climatology || names_other_backend(run))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    ours->climatology ? "--update runs on the CPU; leave out --backend"
                                      : "--update needs --climatology, since new days would change "
                                        "one that is made on the way");
    }
    if (ours->climatology && ours->save_climatology) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--save-climatology keeps one that is made on the way, but --climatology names "
                    "a saved one; give only one of the two");
    }
    if (ours->climatology && names_other_backend(run) &&
        (!is_device_backend(run->backend) || is_csv_path(ours->daily))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--backend %s has nothing to do with a saved climatology, since %s on the CPU; "
                    "leave it out",
                    run->backend,
                    is_device_backend(run->backend) ? "one cell's daily table is made"
                                                    : "detection runs");
    }
    return SEAHEAT_OK;
}

seaheat_status check_criteria(const detection *search, const seaheat_run_options *run,
                              seaheat_error *error)
{
    const seaheat_detect_options *rules = search->rules;
    const source_facts *facts = search->source;
    if (!isnan(seeks_cold(search) ? rules->above : rules->below)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    seeks_cold(search)
                        ? "--above is for heatwaves; for cold spells, pass --below"
                        : "--below is for cold spells; pass --cold too, or for heatwaves --above");
    }
    if (!isnan(rules->threshold) && search->traits.has_slopes) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--threshold is fixed, but the curves of --detrend move; give only one of the "
                    "two, or pass --above or --below in place of the first");
    }
    const char *const names[] = {"threshold", "above", "below"};
    const double values[] = {rules->threshold, rules->above, rules->below};
    const value_range possible = water_range(facts->scale);
    const double warmest_celsius = 36; /* that a user might mean */
    for (size_t i = 0; facts->is_water && i < COUNT_OF(values); i++) {
        if (values[i] < possible.low || values[i] > possible.high) {
            return FAIL(
                error, SEAHEAT_ERROR_INPUT,
                "%s: is in %s, where no water has the --%s of %g; give it in the input's units",
                facts->input->paths[0], scale_name(facts->scale), names[i], values[i]);
        }
        if (facts->scale == SCALE_FAHRENHEIT && values[i] < warmest_celsius) {
            tell(run, SEAHEAT_WARNING, "%s: is in Fahrenheit, so --%s %g is %.1f degrees Celsius",
                 facts->input->paths[0], names[i], values[i],
                 convert_temperature(values[i], SCALE_FAHRENHEIT, SCALE_CELSIUS));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status period_day(const detection *search, seaheat_date given, int *day,
                                 seaheat_error *error)
{
    const calendar_kind calendar = search->source->calendar;
    const date when = {given.year, given.month, given.day};
    if (!date_exists(calendar, when)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the %s calendar, which lacks %04d-%02d-%02d; choose another --period",
                    search->source->input->paths[0], calendar_name(calendar), when.year, when.month,
                    when.day);
    }
    *day = day_from_date(calendar, when);
    return SEAHEAT_OK;
}

seaheat_status ask_for_period(detection *search, seaheat_error *error)
{
    const seaheat_detect_options *rules = search->rules;
    TRY(period_day(search, rules->has_period ? rules->first_day : (seaheat_date){-MAX_YEAR, 1, 1},
                   &search->first_day, error));
    TRY(period_day(search, rules->has_period ? rules->last_day : (seaheat_date){MAX_YEAR, 12, 30},
                   &search->last_day, error));
    if (search->first_day > search->last_day) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--period ends before it begins");
    }
    search->searched =
        (day_range){day_from_date(search->source->calendar, (date){-MAX_YEAR, 1, 1}),
                    day_from_date(search->source->calendar, (date){MAX_YEAR, 12, 30})};
    return SEAHEAT_OK;
}

day_filter with_days(day_filter filter, day_range days)
{
    filter.period_first = days.first;
    filter.period_days = days.last - days.first + 1;
    return filter;
}

day_range within_record(const detection *search, day_range days)
{
    const source_facts *facts = search->source;
    return common_days(days, (day_range){facts->first_day, facts->last_day});
}

static bool has_day_in_period(const detection *search, int year)
{
    const day_range days = season_days(search, year);
    return days.first <= days.last && days.first <= search->last_day &&
           days.last >= search->first_day;
}

static seaheat_status settle_years(detection *search, seaheat_error *error)
{
    const source_facts *facts = search->source;
    int first = date_from_day(facts->calendar, search->first_day).year;
    int last = date_from_day(facts->calendar, search->last_day).year + 1;
    while (first <= last && !has_day_in_period(search, first)) {
        first++;
    }
    while (first <= last && !has_day_in_period(search, last)) {
        last--;
    }
    if (first > last) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: no day from %s to %s lies in the --season",
                    facts->input->paths[0], day_text(facts->calendar, search->first_day).text,
                    day_text(facts->calendar, search->last_day).text);
    }
    search->first_year = first;
    search->years = last - first + 1;
    return SEAHEAT_OK;
}

seaheat_status settle_period(detection *search, const seaheat_run_options *run,
                             seaheat_error *error)
{
    const source_facts *facts = search->source;
    const calendar_kind calendar = facts->calendar;
    if (search->first_day > facts->last_day || search->last_day < facts->first_day) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no day in that period; its days run from %s to %s, so choose --period "
                    "within those",
                    facts->input->paths[0], day_text(calendar, facts->first_day).text,
                    day_text(calendar, facts->last_day).text);
    }
    const size_t asked = detection_days(search);
    const day_range period =
        within_record(search, (day_range){search->first_day, search->last_day});
    search->first_day = period.first;
    search->last_day = period.last;
    search->searched = within_record(search, search->searched);
    TRY(settle_years(search, error));
    if (search->years > SEAHEAT_MAX_YEARS) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the period spans %d years, but the limit is %d; choose a shorter --period",
                    facts->input->paths[0], search->years, SEAHEAT_MAX_YEARS);
    }
    if (search->rules->has_period && detection_days(search) < asked) {
        tell(run, SEAHEAT_WARNING, "the period reaches beyond the input, and is cut to %s:%s",
             day_text(calendar, search->first_day).text, day_text(calendar, search->last_day).text);
    }
    return SEAHEAT_OK;
}
