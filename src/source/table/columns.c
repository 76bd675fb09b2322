#include "source/table/columns.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "base/words.h"
#include "cf/variables.h"
#include "source/table/flags.h"
#include "source/table/numbers.h"

/* From the least to the most likely. Two columns of the highest claim leave the choice open. */
typedef enum {
    CLAIM_NONE,
    CLAIM_NUMBERS,       /* of whatever */
    CLAIM_SECOND_CHOICE, /* an extreme, or the raw values, of a temperature of whatever */
    CLAIM_TEMPERATURE,
    CLAIM_WATER,
    CLAIM_USUAL_NAME,
    CLAIM_REQUESTED
} claim;

typedef struct {
    const heading *top;
    const stamp_columns *stamps;
    const seaheat_input_options *input;
} column_search;

/* ---- What one column says of itself -------------------------------------------------------- */

/* For words that are run together, and for scripts without spaces. The list ends with NULL. */
static bool has_part(const char *text, const char *const *parts)
{
    for (; *parts; parts++) {
        if (strcasestr(text, *parts)) {
            return true;
        }
    }
    return false;
}

static bool names_the_air(const char *text)
{
    static const char *const names[] = {"at", "ta", "t2m", "t2", NULL};
    static const char *const parts[] = {"airt", "tair", "luft", "dewp", "气温", NULL};
    return has_word(text, "air aire atmp atemp dryt bulb") || has_part(text, parts) ||
           is_one_of(name_in(text).text, names);
}

static bool names_a_temperature(const char *text)
{
    static const char *const parts[] = {"temperat", "températ", "温度", NULL};
    return has_word(text, "temp temps tmp tempc tempf tempk sst") || has_part(text, parts);
}

/* With the names that only tables use. */
static quantity_kind quantity_of(const char *text, const char *units)
{
    static const char *const parts[] = {"watertemp", "seatemp", "wassertemp", "twater",
                                        "水温",      "海温",    "海表温",     NULL};
    const quantity_kind named = named_quantity(
        (quantity_names){.name = name_in(text).text, .long_name = text, .units = units});
    if (named != QUANTITY_UNSTATED) {
        return named;
    }
    if (names_the_air(text) || strcasestr(text, "anomal") ||
        has_word(text, "delta psu ppt salt conductivity turbidity ph rh volts") ||
        (has_word(text, "depth") && !names_a_temperature(text) && scale_of(units) == SCALE_NONE)) {
        return QUANTITY_OTHER;
    }
    return has_word(text, "wt tw otmp tsea sstp") || has_part(text, parts) ? QUANTITY_WATER : named;
}

/* A second row of the heading may hold units, or the rest of the names. */
static const char *words_below(const heading *top, int column)
{
    const char *below = field_at(&top->units, column);
    return names_a_temperature(below) || names_the_air(below) ? below : "";
}

/* Those in "DO (mg/L)" and "tide [m]", but not the remark in "value (buoy 7)". */
static short_text other_units_in(const char *title)
{
    const short_text remark = remark_in(title);
    const bool are_units = !strchr(remark.text, ' ') && !names_a_temperature(title) &&
                           quantity_of(title, NULL) != QUANTITY_WATER &&
                           (strlen(remark.text) <= 4 || strchr(remark.text, '/'));
    return are_units ? remark : (short_text){""};
}

/* What a column such as "parameter" says of the values beside it, or "". */
static const char *said_beside(const heading *top, column_role role, int column)
{
    const int values = top->named[COLUMN_VALUE];
    return values == NO_COLUMN || values == column ? sample_of(top, top->named[role]) : "";
}

/* USGS names a column by the codes of its quantity and its statistic, as in "7_00010_00003". */
static short_text usgs_meaning(const char *title)
{
    const char *units = has_word(title, "00010")   ? "degC"
                        : has_word(title, "00011") ? "degF"
                                                   : NULL;
    const char *statistic = has_word(title, "00001 00002") ? "extreme" : "";
    return units ? short_print("water temperature %s %s", units, statistic) : (short_text){""};
}

static bool is_usgs_code(const char *title)
{
    return title[strspn(title, "0123456789_")] == '\0' && strstr(title, "_00");
}

