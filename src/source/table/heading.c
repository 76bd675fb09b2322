#include "source/table/heading.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "source/table/dates.h"
#include "source/table/numbers.h"

enum {
    LONG_RUN = 3,   /* rows of data that are no part of a title */
    NAMES_REACH = 6 /* rows between the names and the data */
};

/* A file's first rows, as one separator parts them. */
typedef struct {
    char separator;
    row *rows;
    int count;
    int names; /* an index, or -1 */
    int data;  /* that of the first dated value, or the count */
} head;

/* Stops at a fault, which may come of a wrong separator. If not, reading the data meets it again.
 */
static seaheat_status read_head(sheet *source, arena *memory, head *top, seaheat_error *error)
{
    TRY(ALLOCATE(memory, top->rows, HEAD_ROWS, error));
    row next;
    while (top->count < HEAD_ROWS && sheet_next(source, &next, NULL) == SEAHEAT_OK &&
           next.count > 0) {
        TRY(copy_row(&next, memory, &top->rows[top->count++], error));
    }
    return SEAHEAT_OK;
}

/* ---- Kinds of row -------------------------------------------------------------------------- */

static int count_fields(const row *fields, bool (*test)(const char *text))
{
    int count = 0;
    for (int i = 0; i < fields->count; i++) {
        count += test(fields->fields[i]);
    }
    return count;
}

/* "1" is also the unit of a pure number. */
static bool is_value(const char *text)
{
    return is_number(text) && !is_date(text) && strcmp(text, "1") != 0;
}

static bool is_temperature_unit(const char *text)
{
    return scale_of(text) != SCALE_NONE && !is_number(text);
}

bool is_comment(const row *fields)
{
    const char *first = fields->fields[0];
    if (*first == '*') {
        return !isdigit((unsigned char)first[1]); /* which would be a row with a footnote */
    }
    return (*first && strchr("#%`", *first) && !means_missing(first)) ||
           strncmp(first, "//", 2) == 0;
}

static bool has_date(const row *fields)
{
    return count_fields(fields, is_date) > 0;
}

static bool names_the_time(const row *fields)
{
    return count_fields(fields, names_a_date) > 0 || names_date_parts(fields);
}

/* A value with a date, or with numbers that may make one. */
static bool may_be_data(const row *fields)
{
    const bool is_dated = has_date(fields);
    return !is_comment(fields) && count_fields(fields, is_value) > 0 &&
           (is_dated || (count_fields(fields, is_number) > 1 && !names_the_time(fields)));
}

static bool may_be_names(const row *fields)
{
    return fields->count > 1 && !has_date(fields) && !may_be_data(fields) &&
           (!is_number(fields->fields[0]) || names_the_time(fields));
}

static bool same_fields(const row *left, const row *right)
{
    for (int i = 0; i < left->count && left->count == right->count; i++) {
        if (strcmp(left->fields[i], right->fields[i]) != 0) {
            return false;
        }
    }
    return left->count == right->count;
}

/* ---- The names ----------------------------------------------------------------------------- */

static bool holds_units(const head *top, int index)
{
    const row *lower = &top->rows[index];
    return index > 0 && count_fields(lower, is_temperature_unit) > 0 && may_be_names(lower - 1) &&
           (top->separator == BY_SPACES ? names_the_time(lower - 1)
                                        : lower[-1].count == lower->count);
}

/* The nearest row that names the time, above any units and remarks; or else the nearest that could
 * hold names. */
static int names_above(const head *top, int data)
{
    int last = data - 1;
    while (last >= 0 && !may_be_names(&top->rows[last])) {
        last--;
    }
    for (int i = last, reach = NAMES_REACH; i >= 0 && reach >= 0; i--) {
        const row *next = &top->rows[i];
        const bool is_as_wide = next->count >= top->rows[data].count || i >= last - 1;
        const bool is_dated = has_date(next) && !is_comment(next);
        if (is_dated && !is_comment(&top->rows[last])) {
            break;
        }
        reach -= !is_dated;
        if (may_be_names(next) && names_the_time(next) && is_as_wide && !holds_units(top, i)) {
            return i;
        }
    }
    return last >= 0 && holds_units(top, last) ? last - 1 : last;
}

