#include "source/table/table.h"

#include <math.h>
#include <string.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "cf/time_units.h"
#include "source/table/entries.h"

enum {
    /* At the peak, while the record's steps are sorted: 24 each for the series, the steps and the
     * sorting, and 16 for the days. */
    ROW_BYTES = 88,
    MOST_DAYS = 10000 * 366
};

static seaheat_status make_room(entry_list *list, seaheat_error *error)
{
    size_t lines = 0;
    for (size_t i = 0; i < list->file_count; i++) {
        TRY(with_sheet(list->paths[i], count_lines, &lines, error));
        if (lines > SEAHEAT_MAX_STEPS + (i + 1) * HEAD_ROWS) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: takes the series past the limit of %d rows; average them by the hour",
                        list->paths[i], SEAHEAT_MAX_STEPS);
        }
    }
    const uint64_t needed = memory_in_use(list->run) + lines * ROW_BYTES;
    if (list->run->memory_bytes > 0 && needed > list->run->memory_bytes) {
        const size_t days = size_min(list->input->daily_mean ? lines / 8 : lines, MOST_DAYS);
        return refuse_memory_limit(list->run, needed + series_job_bytes(days), error);
    }
    list->capacity = lines;
    return ALLOCATE(&list->scratch, list->entries, lines, error);
}

static seaheat_status read_files(entry_list *list, seaheat_error *error)
{
    memset(list->series, 0, list->file_count * sizeof *list->series);
    TRY(make_room(list, error));
    for (size_t i = 0; i < list->file_count; i++) {
        TRY(read_entries(list, i, error));
    }
    TRY(check_depth(&list->place, error));
    return settle_dates(list, error);
}

static seaheat_status deal_to_parts(const entry_list *list, seaheat_error *error)
{
    table_series *parts = list->series;
    const entry *const end = list->entries + list->count;
    for (const entry *next = list->entries; next < end; next++) {
        parts[next->file].count++;
    }
    for (table_series *part = parts; part < parts + list->file_count; part++) {
        TRY(ALLOCATE(list->memory, part->instants, part->count, error));
        TRY(ALLOCATE(list->memory, part->values, part->count, error));
        TRY(ALLOCATE(list->memory, part->lines, part->count, error));
        part->count = 0;
    }
    for (const entry *next = list->entries; next < end; next++) {
        table_series *part = &parts[next->file];
        part->instants[part->count] = next->day * DAY_MILLISECONDS + next->when.milliseconds;
        part->values[part->count] = next->is_flagged ? NAN : next->value;
        part->lines[part->count++] = next->line;
        part->flagged_values += next->is_flagged;
    }
    parts->latitude = place_number(&list->place, COLUMN_LATITUDE);
    parts->longitude = place_number(&list->place, COLUMN_LONGITUDE);
    parts->calendar = list->calendar;
    return SEAHEAT_OK;
}

static seaheat_status read_series(entry_list *list, seaheat_error *error)
{
    TRY(read_files(list, error));
    TRY(number_days(list, choose_calendar(list), error));
    TRY(join_entries(list, error));
    return deal_to_parts(list, error);
}

seaheat_status table_read(const char *const *paths, size_t count,
                          const seaheat_input_options *input, const seaheat_run_options *run,
                          arena *memory, table_series *parts, seaheat_error *error)
{
    entry_list list = {.paths = paths,
                       .series = parts,
                       .file_count = count,
                       .input = input,
                       .run = run,
                       .memory = memory};
    const seaheat_status status = read_series(&list, error);
    arena_free(&list.scratch);
    return status;
}

/* ---- A row for every day ------------------------------------------------------------------- */

static seaheat_status number_every_day(entry_list *list, calendar_kind calendar,
                                       seaheat_error *error)
{
    TRY(number_days(list, calendar, error));
    for (const entry *next = list->entries + 1; next < list->entries + list->count; next++) {
        if (next->day != next[-1].day + 1) {
            return FAIL_AT(error, list->paths[0], next->line, "is not the day after line %u",
                           next[-1].line);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status read_days(entry_list *list, seaheat_error *error)
{
    const seaheat_status status = read_files(list, error);
    /* The message for a heading advises on a job's input. */
    if (status == SEAHEAT_ERROR_INPUT && list->count == 0) {
        return FAIL(error, status, "%s: has no column \"%s\" of dated values", list->paths[0],
                    list->input->variable);
    }
    TRY(status);
    for (calendar_kind next = CALENDAR_STANDARD; next <= CALENDAR_360_DAY; next++) {
        if (number_every_day(list, next, NULL) == SEAHEAT_OK) {
            return deal_to_parts(list, error);
        }
    }
    return number_every_day(list, choose_calendar(list), error);
}

seaheat_status table_read_days(const char *path, const char *column, arena *memory,
                               table_series *series, seaheat_error *error)
{
    entry_list list = {.paths = &path,
                       .series = series,
                       .file_count = 1,
                       .input = &(seaheat_input_options){.variable = column},
                       .run = &(seaheat_run_options){0},
                       .memory = memory};
    const seaheat_status status = read_days(&list, error);
    arena_free(&list.scratch);
    return status;
}

/* ---- Knowing one --------------------------------------------------------------------------- */

static bool is_result(sheet *source)
{
    static const char *const parts[] = {"date,value,mean,threshold,", "slot,month,day,mean,",
                                        ",intensity_max", "count_trend,"};
    row first;
    sheet_restart(source, WHOLE_LINES);
    const bool has_line = sheet_next(source, &first, NULL) == SEAHEAT_OK && first.count > 0;
    for (size_t i = 0; has_line && i < COUNT_OF(parts); i++) {
        if (strstr(first.fields[0], parts[i])) {
            return true;
        }
    }
    return false;
}

static seaheat_status find_kind(sheet *source, void *kind, seaheat_error *error)
{
    heading top;
    find_heading(source, &source->scratch, &top, error);
    *(text_kind *)kind = is_result(source) ? TEXT_WITH_RESULT
                         : top.is_table    ? TEXT_WITH_TABLE
                                           : TEXT_WITHOUT_TABLE;
    return SEAHEAT_OK;
}

text_kind kind_of_text(const char *path)
{
    text_kind kind = TEXT_WITHOUT_TABLE;
    with_sheet(path, find_kind, &kind, NULL);
    return kind;
}

bool is_utf16(const char *path)
{
    letters source;
    if (letters_open(&source, path, NULL) != SEAHEAT_OK) {
        return false;
    }
    letters_close(&source);
    return source.is_utf16;
}
