/* The values that a job left out though the input does not declare them missing. */
#ifndef SEAHEAT_BASE_DROPPED_H
#define SEAHEAT_BASE_DROPPED_H

#include "seaheat.h"

/* The lowest distinct markers, in ascending order, and so the same in whatever order they came. */
typedef struct {
    double values[SEAHEAT_MAX_MARKERS];
    size_t count;
} marker_list;

void note_marker(marker_list *markers, double value);

typedef struct {
    marker_list markers;
    uint64_t marker_values;
    uint64_t flagged_values;
    uint64_t zero_land_cells;
} dropped_values;

void report_dropped(const dropped_values *dropped, seaheat_report *report);

/* Warns of the markers in `variable`, if there were any. */
void warn_of_markers(const seaheat_run_options *run, const char *variable,
                     const dropped_values *dropped);

/* An impossible value that is no usual marker. */
typedef struct {
    double value;
    const char *variable;
    const char *units; /* may be NULL */
    bool is_water;
    const char *place; /* such as "on 2001-02-03 in cell 7" */
} impossible_value;

/* Fails, and adds the cause and its remedies to what `error` has so far. */
seaheat_status refuse_impossible(const impossible_value *found, seaheat_error *error);

#endif
