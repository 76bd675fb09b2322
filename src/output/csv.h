/* Writing CSV. Rows are gathered in memory, on any thread, and then appended to a file. */
#ifndef SEAHEAT_OUTPUT_CSV_H
#define SEAHEAT_OUTPUT_CSV_H

#include "base/calendar.h"

/* Whether an output's name ends in .csv, in any case. Takes NULL. */
bool is_csv_path(const char *path);

/* Starts as {0}, and serves one thread. Running out of memory shows when the rows are written. */
typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
    bool is_row_begun;
    bool is_out_of_memory;
} csv_rows;

/* Each adds a field to the current row. */

/* Quoted where needed. What a spreadsheet would run as a formula gets a leading apostrophe. */
void csv_add_text(csv_rows *rows, const char *text);
/* Nine significant digits and a decimal point, in any locale; empty unless finite. */
void csv_add_number(csv_rows *rows, double value);
void csv_add_integer(csv_rows *rows, int64_t value);
void csv_add_day(csv_rows *rows, calendar_kind calendar, int day);

void csv_end_row(csv_rows *rows);
void csv_rows_free(csv_rows *rows);

#endif
