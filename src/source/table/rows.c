/* One file's rows as entries. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/words.h"
#include "source/table/columns.h"
#include "source/table/entries.h"
#include "source/table/flags.h"
#include "source/table/numbers.h"

typedef struct {
    entry_list *list;
    uint32_t file;
    const char *path;
    heading top;
    stamp_columns stamps;
    value_column values;
    flag_columns flags;

    witness footer; /* a row of words, which no data may follow */
    witness decimal_point;
    witness decimal_comma;
    bool mark_is_decimal; /* some number could not be grouped by thousands */
    bool has_bare_number; /* without a mark, as those below a thousand would be */
} reading;

/* Nothing shows which field is the blank one, unless all but the stamp are. */
static seaheat_status check_spaced_width(const reading *self, const row *next, seaheat_error *error)
{
    const row *names = &self->top.names;
    bool is_bare_stamp = next->count <= self->values.index;
    for (int i = 0; i < next->count; i++) {
        is_bare_stamp = is_bare_stamp && is_stamp_column(&self->stamps, i);
    }
    /* NDBC added this column in the course of 2000. */
    const bool lacks_tide =
        next->count == names->count - 1 && strcasecmp(names->fields[next->count], "TIDE") == 0;
    if (next->count == names->count || is_bare_stamp || lacks_tide) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(error, self->path, next->line,
                   "spaces part %d fields here, but %d names in line %zu; write NA for a blank "
                   "field and _ for a space in a name, or part the columns by commas",
                   next->count, names->count, names->line);
}

