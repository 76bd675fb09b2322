/* What the columns of a table stand for, by their names. */
#ifndef SEAHEAT_ARCHIVE_TABLE_COLUMNS_H
#define SEAHEAT_ARCHIVE_TABLE_COLUMNS_H

#include "archive/table/heading.h"
#include "base/text.h"

typedef enum {
    COLUMN_DATE, /* or else the next three */
    COLUMN_YEAR,
    COLUMN_MONTH,
    COLUMN_DAY,
    COLUMN_CLOCK, /* or else the next two */
    COLUMN_HOUR,
    COLUMN_MINUTE,
    COLUMN_LATITUDE, /* these four give the place */
    COLUMN_LONGITUDE,
    COLUMN_DEPTH,
    COLUMN_STATION,
    COLUMN_VALUE,
    COLUMN_ROLE_COUNT
} column_role;

typedef struct {
    int of[COLUMN_ROLE_COUNT]; /* an index, or NO_COLUMN */
    short_text name;           /* of the values */
    const char *units;         /* NULL where none are given */
} column_roles;

bool names_a_date(const char *title);

/* Whether it has a year, a month and a day. */
bool names_date_parts(const row *names);

/* `wanted` names the column of values, or is NULL for the temperature. */
seaheat_status find_columns(const char *path, const heading *top, const char *wanted,
                            column_roles *roles, seaheat_error *error);

#endif