/* USGS has a row of widths and types where others have units. */
static bool is_width_and_type(const char *text)
{
    const size_t count = count_digits(text);
    return count > 0 && strcmp(text + count, "n") == 0;
}

static short_text units_of(const heading *top, int column)
{
    const char *title = top->names.fields[column];
    const char *below = field_at(&top->units, column);
    const char *beside = said_beside(top, COLUMN_UNITS, column);
    written_number sample = {0};
    parse_number(sample_of(top, column), &sample);
    const temperature_scale scales[] = {
        scale_of(below),  scale_in(below), scale_in(title), scale_in(usgs_meaning(title).text),
        scale_of(beside), sample.scale,    top->scale};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        if (scales[i] != SCALE_NONE) {
            return short_print("%s", scale_name(scales[i]));
        }
    }
    if (!means_missing(below) && !*words_below(top, column) && !is_width_and_type(below)) {
        return short_print("%s", below);
    }
    return *beside ? short_print("%s", beside) : other_units_in(title);
}

/* All that describes it, such as the "parameter" beside a column named "value". */
static short_text text_of(const heading *top, int column)
{
    const char *title = top->names.fields[column];
    return short_print("%s %s %s %s %s", field_at(&top->groups, column), title,
                       words_below(top, column), said_beside(top, COLUMN_PARAMETER, column),
                       usgs_meaning(title).text);
}

static value_column describe(const heading *top, int column)
{
    const short_text text = text_of(top, column);
    value_column found = {.index = column,
                          .name = name_in(top->names.fields[column]),
                          .units = units_of(top, column)};
    found.quantity = quantity_of(text.text, found.units.text);
    if (found.quantity == QUANTITY_UNSTATED && is_usgs_code(found.name.text)) {
        found.quantity = QUANTITY_OTHER;
    }
    found.is_temperature = found.quantity == QUANTITY_WATER || names_a_temperature(text.text) ||
                           (scale_of(found.units.text) != SCALE_NONE && top->scale == SCALE_NONE);
    return found;
}

/* ---- The choice ---------------------------------------------------------------------------- */

static bool is_candidate(const column_search *search, int column)
{
    const char *title = search->top->names.fields[column];
    const column_role last = search->input->variable && *title ? COLUMN_UNITS : COLUMN_NOTE;
    for (column_role role = COLUMN_YEAR; role <= last; role++) {
        if (role != COLUMN_MINUTE && role != COLUMN_SECOND && is_named_as(title, role)) {
            return false;
        }
    }
    return !is_stamp_column(search->stamps, column);
}

/* About a temperature rather than one itself, or that of the instrument. */
static bool is_beside_the_point(const char *title)
{
    /* A longer remark may tell of anything, such as where the logger was. */
    const short_text remark = remark_in(title);
    const short_text name =
        short_print("%s %s", name_in(title).text, strchr(remark.text, ' ') ? "" : remark.text);
    return names_a_flag(title) ||
           has_word(name.text,
                    "cd code source method offset correction bias range adc counts "
                    "clim climatology seas thresh threshold percentile baseline normal mmm "
                    "batt battery panel ptemp internal cpu board housing enclosure") ||
           (has_word(name.text, "box") && quantity_of(title, NULL) != QUANTITY_WATER);
}

static claim claim_of(const column_search *search, int column)
{
    static const char *const usual_names[] = {"sst", "analysed_sst", "tos", "thetao", NULL};
    const value_column own = describe(search->top, column);
    const short_text text = text_of(search->top, column);
    const bool holds_numbers =
        !*sample_of(search->top, column) || !isnan(highest_sample(search->top, column));
    if (own.quantity == QUANTITY_OTHER || is_beside_the_point(search->top->names.fields[column])) {
        return holds_numbers ? CLAIM_NUMBERS : CLAIM_NONE;
    }
    const bool is_second_choice =
        has_word(text.text, "min max minimum maximum extreme tmn tmx raw");
    if (is_one_of(own.name.text, usual_names) && !is_second_choice) {
        return CLAIM_USUAL_NAME;
    }
    if (own.quantity == QUANTITY_WATER) {
        return is_second_choice || has_word(text.text, "bottom bot deep tob") ? CLAIM_TEMPERATURE
                                                                              : CLAIM_WATER;
    }
    if (own.is_temperature) {
        return is_second_choice ? CLAIM_SECOND_CHOICE : CLAIM_TEMPERATURE;
    }
    return holds_numbers ? CLAIM_NUMBERS : CLAIM_NONE;
}

