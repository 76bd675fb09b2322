#include "archive/table/columns.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "archive/table/dates.h"
#include "archive/table/numbers.h"
#include "archive/variables.h"
#include "base/units.h"

/* Each list ends with NULL. */
static const char *const role_names[COLUMN_VALUE][8] = {
    [COLUMN_DATE] = {"date", "time", "t", "day", "datetime", "date_time", "timestamp"},
    [COLUMN_YEAR] = {"year", "yr", "yyyy", "yy"},
    [COLUMN_MONTH] = {"month", "mon", "mo", "mm"},
    [COLUMN_DAY] = {"day", "dy", "dd"},
    [COLUMN_CLOCK] = {"time", "hour"},
    [COLUMN_HOUR] = {"hour", "hr", "hh"},
    [COLUMN_MINUTE] = {"minute", "mn"},
    [COLUMN_LATITUDE] = {"lat", "latitude"},
    [COLUMN_LONGITUDE] = {"lon", "long", "longitude"},
    [COLUMN_DEPTH] = {"depth", "zlev", "altitude"},
    [COLUMN_STATION] = {"station", "station_id", "station_name", "site", "location", "cell"},
};

/* "TEMPERATURE ( C )" gives "TEMPERATURE". */
static short_text name_in(const char *title)
{
    title += strspn(title, "# ");
    size_t length = strcspn(title, "([");
    while (length > 0 && title[length - 1] == ' ') {
        length--;
    }
    return short_print("%.*s", (int)length, title);
}

/* In brackets or as its last word: "sst [K]", "sst_degC". A lone small letter may mean anything. */
static const char *units_in(const char *title)
{
    const char *bracket = strpbrk(title, "([");
    if (bracket) {
        return temperature_units(bracket);
    }
    const char *word = title + strlen(title);
    while (word > title && !strchr(" _/", word[-1])) {
        word--;
    }
    const bool is_unit = word > title && (strlen(word) > 1 || isupper((unsigned char)*word));
    return is_unit ? temperature_units(word) : NULL;
}

static int named_column(const row *names, column_role role)
{
    for (int i = 0; i < names->count; i++) {
        if (is_one_of(name_in(names->fields[i]).text, role_names[role])) {
            return i;
        }
    }
    return NO_COLUMN;
}

bool names_a_date(const char *title)
{
    return is_one_of(name_in(title).text, role_names[COLUMN_DATE]);
}

bool names_date_parts(const row *names)
{
    return named_column(names, COLUMN_YEAR) != NO_COLUMN &&
           named_column(names, COLUMN_MONTH) != NO_COLUMN &&
           named_column(names, COLUMN_DAY) != NO_COLUMN;
}

/* ---- The date ------------------------------------------------------------------------------ */

/* Holding a date counts for more than any name, and "date" for more than other names. */
static int date_score(const heading *top, int column)
{
    const char *title = top->names.fields[column];
    return 4 * is_date(field_at(&top->sample, column)) +
           2 * (strcasecmp(name_in(title).text, "date") == 0) + names_a_date(title);
}

static seaheat_status find_date(const char *path, const heading *top, column_roles *roles,
                                seaheat_error *error)
{
    int best = 0;
    int rival = NO_COLUMN;
    for (int i = 1; i < top->names.count; i++) {
        const int lead = date_score(top, i) - date_score(top, best);
        rival = lead > 0 ? NO_COLUMN : lead == 0 ? i : rival;
        best = lead > 0 ? i : best;
    }
    if (rival != NO_COLUMN) {
        return FAIL_AT(
            error, path, top->names.line,
            "either \"%s\" or \"%s\" may date the values; name the right column \"date\"",
            top->names.fields[best], top->names.fields[rival]);
    }
    roles->of[COLUMN_DATE] = best;
    roles->of[COLUMN_YEAR] = roles->of[COLUMN_MONTH] = roles->of[COLUMN_DAY] = NO_COLUMN;
    return SEAHEAT_OK;
}

/* A time of day is taken from a column of its own only where it clearly is one. */
static void check_clock(const heading *top, column_roles *roles)
{
    const char *clock = field_at(&top->sample, roles->of[COLUMN_CLOCK]);
    if (is_date(clock) || !strchr(clock, ':')) {
        roles->of[COLUMN_CLOCK] = NO_COLUMN;
    }
    if (strlen(field_at(&top->sample, roles->of[COLUMN_HOUR])) > 2) {
        roles->of[COLUMN_HOUR] = NO_COLUMN;
    }
}

