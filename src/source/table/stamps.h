/* The columns that date a table's rows, however many they are. */
#ifndef SEAHEAT_SOURCE_TABLE_STAMPS_H
#define SEAHEAT_SOURCE_TABLE_STAMPS_H

#include "cf/time_units.h"
#include "source/table/dates.h"
#include "source/table/heading.h"

typedef struct {
    int of[COLUMN_SECOND + 1]; /* an index, or NO_COLUMN */
    int clock_digits;          /* 4 for a clock such as 930, 6 for 93000, or 0 */
    bool counts_time;          /* the dates are numbers, in these units */
    time_units units;
    double earliest; /* of those numbers that can be right */
} stamp_columns;

seaheat_status find_stamp_columns(const char *path, const heading *top, stamp_columns *found,
                                  seaheat_error *error);

bool is_stamp_column(const stamp_columns *columns, int column);

seaheat_status read_stamp(const char *path, const stamp_columns *columns, const row *next,
                          written_date *written, seaheat_error *error);

#endif