static claim claim_by_request(const column_search *search, int column)
{
    const char *title = search->top->names.fields[column];
    const char *wanted = search->input->variable;
    const short_text name = name_in(title);
    const size_t length = strcspn(name.text, ",");
    if (strcasecmp(title, wanted) == 0) {
        return CLAIM_REQUESTED;
    }
    const bool is_named = strcasecmp(name.text, wanted) == 0 ||
                          (strlen(wanted) == length && strncasecmp(name.text, wanted, length) == 0);
    return is_named ? CLAIM_USUAL_NAME : CLAIM_NONE;
}

/* A bare "temperature" may be the air's: beside the water's column, or among the weather. */
static bool others_cast_doubt(const column_search *search, int column)
{
    bool has_air = false;
    bool has_weather = false;
    for (int i = 0; i < search->top->names.count; i++) {
        const short_text text = text_of(search->top, i);
        if (i == column || !is_candidate(search, i) || names_a_flag(text.text)) {
            continue;
        }
        if (describe(search->top, i).quantity == QUANTITY_UNSTATED &&
            claim_of(search, i) == CLAIM_NUMBERS && !is_beside_the_point(text.text) &&
            has_word(text.text, "water sea ocean surf surface")) {
            return true;
        }
        has_air |= names_the_air(text.text);
        has_weather |= has_word(text.text, "wind wspd wdir gust humidity rh rain rainfall precip "
                                           "precipitation dew dewp dewpoint");
    }
    return has_weather && !has_air;
}

static bool is_clear(const column_search *search, int column, claim strength)
{
    const value_column own = describe(search->top, column);
    if (search->input->variable || own.quantity == QUANTITY_WATER) {
        return strength > CLAIM_NUMBERS;
    }
    if (strength > CLAIM_NUMBERS) {
        return !others_cast_doubt(search, column);
    }
    return search->input->quantity != SEAHEAT_QUANTITY_NAMED ||
           (own.quantity == QUANTITY_UNSTATED &&
            !is_beside_the_point(search->top->names.fields[column]));
}

static seaheat_status ask_for_column(const char *path, const column_search *search, int matches,
                                     seaheat_error *error)
{
    const row *names = &search->top->names;
    error_set(error, "%s: line %zu: ", path, names->line);
    if (search->input->variable) {
        error_append(error, "%s column is named \"%s\"", matches ? "more than one" : "no",
                     search->input->variable);
    } else {
        error_append(error, "no column is clearly the water's temperature");
    }
    for (int i = 0, listed = 0; i < names->count; i++) {
        if (is_candidate(search, i)) {
            error_append(error, "%s\"%s\"",
                         listed++ ? ", " : "; pass --var with one of: ", names->fields[i]);
        }
    }
    return SEAHEAT_ERROR_INPUT;
}

seaheat_status find_value_column(const char *path, const heading *top, const stamp_columns *stamps,
                                 const seaheat_input_options *input, value_column *found,
                                 seaheat_error *error)
{
    const column_search search = {top, stamps, input};
    claim highest = CLAIM_NONE;
    int best = NO_COLUMN;
    int count = 0;
    for (int i = 0; i < top->names.count; i++) {
        const bool is_flag_of_best = best != NO_COLUMN && is_flag_of(&top->names, i, best);
        const claim own = !is_candidate(&search, i) ? CLAIM_NONE
                          : input->variable         ? claim_by_request(&search, i)
                          : is_flag_of_best         ? CLAIM_NONE
                                                    : claim_of(&search, i);
        if (own > highest) {
            highest = own;
            best = i;
            count = 0;
        }
        count += own == highest && own != CLAIM_NONE;
    }
    if (count != 1 || !is_clear(&search, best, highest)) {
        return ask_for_column(path, &search, count, error);
    }
    *found = describe(top, best);
    return SEAHEAT_OK;
}
