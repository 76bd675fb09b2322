/* The rows are read twice: first for what only a whole column can tell, then for the series. */
#include "archive/table/table.h"

#include <math.h>
#include <string.h>

#include "archive/table/columns.h"
#include "archive/table/dates.h"
#include "archive/table/numbers.h"
#include "archive/time_units.h"

/* The first field of some kind. Its line is 0 until there is one. */
typedef struct {
    size_t line;
    short_text field;
} witness;

typedef struct {
    const char *path;
    const seaheat_run_options *run;
    sheet *source;
    heading top;
    column_roles columns;
    seaheat_date_order order;
    table_series *series;

    size_t rows;
    witness orders[SEAHEAT_DATE_ORDER_YMD + 1]; /* dates that show each order */
    witness open_order;                         /* a date whose spelling gives none */
    witness short_year;
    bool has_30_february;
    bool has_31st;
    witness decimal_point;
    witness decimal_comma;
    bool mark_is_decimal; /* some number could not be grouped by thousands */
    witness places[COLUMN_ROLE_COUNT];
} reading;

typedef seaheat_status (*row_visitor)(reading *self, const row *next, seaheat_error *error);

static void note(witness *first, const row *where, const char *text)
{
    if (first->line == 0) {
        *first = (witness){where->line, short_print("%s", text)};
    }
}

static const char *field_for(const reading *self, const row *fields, column_role role)
{
    return field_at(fields, self->columns.of[role]);
}

/* Date and time of day as one text, however many columns they take. */
static short_text date_text(const reading *self, const row *next)
{
    const short_text day =
        self->columns.of[COLUMN_DATE] != NO_COLUMN
            ? short_print("%s", field_for(self, next, COLUMN_DATE))
            : short_print("%s-%s-%s", field_for(self, next, COLUMN_YEAR),
                          field_for(self, next, COLUMN_MONTH), field_for(self, next, COLUMN_DAY));
    const char *clock = field_for(self, next, COLUMN_CLOCK);
    const char *hour = field_for(self, next, COLUMN_HOUR);
    const char *minute = field_for(self, next, COLUMN_MINUTE);
    if (strchr(day.text, ':') || (means_missing(clock) && means_missing(hour))) {
        return day;
    }
    return *clock ? short_print("%s %s", day.text, clock)
                  : short_print("%s %s:%s", day.text, hour, *minute ? minute : "00");
}

static seaheat_status read_date(const reading *self, const row *next, written_date *written,
                                seaheat_error *error)
{
    const short_text when = date_text(self, next);
    if (parse_date(when.text, written)) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(error, self->path, next->line, "\"%s\" is no date; %s", when.text,
                   is_number(when.text)
                       ? "have the spreadsheet show the column as YYYY-MM-DD, and save it again"
                       : "write it as YYYY-MM-DD, or remove the row");
}

static seaheat_status read_value(const reading *self, const row *next, written_number *number,
                                 seaheat_error *error)
{
    const char *text = field_for(self, next, COLUMN_VALUE);
    *number = (written_number){.value = NAN};
    if (means_missing(text) || parse_number(text, number)) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(
        error, self->path, next->line,
        "\"%.60s\" under \"%s\" is no number; correct it, or write NA for a missing value", text,
        self->columns.name.text);
}

static bool is_comment(const reading *self, const row *next)
{
    return next->fields[0][0] == '#' && !is_date(date_text(self, next).text);
}

static seaheat_status visit_rows(reading *self, row_visitor visit, seaheat_error *error)
{
    sheet_restart(self->source, self->top.separator);
    for (;;) {
        row next;
        TRY(sheet_next(self->source, &next, error));
        if (next.count == 0) {
            return SEAHEAT_OK;
        }
        if (next.line >= self->top.first.line && !is_comment(self, &next)) {
            TRY(visit(self, &next, error));
        }
    }
}

/* ---- The first pass ------------------------------------------------------------------------ */

/* An unquoted decimal comma would otherwise pass as a whole number. */
static seaheat_status check_width(const reading *self, const row *next, seaheat_error *error)
{
    for (int i = next->count - 1; i > 0 && !*field_at(&self->top.names, i); i--) {
        const bool is_stray =
            i >= self->top.names.count ? *next->fields[i] : is_number(next->fields[i]);
        if (is_stray && i != self->columns.of[COLUMN_DATE]) {
            return FAIL_AT(error, self->path, next->line,
                           "\"%.60s\" is in a column that line %zu does not name; name it or, if "
                           "commas are decimal marks, part the columns by semicolons",
                           next->fields[i], self->top.names.line);
        }
    }
    return SEAHEAT_OK;
}

