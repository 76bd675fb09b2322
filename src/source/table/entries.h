/* The rows of all of a series' files, on their way from text to time steps. */
#ifndef SEAHEAT_SOURCE_TABLE_ENTRIES_H
#define SEAHEAT_SOURCE_TABLE_ENTRIES_H

#include "source/table/dates.h"
#include "source/table/heading.h"
#include "source/table/table.h"

/* A field that shows something. Its line is 0 until there is one. */
typedef struct {
    const char *path;
    size_t line;
    short_text field;
} witness;

/* In places.c, as are the next three. Does nothing if there is one already. */
void note_witness(witness *first, const char *path, const row *where, const char *text);

/* Starts as {0}. */
typedef struct {
    witness firsts[COLUMN_UNITS + 1];
    witness other_depth;
    bool depth_is_measured;
} places;

seaheat_status check_place(places *self, const char *path, const heading *top, const row *next,
                           seaheat_error *error);

/* After the last row. */
seaheat_status check_depth(const places *self, seaheat_error *error);

/* The first, or NaN. */
double place_number(const places *self, column_role role);

typedef struct {
    written_date when;
    double value; /* NaN where missing */
    uint32_t line;
    uint32_t file;
    int day; /* once dated */
    bool is_flagged;
} entry;

typedef struct {
    const char *const *paths;
    table_series *series; /* one for each path */
    size_t file_count;
    const seaheat_input_options *input;
    const seaheat_run_options *run;
    arena *memory; /* of the series */
    arena scratch;

    entry *entries; /* at first, file after file as written */
    size_t count;
    size_t capacity;
    places place;
    calendar_kind calendar;
} entry_list;

/* In rows.c: adds a file's entries, and describes its series. */
seaheat_status read_entries(entry_list *list, size_t file, seaheat_error *error);

/* In dating.c: puts the parts of every date in the order of year, month and day. */
seaheat_status settle_dates(entry_list *list, seaheat_error *error);

/* In dating.c: numbers the days on that calendar. */
seaheat_status number_days(entry_list *list, calendar_kind calendar, seaheat_error *error);

/* In dating.c: the standard one, unless the dates show another. */
calendar_kind choose_calendar(const entry_list *list);

/* In joining.c: settles the units, and puts the entries in order of time, without those
 * that say nothing new. */
seaheat_status join_entries(entry_list *list, seaheat_error *error);

#endif
