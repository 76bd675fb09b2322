/* A caller's array as a job sees it: checked, dated, and with the facts that an archive has. */
#ifndef SEAHEAT_SOURCE_ARRAY_ARRAY_H
#define SEAHEAT_SOURCE_ARRAY_ARRAY_H

#include "kernel/values/gathering.h"
#include "seaheat_array.h"
#include "source/source.h"

typedef struct {
    int day;
    int32_t row;
} dated_row;

/* It points into itself, so it must not move. */
typedef struct {
    day_source base;
    seaheat_array array;
    dated_row *rows; /* in date order */
    archive_facts facts;
    seaheat_input_options input;
    grid cells;
    sample_limits limits;
} array_source;

seaheat_status source_open(array_source *self, const seaheat_array *array,
                           const seaheat_run_options *run, arena *memory, seaheat_error *error);

/* The row of the array that holds a day, or -1. */
int32_t source_row(const array_source *self, int day);

/* For those cells, with missing values as filler. The rows and where they go are left open. */
gathering source_gathering(const array_source *self, size_t first_cell, size_t cells);

/* Fills in what both jobs report alike, and hands it over if `theirs` is not NULL. */
void source_report(const array_source *self, double start, seaheat_report *ours,
                   seaheat_report *theirs);

#endif