static bool starts_long_run(const head *top)
{
    for (int i = top->data; i < top->data + LONG_RUN; i++) {
        if (i >= top->count || !(has_date(&top->rows[i]) || may_be_data(&top->rows[i]))) {
            return false;
        }
    }
    return true;
}

/* A title may hold a date and a number too, so a short run of such rows gives way to a later one
 * under other names. */
static void find_names(head *top)
{
    top->names = -1;
    top->data = top->count;
    for (int i = 0; i < top->count && !(top->names >= 0 && starts_long_run(top)); i++) {
        if (!may_be_data(&top->rows[i])) {
            continue;
        }
        const int names = names_above(top, i);
        const bool is_named = names >= 0 && names_the_time(&top->rows[names]);
        const bool is_first = top->data == top->count;
        if (is_first
                ? is_named || has_date(&top->rows[i])
                : is_named && names > top->data &&
                      (top->names < 0 || !same_fields(&top->rows[names], &top->rows[top->names]))) {
            top->names = names;
            top->data = i;
        }
    }
    for (int i = 0; i < top->count && top->data == top->count && top->names < 0; i++) {
        const bool is_prose = top->separator == BY_SPACES && !names_a_date(top->rows[i].fields[0]);
        if (may_be_names(&top->rows[i]) && names_the_time(&top->rows[i]) && !is_prose) {
            top->names = i;
        }
    }
}

static bool names_every_field(const row *names, const row *fields)
{
    for (int i = 1; i < fields->count; i++) {
        if (*fields->fields[i] && !*field_at(names, i)) {
            return false;
        }
    }
    return true;
}

/* How much it looks like a table. */
static int score(const head *top)
{
    if (top->data == top->count) {
        return top->names >= 0;
    }
    const bool has_names = top->names >= 0;
    const bool fits = has_names && names_every_field(&top->rows[top->names], &top->rows[top->data]);
    return 2 + 4 * starts_long_run(top) + 2 * has_names + fits;
}

/* ---- The heading --------------------------------------------------------------------------- */

bool is_wordy(const row *fields)
{
    return is_comment(fields) || (!has_date(fields) && count_fields(fields, is_value) == 0);
}

/* R and pandas start each row with its number, and give that column no name. */
static seaheat_status name_row_numbers(heading *top, arena *memory, seaheat_error *error)
{
    const int count = top->names.count;
    int dated = 1;
    while (dated <= count &&
           !(is_date(sample_of(top, dated)) && names_a_date(top->names.fields[dated - 1]))) {
        dated++;
    }
    if (dated > count) {
        return SEAHEAT_OK;
    }
    const char **names;
    TRY(ALLOCATE(memory, names, (size_t)count + 1, error));
    names[0] = "";
    memcpy(names + 1, top->names.fields, (size_t)count * sizeof *names);
    top->names = (row){names, count + 1, top->names.line};
    return SEAHEAT_OK;
}

static int count_columns(const heading *top)
{
    int columns = 0;
    for (const row *next = top->samples; next < top->samples + top->sample_count; next++) {
        const bool is_data = !is_comment(next) && !repeats_heading(top, next);
        columns = is_data && next->count > columns ? next->count : columns;
    }
    return columns;
}

static seaheat_status fit_names(heading *top, arena *memory, seaheat_error *error)
{
    const int columns = count_columns(top);
    if (top->separator == BY_SPACES) {
        TRY(fit_spaced_names(top, columns, memory, error));
    }
    return top->names.count == columns - 1 ? name_row_numbers(top, memory, error) : SEAHEAT_OK;
}

/* pandas numbers the row of units like any other. */
static bool precedes_data(const head *top, int index)
{
    const row *next = &top->rows[index];
    return is_wordy(next) || (may_be_names(next) && holds_units(top, index));
}

static seaheat_status take_heading(const char *path, const head *top, arena *memory, heading *found,
                                   seaheat_error *error)
{
    found->separator = top->separator;
    found->names = top->rows[top->names];
    if (top->names > 0 && !*top->rows[top->names - 1].fields[0] && *found->names.fields[0]) {
        found->groups = top->rows[top->names - 1];
    }
    int first = top->names + 1;
    for (; first < top->count && precedes_data(top, first); first++) {
        const row *next = &top->rows[first];
        const bool is_remark = is_comment(next) && !is_comment(&found->names);
        if (!is_remark && (found->units.count == 0 || holds_units(top, first))) {
            found->units = *next;
        }
    }
    if (first == top->count) {
        return FAIL_AT(error, path, found->names.line,
                       "no row of data can be read below these names");
    }
    found->samples = &top->rows[first];
    found->sample_count = top->count - first;
    return fit_names(found, memory, error);
}

