/* Finding the separator and the names of the columns, below whatever titles a file starts with. */
#ifndef SEAHEAT_SOURCE_TABLE_HEADING_H
#define SEAHEAT_SOURCE_TABLE_HEADING_H

#include "source/table/titles.h"

enum {
    HEAD_ROWS = 300 /* among which the names must be */
};

typedef struct {
    char separator;
    row groups; /* above the names, as "Air" and "Water" may be; or of no fields */
    row names;
    int named[COLUMN_ROLE_COUNT]; /* the first column with such a name, or NO_COLUMN */
    row units;                    /* has no fields where the file has no such row */
    temperature_scale scale; /* named in a row of units that does not line up with the columns */
    const row *samples;      /* the first rows of the data; at least one */
    int sample_count;
    bool starts_at_earliest; /* its format says so */
    bool is_table;           /* set even on failure, if it has rows of dated values */
} heading;

seaheat_status find_heading(sheet *source, arena *memory, heading *found, seaheat_error *error);

/* In loggers.c, as is the next. Sea-Bird's .cnv: "# name 1 = t090C: Temperature [ITS-90, deg C]".
 * Sets the names and the units, if it is such a file. Its heading ends in the line of the names. */
seaheat_status read_sea_bird_names(sheet *source, arena *memory, heading *found,
                                   seaheat_error *error);

/* Star-Oddi's .dat, parted by tabs: "#9", "Channel 1:", "Temperature(°C)". Fills the heading from a
 * file's first rows, if it is such a file. */
seaheat_status read_star_oddi_names(const row *rows, int count, arena *memory, heading *found,
                                    seaheat_error *error);

/* In spaced_names.c: where spaces part the columns, they may also part the words of a name. Makes
 * the names and the units as many as the data's columns, where their spelling shows how. */
seaheat_status fit_spaced_names(heading *top, int columns, arena *memory, seaheat_error *error);

/* The column's first field that is not missing, or "". */
const char *sample_of(const heading *top, int column);

/* Of the numbers among its samples, or NaN. */
double highest_sample(const heading *top, int column);

bool is_comment(const row *fields);

/* Whether it is a comment, or has neither a date nor a value. */
bool is_wordy(const row *fields);

/* Whether it is the row of names or of units again, as where files were put end to end. */
bool repeats_heading(const heading *top, const row *fields);

#endif
