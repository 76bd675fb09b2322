#include "archive/table/heading.h"

#include <string.h>

#include "archive/table/columns.h"
#include "archive/table/dates.h"
#include "archive/table/numbers.h"
#include "base/units.h"

enum {
    HEAD_ROWS = 300 /* among which the names must be */
};

typedef struct {
    row rows[HEAD_ROWS];
    int count;
} head;

static bool keep_row(const row *next, arena *memory, row *kept)
{
    const char *last = next->fields[next->count - 1];
    const size_t bytes = (size_t)(last - next->fields[0]) + strlen(last) + 1;
    const char **fields = arena_array(memory, (size_t)next->count, sizeof *fields);
    char *text = arena_array(memory, bytes, 1);
    if (!fields || !text) {
        return false;
    }
    memcpy(text, next->fields[0], bytes);
    for (int i = 0; i < next->count; i++) {
        fields[i] = text + (next->fields[i] - next->fields[0]);
    }
    *kept = (row){fields, next->count, next->line};
    return true;
}

/* Stops at a fault, which may come of a wrong separator. If not, reading the data meets it again.
 */
static seaheat_status read_head(sheet *source, arena *memory, head *top, seaheat_error *error)
{
    row next;
    top->count = 0;
    while (top->count < HEAD_ROWS && sheet_next(source, &next, NULL) == SEAHEAT_OK &&
           next.count > 0) {
        if (!keep_row(&next, memory, &top->rows[top->count++])) {
            return OUT_OF_MEMORY(error);
        }
    }
    return SEAHEAT_OK;
}

static bool any_field(const row *fields, bool (*test)(const char *text))
{
    for (int i = 0; i < fields->count; i++) {
        if (test(fields->fields[i])) {
            return true;
        }
    }
    return false;
}

/* "1" is also the unit of a pure number. */
static bool is_value(const char *text)
{
    return is_number(text) && !is_date(text) && strcmp(text, "1") != 0;
}

static bool is_temperature_unit(const char *text)
{
    return temperature_units(text);
}

static bool is_data(const row *fields)
{
    return any_field(fields, is_date) && any_field(fields, is_value);
}

static bool may_be_names(const row *fields)
{
    return fields->count > 1 && !any_field(fields, is_date);
}

/* The last row before the data that could hold names does, unless it holds their units. */
static int names_above(const head *top, int data)
{
    int last = data - 1;
    while (last >= 0 && !may_be_names(&top->rows[last])) {
        last--;
    }
    if (last < 1 || !may_be_names(&top->rows[last - 1])) {
        return last;
    }
    const row *lower = &top->rows[last];
    const row *upper = lower - 1;
    const bool lower_has_units =
        any_field(lower, is_temperature_unit) && lower->count == upper->count;
    const bool only_upper_has_date =
        any_field(upper, names_a_date) && !any_field(lower, names_a_date);
    return lower_has_units || only_upper_has_date ? last - 1 : last;
}

/* The index of the row of names, or -1. `data` is that of the first dated value, or the count. */
static int find_names(const head *top, int *data)
{
    int named_date = -1;
    for (*data = 0; *data < top->count; ++*data) {
        const row *next = &top->rows[*data];
        if (names_date_parts(next)) {
            named_date = *data;
            *data = top->count;
            break;
        }
        if (is_data(next)) {
            return names_above(top, *data);
        }
        if (named_date < 0 && may_be_names(next) && any_field(next, names_a_date)) {
            named_date = *data;
        }
    }
    return named_date;
}

static seaheat_status take_heading(const char *path, const head *top, int names, int data,
                                   heading *found, seaheat_error *error)
{
    int first = names + 1;
    found->names = top->rows[names];
    if (first < top->count && !any_field(&top->rows[first], is_date) &&
        !any_field(&top->rows[first], is_value)) {
        found->units = top->rows[first++];
    }
    if (first == top->count) {
        return FAIL_AT(error, path, found->names.line,
                       "no row of data can be read below these names");
    }
    found->first = top->rows[first];
    found->sample = top->rows[data < top->count ? data : first];
    return SEAHEAT_OK;
}

seaheat_status find_heading(sheet *source, arena *memory, heading *found, seaheat_error *error)
{
    head top;
    /* Commas come last, since they may be decimal marks. */
    for (const char *separator = ";\t,"; *separator; separator++) {
        sheet_restart(source, *separator);
        TRY(read_head(source, memory, &top, error));
        int data;
        const int names = find_names(&top, &data);
        if (names >= 0) {
            *found = (heading){.separator = *separator};
            return take_heading(sheet_path(source), &top, names, data, found, error);
        }
        if (data < top.count) {
            return FAIL_AT(error, sheet_path(source), top.rows[data].line,
                           "no line above it names the columns; add one, such as date%csst",
                           *separator);
        }
    }
    return FAIL(
        error, SEAHEAT_ERROR_INPUT,
        "%s: not a netCDF file, nor a CSV of a date and a value: no such columns, parted by "
        "commas, semicolons or tabs, start in its first %d rows",
        sheet_path(source), HEAD_ROWS);
}