static seaheat_status find_sea_bird_heading(sheet *source, arena *memory, heading *found,
                                            seaheat_error *error)
{
    TRY(read_sea_bird_names(source, memory, found, error));
    if (found->names.count == 0) {
        return SEAHEAT_OK;
    }
    const size_t end_line = found->names.line;
    found->is_table = true;
    sheet_restart(source, BY_SPACES);
    row next;
    do {
        TRY(sheet_next(source, &next, error));
    } while (next.count > 0 && next.line < end_line);
    head top = {0};
    TRY(read_head(source, memory, &top, error));
    found->separator = BY_SPACES;
    found->samples = top.rows;
    found->sample_count = top.count;
    return top.count > 0 ? SEAHEAT_OK
                         : FAIL_AT(error, source->path, end_line, "no row of data follows");
}

static seaheat_status search_for_heading(sheet *source, arena *memory, heading *found,
                                         seaheat_error *error)
{
    const char *path = source->path;
    *found = (heading){0};
    TRY(find_sea_bird_heading(source, memory, found, error));
    if (found->is_table) {
        return SEAHEAT_OK;
    }
    head best = {.names = -1};
    /* The first of equals wins. Commas come late, since they may be decimal marks. */
    for (const char *separator = ";\t,| "; *separator; separator++) {
        head next = {.separator = *separator};
        sheet_restart(source, *separator);
        TRY(read_head(source, memory, &next, error));
        if (*separator == '\t') {
            TRY(read_star_oddi_names(next.rows, next.count, memory, found, error));
        }
        if (found->is_table) {
            return SEAHEAT_OK;
        }
        find_names(&next);
        best = score(&next) > score(&best) ? next : best;
    }
    found->is_table = best.data < best.count && (best.names >= 0 || starts_long_run(&best)) &&
                      (best.separator != BY_SPACES || starts_long_run(&best) ||
                       names_the_time(&best.rows[best.names]));
    if (best.names >= 0) {
        return take_heading(path, &best, memory, found, error);
    }
    if (best.data < best.count) {
        return FAIL_AT(error, path, best.rows[best.data].line,
                       "no line above it names the columns; add one, such as date%csst",
                       best.separator);
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: not a netCDF file, nor a CSV of a date and a value: no such columns, parted "
                "by commas, semicolons, tabs or spaces, start in its first %d rows",
                path, HEAD_ROWS);
}

seaheat_status find_heading(sheet *source, arena *memory, heading *found, seaheat_error *error)
{
    TRY(search_for_heading(source, memory, found, error));
    for (column_role role = COLUMN_DATE; role < COLUMN_ROLE_COUNT; role++) {
        found->named[role] = named_column(&found->names, role);
    }
    /* "buoy" may say which one a row is from, or hold the buoy's values beside a satellite's. */
    for (int i = 0; i < found->names.count && found->named[COLUMN_STATION] == NO_COLUMN; i++) {
        const char *title = found->names.fields[i];
        const char *sample = sample_of(found, i);
        if ((strcasecmp(title, "buoy") == 0 || strcasecmp(title, "platform") == 0) && *sample &&
            !(fabs(number_in(sample)) < 10000)) {
            found->named[COLUMN_STATION] = i;
        }
    }
    return SEAHEAT_OK;
}

const char *sample_of(const heading *top, int column)
{
    for (const row *next = top->samples; next < top->samples + top->sample_count; next++) {
        if (!means_missing(field_at(next, column)) && !is_comment(next) &&
            !repeats_heading(top, next)) {
            return field_at(next, column);
        }
    }
    return "";
}

double highest_sample(const heading *top, int column)
{
    double highest = NAN;
    for (const row *next = top->samples; next < top->samples + top->sample_count; next++) {
        highest = fmax(highest, number_in(field_at(next, column)));
    }
    return highest;
}

bool repeats_heading(const heading *top, const row *fields)
{
    return same_fields(fields, &top->names) || same_fields(fields, &top->units);
}
