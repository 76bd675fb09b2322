/* The headings of loggers that name each column in a line of its own. */
#include "base/numbers.h"
#include "cf/time_text.h"
#include "source/table/dates.h"
#include "source/table/heading.h"

enum {
    MAX_COLUMNS = 256
};

typedef struct {
    const char *names[MAX_COLUMNS];
    const char *units[MAX_COLUMNS];
    short_text codes[MAX_COLUMNS];
    int count;
    written_date start; /* month first; all 0 where it is not given */
} description;

static seaheat_status note_line(description *found, const char *line, arena *memory,
                                seaheat_error *error)
{
    int index;
    if (take(&line, "# start_time = ")) {
        const short_text start = short_print("%.*s", (int)stamp_length(line), line);
        if (!parse_date(start.text, &found->start) || found->start.month_name != 1) {
            found->start = (written_date){0};
        }
    } else if (take(&line, "# name ") && take_number(&line, 3, &index) && index == found->count &&
               index < MAX_COLUMNS && take(&line, " = ")) {
        const size_t length = strcspn(line, ":");
        found->codes[index] = short_print("%.*s", (int)length, line);
        const char *title = line + length + strspn(line + length, ": ");
        const bool has_title = isalpha((unsigned char)*title);
        found->names[index] =
            arena_print(memory, "%s", has_title ? title : found->codes[index].text);
        found->units[found->count++] = "";
        return found->names[index] ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    }
    return SEAHEAT_OK;
}

/* Gives the time units of CF to the column that dates the rows best. */
static seaheat_status date_rows(description *found, arena *memory, seaheat_error *error)
{
    const int16_t *start = found->start.parts;
    const int second = found->start.milliseconds / 1000;
    const short_text days = short_print("days since %d-12-31", start[2] - 1);
    const short_text elapsed = short_print("seconds since %d-%d-%d %d:%d:%d", start[2], start[0],
                                           start[1], second / 3600, second / 60 % 60, second % 60);
    const char *const clocks[][2] = {
        {"timeK", "seconds since 2000-01-01"},     {"timeY", "seconds since 1970-01-01"},
        {"timeJV2", start[2] ? days.text : NULL},  {"timeJ", start[2] ? days.text : NULL},
        {"timeS", start[2] ? elapsed.text : NULL},
    };
    for (size_t clock = 0; clock < COUNT_OF(clocks); clock++) {
        for (int i = 0; i < found->count && clocks[clock][1]; i++) {
            if (strcmp(found->codes[i].text, clocks[clock][0]) == 0) {
                found->units[i] = arena_print(memory, "%s", clocks[clock][1]);
                return found->units[i] ? SEAHEAT_OK : OUT_OF_MEMORY(error);
            }
        }
    }
    return SEAHEAT_OK;
}

seaheat_status read_sea_bird_names(sheet *source, arena *memory, heading *found,
                                   seaheat_error *error)
{
    description *file;
    TRY(ALLOCATE(memory, file, 1, error));
    sheet_restart(source, WHOLE_LINES);
    row next;
    while (sheet_next(source, &next, NULL) == SEAHEAT_OK && next.count > 0 && is_comment(&next)) {
        if (strcmp(next.fields[0], "*END*") == 0 && file->count > 0) {
            found->names = (row){file->names, file->count, next.line};
            found->units = (row){file->units, file->count, next.line};
            found->starts_at_earliest = true;
            return date_rows(file, memory, error);
        }
        TRY(note_line(file, next.fields[0], memory, error));
    }
    return SEAHEAT_OK;
}

static bool names_a_channel(const row *comment)
{
    return strncmp(field_at(comment, 1), "Channel ", strlen("Channel ")) == 0;
}

seaheat_status read_star_oddi_names(const row *rows, int count, arena *memory, heading *found,
                                    seaheat_error *error)
{
    const row *data = rows;
    int channels = 0;
    for (; data < rows + count && is_comment(data); data++) {
        channels += names_a_channel(data);
    }
    if (channels == 0 || data == rows + count || !is_date(field_at(data, 1))) {
        return SEAHEAT_OK;
    }
    const char **names;
    TRY(ALLOCATE(memory, names, (size_t)channels + 3, error));
    int named = 0;
    names[named++] = "Record";
    names[named++] = "Date";
    if (strchr(field_at(data, 2), ':')) {
        names[named++] = "Time";
    }
    for (const row *comment = rows; comment < data; comment++) {
        if (names_a_channel(comment)) {
            names[named++] = field_at(comment, 2);
            found->names = (row){names, named, comment->line};
        }
    }
    found->separator = '\t';
    found->samples = data;
    found->sample_count = (int)(rows + count - data);
    found->is_table = true;
    return SEAHEAT_OK;
}