static bool same_entry(const char *left, const char *right)
{
    written_number a;
    written_number b;
    return parse_number(left, &a) && parse_number(right, &b)
               ? a.value == b.value
               : strcmp(left, short_print("%s", right).text) == 0;
}

static seaheat_status check_place(reading *self, const row *next, seaheat_error *error)
{
    for (column_role role = COLUMN_LATITUDE; role <= COLUMN_STATION; role++) {
        const char *text = field_for(self, next, role);
        witness *first = &self->places[role];
        if (means_missing(text)) {
            continue;
        }
        note(first, next, text);
        if (!same_entry(first->field.text, text)) {
            return FAIL_AT(error, self->path, next->line,
                           "\"%s\" is %.60s, but %s in line %zu; keep the rows of one place or, if "
                           "they are one series, remove that column",
                           field_for(self, &self->top.names, role), text, first->field.text,
                           first->line);
        }
    }
    return SEAHEAT_OK;
}

static void note_date(reading *self, const row *next, const written_date *written)
{
    const short_text when = date_text(self, next);
    if (written->has_short_year) {
        note(&self->short_year, next, when.text);
    } else if (written->order == SEAHEAT_DATE_ORDER_EVIDENT) {
        note(&self->open_order, next, when.text);
        note(&self->orders[order_shown(written)], next, when.text);
    } else if (written->order == SEAHEAT_DATE_ORDER_YMD) {
        self->has_30_february |= written->parts[1] == 2 && written->parts[2] == 30;
        self->has_31st |= written->parts[2] == 31;
    }
}

static seaheat_status survey_row(reading *self, const row *next, seaheat_error *error)
{
    written_date written;
    written_number number;
    TRY(read_date(self, next, &written, error));
    TRY(check_width(self, next, error));
    TRY(read_value(self, next, &number, error));
    TRY(check_place(self, next, error));
    note_date(self, next, &written);
    if (number.mark) {
        note(number.mark == '.' ? &self->decimal_point : &self->decimal_comma, next,
             field_for(self, next, COLUMN_VALUE));
        self->mark_is_decimal |= !number.may_be_grouped;
    }
    if (++self->rows > SEAHEAT_MAX_STEPS) {
        return FAIL_AT(error, self->path, next->line, "past the limit of %d rows",
                       SEAHEAT_MAX_STEPS);
    }
    return SEAHEAT_OK;
}

static seaheat_status settle_order(reading *self, seaheat_error *error)
{
    const witness *year = &self->short_year;
    const witness *dmy = &self->orders[SEAHEAT_DATE_ORDER_DMY];
    const witness *mdy = &self->orders[SEAHEAT_DATE_ORDER_MDY];
    if (self->order != SEAHEAT_DATE_ORDER_EVIDENT) {
        if (year->line) {
            tell(self->run, SEAHEAT_WARNING,
                 "%s: years of two digits, as in line %zu, are taken as 1969 to 2068", self->path,
                 year->line);
        }
        return SEAHEAT_OK;
    }
    if (year->line) {
        return FAIL_AT(error, self->path, year->line,
                       "\"%s\" has a year of two digits; write all four or, if the years lie in "
                       "1969 to 2068, pass --date-order dmy, mdy or ymd",
                       year->field.text);
    }
    if (dmy->line && mdy->line) {
        return FAIL_AT(
            error, self->path, dmy->line,
            "\"%s\" has the day first, but \"%s\" in line %zu the month; write all dates one way",
            dmy->field.text, mdy->field.text, mdy->line);
    }
    if (self->open_order.line && !dmy->line && !mdy->line) {
        return FAIL_AT(error, self->path, self->open_order.line,
                       "\"%s\" may have the day or the month first; pass --date-order dmy or mdy",
                       self->open_order.field.text);
    }
    self->order = dmy->line ? SEAHEAT_DATE_ORDER_DMY : SEAHEAT_DATE_ORDER_MDY;
    return SEAHEAT_OK;
}

