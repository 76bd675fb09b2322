/* A caller's array as a source. One in host memory is read as any other. One on a device stays
 * there, so its passes gather whole bands of it with a checker of their own. */
#ifndef SEAHEAT_SOURCE_ARRAY_ARRAY_H
#define SEAHEAT_SOURCE_ARRAY_ARRAY_H

#include "seaheat_array.h"
#include "source/array/workspace.h"
#include "source/source.h"

typedef struct {
    int day;
    int32_t row;
} dated_row;

typedef struct {
    day_source base;
    seaheat_array array;
    dated_row *rows; /* in date order */
    source_facts facts;
    seaheat_input_options input;
    grid cells;
    const instruction_set *isa;
    device card;
    sample_encoding stored; /* that of the facts, unless gaps are filled: that takes doubles */
    bool has_limits;
    sample_limits limits;
    struct checking *checks; /* once prepared */
} array_source;

/* Checks and dates it. `run` must outlive the source. Close that in any case. */
seaheat_status array_open(const seaheat_array *array, const seaheat_run_options *run,
                          day_source **opened, seaheat_error *error);

/* If it is on a device: starts that, checks that the array and the curves that are not NULL lie
 * there, and waits for the caller's work. */
seaheat_status array_reach_device(day_source *source, const char *plugin_folder,
                                  const seaheat_curves *climatology, seaheat_error *error);

/* Once prepared: the row of the array that holds a chosen day, or -1. */
int32_t array_row(const array_source *self, int day);

/* For those cells, with missing values as filler. The rows and where they go are left open. */
gathering array_gathering(const array_source *self, size_t first_cell, size_t cells);

/* In reader.c. */
extern const source_calls array_calls;

#endif