/* An unquoted decimal comma would otherwise pass as a whole number. */
static seaheat_status check_width(const reading *self, const row *next, seaheat_error *error)
{
    if (self->top.separator == BY_SPACES) {
        return check_spaced_width(self, next, error);
    }
    for (int i = next->count - 1; i > 0 && !*field_at(&self->top.names, i); i--) {
        const bool is_stray =
            i >= self->top.names.count ? *next->fields[i] : is_number(next->fields[i]);
        if (is_stray && !is_stamp_column(&self->stamps, i)) {
            return FAIL_AT(error, self->path, next->line,
                           "\"%.60s\" is in a column that line %zu does not name; name it or, if "
                           "commas are decimal marks, part the columns by semicolons",
                           next->fields[i], self->top.names.line);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status read_value(reading *self, const row *next, double *value,
                                 seaheat_error *error)
{
    const char *text = field_at(next, self->values.index);
    written_number number;
    *value = NAN;
    if (means_missing(text)) {
        return SEAHEAT_OK;
    }
    if (!parse_number(text, &number)) {
        return FAIL_AT(
            error, self->path, next->line,
            "\"%.60s\" under \"%s\" is no number; correct it, or write NA for a missing value",
            text, self->values.name.text);
    }
    if (number.scale != SCALE_NONE && number.scale != scale_of(self->values.units.text)) {
        return FAIL_AT(error, self->path, next->line,
                       "\"%.60s\" has other units than the rest of \"%s\"; use the same for all",
                       text, self->values.name.text);
    }
    if (number.mark) {
        note_witness(number.mark == '.' ? &self->decimal_point : &self->decimal_comma, self->path,
                     next, text);
        self->mark_is_decimal |= !number.may_be_grouped;
    } else {
        self->has_bare_number |= number.value == 0 || !is_usual_marker(number.value);
    }
    *value = number.value == SEA_BIRD_MARKER ? NAN : number.value;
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
    /* Spreadsheets part columns by semicolons where the comma is their decimal mark. And no
     * temperature is in the thousands throughout. */
    const witness *marked = point->line ? point : comma;
    const bool is_usual = (self->top.separator == ';') == (marked == comma);
    if (!marked->line || self->mark_is_decimal || (is_usual && marked == point) ||
        (!self->has_bare_number && (is_usual || self->values.is_temperature))) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(error, self->path, marked->line,
                   "\"%s\" may have three decimals, or a mark between thousands; remove such "
                   "marks, or show a fourth decimal",
                   marked->field.text);
}

/* Such as a credit, but not a row with the wrong separator, nor the end of a broken download. */
static bool may_be_footer(const row *next)
{
    const char *first = next->fields[0];
    return is_wordy(next) && !isdigit((unsigned char)*first) && stamp_length(first) == 0 &&
           !has_word(first, "error");
}

static seaheat_status add_row(reading *self, const row *next, seaheat_error *error)
{
    entry_list *list = self->list;
    entry read = {.line = (uint32_t)next->line, .file = self->file};
    const seaheat_status dated = read_stamp(self->path, &self->stamps, next, &read.when, error);
    if (dated != SEAHEAT_OK && (is_comment(next) || repeats_heading(&self->top, next))) {
        return SEAHEAT_OK;
    }
    if (dated != SEAHEAT_OK) {
        note_witness(&self->footer, self->path, next, next->fields[0]);
        return may_be_footer(next) ? SEAHEAT_OK : dated;
    }
    if (self->footer.line) {
        return FAIL_AT(error, self->path, self->footer.line,
                       "\"%.60s\" is no date, yet data follow; remove the row or, if other columns "
                       "start here, give them a file of their own",
                       self->footer.field.text);
    }
    TRY(check_width(self, next, error));
    TRY(read_value(self, next, &read.value, error));
    read.is_flagged = !isnan(read.value) && is_flagged(&self->flags, next);
    /* A logger on deck is at another depth, and its values there have been failed or removed. */
    if (!isnan(read.value) && !read.is_flagged) {
        TRY(check_place(&list->place, self->path, &self->top, next, error));
    }
    if (list->count == SEAHEAT_MAX_STEPS) {
        return FAIL_AT(error, self->path, next->line, "past the limit of %d rows",
                       SEAHEAT_MAX_STEPS);
    }
    if (list->count == list->capacity) {
        return FAIL_AT(error, self->path, next->line, "the file grew while it was read");
    }
    list->entries[list->count++] = read;
    return SEAHEAT_OK;
}

static seaheat_status add_rows(reading *self, sheet *source, seaheat_error *error)
{
    const size_t before = self->list->count;
    sheet_restart(source, self->top.separator);
    for (;;) {
        row next;
        TRY(sheet_next(source, &next, error));
        if (next.count == 0) {
            break;
        }
        /* Among spaces, a remark would also fail for its width. */
        const bool is_remark = self->top.separator == BY_SPACES && is_comment(&next);
        if (next.line >= self->top.samples->line && !is_remark) {
            TRY(add_row(self, &next, error));
        }
    }
    if (self->list->count == before) {
        return FAIL_AT(error, self->path, self->top.names.line, "only comments follow these names");
    }
    return SEAHEAT_OK;
}

static seaheat_status describe_series(const reading *self, table_series *series,
                                      seaheat_error *error)
{
    const char separator = self->top.separator;
    const char *units = self->values.units.text;
    arena *memory = self->list->memory;
    series->name = arena_print(memory, "%s", self->values.name.text);
    series->units = *units ? arena_print(memory, "%s", units) : NULL;
    series->quantity = self->values.quantity;
    series->description = arena_print(memory, "CSV with %s, names in line %zu, values in column %d",
                                      separator == ','    ? "commas"
                                      : separator == ';'  ? "semicolons"
                                      : separator == '\t' ? "tabs"
                                      : separator == '|'  ? "bars"
                                                          : "spaces",
                                      self->top.names.line, self->values.index + 1);
    const bool is_whole = series->name && (series->units || !*units) && series->description;
    return is_whole ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status read_sheet(sheet *source, void *context, seaheat_error *error)
{
    reading *self = context;
    entry_list *list = self->list;
    const heading *top = &self->top;
    quality_level least;
    TRY(least_quality(list->input->quality, &least, error));
    TRY(find_heading(source, &source->scratch, &self->top, error));
    TRY(find_stamp_columns(self->path, top, &self->stamps, error));
    TRY(find_value_column(self->path, top, &self->stamps, list->input, &self->values, error));
    find_flag_columns(&top->names, self->values.index, least, &self->flags);

    TRY(add_rows(self, source, error));
    TRY(check_decimal_mark(self, error));
    TRY(check_flags(self->path, &top->names, &self->flags, error));
    list->series[0].bytes += (uint64_t)ftello(source->source.stream);
    return describe_series(self, &list->series[self->file], error);
}

seaheat_status read_entries(entry_list *list, size_t file, seaheat_error *error)
{
    reading self = {.list = list, .file = (uint32_t)file, .path = list->paths[file]};
    return with_sheet(self.path, read_sheet, &self, error);
}