/* ---- The values ---------------------------------------------------------------------------- */

typedef enum {
    BY_REQUEST,
    BY_USUAL_NAME,
    BY_PART_OF_NAME,
    BY_BEING_ALONE
} column_rule;

typedef struct {
    const heading *top;
    const column_roles *roles;
    const char *wanted;
} column_search;

static bool is_candidate(const column_search *search, int column)
{
    const char *title = search->top->names.fields[column];
    for (column_role role = COLUMN_YEAR; role < COLUMN_VALUE; role++) {
        if (is_one_of(name_in(title).text, role_names[role])) {
            return false;
        }
    }
    return column != search->roles->of[COLUMN_DATE] && *name_in(title).text;
}

/* Of the air, or about a temperature rather than one itself. */
static bool is_something_else(const char *title)
{
    static const char *const parts[] = {"air",  "luft", "dew", "anom", "qc",     "flag",
                                        "qual", "err",  "_sd", "std",  "uncert", NULL};
    for (const char *const *part = parts; *part; part++) {
        if (strcasestr(title, *part)) {
            return true;
        }
    }
    return false;
}

static bool fits(const column_search *search, column_rule rule, int column)
{
    static const char *const usual_names[] = {"sst", "analysed_sst", "tos", "thetao", NULL};
    const char *title = search->top->names.fields[column];
    const char *sample = field_at(&search->top->sample, column);
    switch (rule) {
    case BY_REQUEST:
        return strcasecmp(title, search->wanted) == 0 ||
               strcasecmp(name_in(title).text, search->wanted) == 0;
    case BY_USUAL_NAME:
        return is_one_of(name_in(title).text, usual_names);
    case BY_PART_OF_NAME:
        return (strcasestr(title, "temp") || strcasestr(title, "sst")) && !is_something_else(title);
    default:
        return is_number(sample) || means_missing(sample);
    }
}

static int count_matches(const column_search *search, column_rule rule, int *match)
{
    int count = 0;
    for (int i = 0; i < search->top->names.count; i++) {
        if (is_candidate(search, i) && fits(search, rule, i)) {
            *match = i;
            count++;
        }
    }
    return count;
}

static seaheat_status find_values(const char *path, const column_search *search, int *column,
                                  seaheat_error *error)
{
    int count = search->wanted ? count_matches(search, BY_REQUEST, column) : 0;
    for (column_rule rule = BY_USUAL_NAME; !search->wanted && count == 0 && rule <= BY_BEING_ALONE;
         rule++) {
        count = count_matches(search, rule, column);
    }
    if (count == 1) {
        return SEAHEAT_OK;
    }
    const row *names = &search->top->names;
    error_set(error, "%s: line %zu: ", path, names->line);
    if (search->wanted) {
        error_append(error, "%s column is named \"%s\"", count ? "more than one" : "no",
                     search->wanted);
    } else {
        error_append(error, "no column is clearly the sea-surface temperature");
    }
    for (int i = 0, listed = 0; i < names->count; i++) {
        if (is_candidate(search, i)) {
            error_append(error, "%s\"%s\"",
                         listed++ ? ", " : "; pass --var with one of: ", names->fields[i]);
        }
    }
    return SEAHEAT_ERROR_INPUT;
}

static const char *find_units(const heading *top, int column)
{
    const char *below = field_at(&top->units, column);
    if (temperature_units(below)) {
        return temperature_units(below);
    }
    return means_missing(below) ? units_in(top->names.fields[column]) : below;
}

seaheat_status find_columns(const char *path, const heading *top, const char *wanted,
                            column_roles *roles, seaheat_error *error)
{
    for (column_role role = COLUMN_YEAR; role < COLUMN_VALUE; role++) {
        roles->of[role] = named_column(&top->names, role);
    }
    roles->of[COLUMN_DATE] = NO_COLUMN;
    if (!names_date_parts(&top->names)) {
        TRY(find_date(path, top, roles, error));
    }
    check_clock(top, roles);
    int *values = &roles->of[COLUMN_VALUE];
    TRY(find_values(path, &(column_search){top, roles, wanted}, values, error));
    roles->name = name_in(top->names.fields[*values]);
    roles->units = find_units(top, *values);
    return SEAHEAT_OK;
}
