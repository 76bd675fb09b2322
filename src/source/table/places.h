/* Holding the rows of all files to one place, one quantity and one unit. */
#ifndef SEAHEAT_SOURCE_TABLE_PLACES_H
#define SEAHEAT_SOURCE_TABLE_PLACES_H

#include "source/table/heading.h"

/* A field that shows something. Its line is 0 until there is one. */
typedef struct {
    const char *path;
    size_t line;
    short_text field;
} witness;

/* Does nothing if there is one already. */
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

#endif
