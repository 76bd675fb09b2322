/* The columns that judge the quality of a table's values. */
#ifndef SEAHEAT_SOURCE_TABLE_FLAGS_H
#define SEAHEAT_SOURCE_TABLE_FLAGS_H

#include "base/text.h"
#include "cf/quality.h"
#include "source/table/sheet.h"

enum {
    MAX_FLAG_COLUMNS = 16
};

/* Tables do not say what their flags mean, so it must show in the name or in the flags. */
typedef struct {
    int index;
    bool has_levels; /* GHRSST's */
    bool is_status;  /* which need not be about quality, so only words such as "bad" count */
    size_t passed;
    size_t failed;
    size_t foreign; /* neither QARTOD's, nor a word for a quality */
    short_text first;
    short_text other; /* the first that differs from that */
    size_t other_line;
} flag_column;

typedef struct {
    flag_column columns[MAX_FLAG_COLUMNS];
    int count;
    quality_level least;
} flag_columns;

bool names_a_flag(const char *title);

/* Whether a column holds the flags of another. */
bool is_flag_of(const row *names, int flags, int values);

/* Finds none where any quality will do. */
void find_flag_columns(const row *names, int values, quality_level least, flag_columns *found);

/* Whether its flags fail the value of a row that has one. */
bool is_flagged(flag_columns *self, const row *next);

/* After the last row: fails if the meaning of some flags stayed unclear. */
seaheat_status check_flags(const char *path, const row *names, const flag_columns *self,
                           seaheat_error *error);

#endif
