/* A catalog's time steps in order, by day. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_TIMELINE_H
#define SEAHEAT_SOURCE_ARCHIVE_TIMELINE_H

#include "source/archive/catalog.h"

enum {
    COMPARED_DAYS = 7 /* on each side of a day, for its usual number of steps */
};

typedef struct {
    int64_t instant;
    source_file *file; /* usable or unopened */
    size_t index;      /* in that file */
} time_step;

/* As the user finds a step: by its line in a CSV, and otherwise by its index. */
static inline size_t step_number(const time_step *step)
{
    return step->file->table ? step->file->table->lines[step->index] : step->index;
}

typedef struct {
    int day;
    int step_count;
    int least_steps; /* with a value, for a cell to have a mean: three quarters of the usual number
                      */
    const time_step *steps;
} record_day;

typedef struct {
    calendar_kind calendar;
    record_day *days;
    size_t day_count; /* at least 1 */
    size_t step_count;
    int steps_per_day; /* the most on any day */
    bool is_averaged;  /* by --daily-mean */
    int usual_steps;   /* the most that a quarter of the opened days reach */
} timeline;

/* Fails if no file is usable. */
seaheat_status timeline_build(const catalog *files, arena *memory, timeline *result,
                              seaheat_error *error);

/* The first of the record's days from `day` on, or NULL. */
const record_day *day_from(const timeline *record, int day);

/* NULL for a day that is absent, or has too few steps. */
const record_day *usable_day(const timeline *record, int day);

/* The step that repeats the one before it on that day, or NULL. */
const time_step *repeated_step(const timeline *record, const record_day *day);

#endif
