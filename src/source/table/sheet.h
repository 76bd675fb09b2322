/* A text file as rows of fields. */
#ifndef SEAHEAT_SOURCE_TABLE_SHEET_H
#define SEAHEAT_SOURCE_TABLE_SHEET_H

#include "base/arena.h"

/* `return FAIL_AT(error, path, line, format, ...)` fails with "PATH: line N: cause". */
#define FAIL_AT(error, path, line, ...)                                                            \
    (error_set(error, "%s: line %zu: ", path, (size_t)(line)), error_append(error, __VA_ARGS__),   \
     SEAHEAT_ERROR_INPUT)

enum {
    NO_COLUMN = -1,
    /* Two separators that are not libcsv's. */
    BY_SPACES = ' ', /* any run of them, but those inside quotes or a stamp */
    WHOLE_LINES = '\n'
};

typedef struct {
    const char *const *fields; /* unquoted and trimmed; they follow each other in memory */
    int count;
    size_t line; /* on which it starts, from 1 */
} row;

/* Empty for NO_COLUMN, and beyond the row's end. */
static inline const char *field_at(const row *fields, int column)
{
    return column >= 0 && column < fields->count ? fields->fields[column] : "";
}

typedef struct sheet sheet;

seaheat_status sheet_open(const char *path, sheet **opened, seaheat_error *error);
void sheet_close(sheet *self); /* takes NULL */

/* Goes to the first row. It must come before the first read. */
void sheet_restart(sheet *self, char separator);

/* The next row that has any text, or one of no fields at the end. It lasts until the next call. */
seaheat_status sheet_next(sheet *self, row *next, seaheat_error *error);

/* Those that are not empty, and so no fewer than the rows. Far quicker than reading those. */
size_t sheet_count_lines(sheet *self);

const char *sheet_path(const sheet *self);
uint64_t sheet_bytes_read(const sheet *self); /* since the restart */

#endif