static seaheat_status check_decimal_mark(const reading *self, seaheat_error *error)
{
    const witness *point = &self->decimal_point;
    const witness *comma = &self->decimal_comma;
    if (point->line && comma->line) {
        return FAIL_AT(
            error, self->path, point->line,
            "\"%s\" has a point, but \"%s\" in line %zu a comma; use one decimal mark, and "
            "none for thousands",
            point->field.text, comma->field.text, comma->line);
    }
    /* Spreadsheets part columns by semicolons where the comma is their decimal mark. */
    const witness *unusual = self->top.separator == ';' ? point : comma;
    if (unusual->line && !self->mark_is_decimal) {
        tell(self->run, SEAHEAT_WARNING,
             "%s: line %zu: \"%s\" is taken to have three decimals; if that mark parts thousands, "
             "remove it",
             self->path, unusual->line, unusual->field.text);
    }
    return SEAHEAT_OK;
}

static calendar_kind choose_calendar(const reading *self)
{
    if (!self->has_30_february || self->has_31st) {
        return CALENDAR_STANDARD;
    }
    tell(self->run, SEAHEAT_NOTE, "%s: has 30 February and no 31st, so its calendar is 360_day",
         self->path);
    return CALENDAR_360_DAY;
}

/* ---- The second pass ----------------------------------------------------------------------- */

static seaheat_status keep_row(reading *self, const row *next, seaheat_error *error)
{
    table_series *series = self->series;
    written_date written;
    written_number number;
    date when;
    TRY(read_date(self, next, &written, error));
    TRY(read_value(self, next, &number, error));
    if (!settle_date(&written, self->order, &when) || !date_exists(series->calendar, when)) {
        return FAIL_AT(error, self->path, next->line,
                       "there is no such day as \"%s\"; correct it%s", date_text(self, next).text,
                       written.order == SEAHEAT_DATE_ORDER_EVIDENT ? ", or check --date-order"
                                                                   : "");
    }
    if (series->count == self->rows) {
        return FAIL_AT(error, self->path, next->line, "the file grew while it was read");
    }
    series->instants[series->count] =
        day_from_date(series->calendar, when) * DAY_MILLISECONDS + written.milliseconds;
    series->values[series->count] = number.value;
    series->lines[series->count++] = next->line;
    return SEAHEAT_OK;
}

static double place_number(const reading *self, column_role role)
{
    written_number number;
    return parse_number(self->places[role].field.text, &number) ? number.value : NAN;
}

static seaheat_status start_series(const reading *self, arena *memory, seaheat_error *error)
{
    const char separator = self->top.separator;
    const char *units = self->columns.units;
    table_series *series = self->series;
    *series = (table_series){
        .name = arena_print(memory, "%s", self->columns.name.text),
        .units = units ? arena_print(memory, "%s", units) : NULL,
        .description = arena_print(memory, "CSV with %s, names in line %zu, values in column %d",
                                   separator == ','   ? "commas"
                                   : separator == ';' ? "semicolons"
                                                      : "tabs",
                                   self->top.names.line, self->columns.of[COLUMN_VALUE] + 1),
        .bytes = sheet_bytes_read(self->source),
        .latitude = place_number(self, COLUMN_LATITUDE),
        .longitude = place_number(self, COLUMN_LONGITUDE),
        .calendar = choose_calendar(self),
        .instants = arena_array(memory, self->rows, sizeof *series->instants),
        .values = arena_array(memory, self->rows, sizeof *series->values),
        .lines = arena_array(memory, self->rows, sizeof *series->lines),
    };
    const bool is_whole = series->name && (series->units || !units) && series->description &&
                          series->instants && series->values && series->lines;
    return is_whole ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status read_series(reading *self, const char *wanted, arena *scratch, arena *memory,
                                  seaheat_error *error)
{
    TRY(find_heading(self->source, scratch, &self->top, error));
    TRY(find_columns(self->path, &self->top, wanted, &self->columns, error));
    TRY(visit_rows(self, survey_row, error));
    TRY(settle_order(self, error));
    TRY(check_decimal_mark(self, error));
    TRY(start_series(self, memory, error));
    TRY(visit_rows(self, keep_row, error));
    if (self->series->count == 0) {
        return FAIL_AT(error, self->path, self->top.names.line, "only comments follow these names");
    }
    return SEAHEAT_OK;
}

seaheat_status table_read(const char *path, const seaheat_input_options *input,
                          const seaheat_run_options *run, arena *memory, table_series *series,
                          seaheat_error *error)
{
    reading self = {.path = path, .run = run, .order = input->date_order, .series = series};
    TRY(sheet_open(path, &self.source, error));
    arena scratch = {0};
    const seaheat_status status = read_series(&self, input->variable, &scratch, memory, error);
    arena_free(&scratch);
    sheet_close(self.source);
    return status;
}
