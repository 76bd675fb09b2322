#include "cf/results.h"

#include <math.h>

static const char *const titles[RESULT_NONE] = {
    [RESULT_DAILY] = "Daily anomalies and categories of",
    [RESULT_ANNUAL] = "Annual statistics of",
    [RESULT_CURVES] = "Daily climatology and percentile thresholds",
    [RESULT_EVENTS] = "Table of",
    [RESULT_COVERAGE] = "Daily coverage by",
    [RESULT_TRACKS] = "Tracks of",
    [RESULT_OBJECTS] = "Objects in the tracks of",
    [RESULT_LABELS] = "Daily labels of the objects of",
    [RESULT_LATEST] = "Latest day of",
    [RESULT_DAILY_CORAL] = "Daily coral heat stress",
    [RESULT_ANNUAL_CORAL] = "Annual statistics of coral heat stress",
};

short_text result_title(result_type type, bool is_cold)
{
    const char *events = is_cold ? " marine cold spells" : " marine heatwaves";
    return short_print("%s%s", titles[type],
                       type == RESULT_CURVES || type >= RESULT_DAILY_CORAL ? "" : events);
}

double recorded_number(const variable *globals, const char *name, double otherwise)
{
    const attribute *found = find_attribute(globals, name);
    return found && found->count == 1 ? found->numbers[0] : otherwise;
}

static const variable *find_numbers(const header *contents, const char *name)
{
    const variable *found = find_variable(contents, name);
    return found && stored_is_numeric(found->type) ? found : NULL;
}

/* Other data may have a "threshold" too, so it takes the title or a percentile as well. */
static bool bears_out(const header *contents, result_type type, bool is_stated)
{
    const variable *found;
    switch (type) {
    case RESULT_DAILY:
    case RESULT_LATEST:
        return find_numbers(contents, "anomaly") && find_numbers(contents, "category");
    case RESULT_COVERAGE:
        return find_numbers(contents, "area_valid") && find_numbers(contents, "fraction");
    case RESULT_TRACKS:
    case RESULT_OBJECTS:
        return find_numbers(contents, "area_days") && find_numbers(contents, "track");
    case RESULT_LABELS:
        return find_numbers(contents, "label") && find_numbers(contents, "track");
    case RESULT_DAILY_CORAL:
        return find_numbers(contents, "alert") && find_numbers(contents, "alert_7day");
    case RESULT_ANNUAL:
    case RESULT_ANNUAL_CORAL:
        found = find_numbers(contents, type == RESULT_ANNUAL ? "days" : "dhw_max");
        return found && found->rank > 0 && same_name(found->dimensions[0], "year") &&
               find_numbers(contents, "year");
    case RESULT_CURVES:
        found = find_variable(contents, "threshold");
        found = found ? found : find_variable(contents, "P90_sst");
        return found && (is_stated || find_attribute(found, "percentile"));
    default:
        return find_numbers(contents, "intensity_max");
    }
}

static result_type first_borne_out(const header *contents, bool is_stated)
{
    result_type type = 0;
    while (type < RESULT_NONE && !bears_out(contents, type, is_stated)) {
        type++;
    }
    return type;
}

static result_type settle_type(const header *contents, const variable *globals)
{
    const char *title = attribute_text(globals, "title");
    for (result_type type = 0; type < RESULT_NONE; type++) {
        const bool is_stated = same_name(title, result_title(type, false).text) ||
                               same_name(title, result_title(type, true).text);
        if (is_stated && bears_out(contents, type, true)) {
            return type;
        }
    }
    return first_borne_out(contents, false);
}

seaheat_status identify_result(const header *contents, arena *memory, result_identity *found,
                               seaheat_error *error)
{
    TRY(header_read_globals(contents, memory, &found->globals, error));
    const double version = recorded_number(&found->globals, "seaheat_format_version", NAN);
    if (version > FORMAT_VERSION) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has seaheat_format_version %g, but seaheat %s reads only up to %d; use a "
                    "later seaheat, or make the file again with this one",
                    file_path(contents->file), version, seaheat_version(), FORMAT_VERSION);
    }
    found->type = settle_type(contents, &found->globals);
    return SEAHEAT_OK;
}

result_type type_of_result(const header *contents)
{
    if (first_borne_out(contents, true) == RESULT_NONE) {
        return RESULT_NONE;
    }
    arena memory = {0};
    variable globals;
    if (header_read_globals(contents, &memory, &globals, NULL) != SEAHEAT_OK) {
        globals = (variable){0};
    }
    const result_type type = settle_type(contents, &globals);
    arena_free(&memory);
    return type;
}
