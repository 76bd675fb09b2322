/* A catalog's time steps in order, by day. */
#ifndef SEAHEAT_ARCHIVE_TIMELINE_H
#define SEAHEAT_ARCHIVE_TIMELINE_H

#include "archive/catalog.h"

typedef struct {
    int64_t instant;
    source_file *file; /* usable or unopened */
    size_t index;      /* in that file */
} time_step;

typedef struct {
    int day;
    int step_count;
    const time_step *steps;
} record_day;

typedef struct {
    calendar_kind calendar;
    record_day *days;
    size_t day_count; /* at least 1 */
    size_t step_count;
    int steps_per_day; /* the most on any day */
    int usual_steps;   /* the most that a quarter of the opened days reach */
} timeline;

/* Fails if no file is usable. */
seaheat_status timeline_build(const catalog *files, arena *memory, timeline *result,
                              seaheat_error *error);

/* The first of the record's days from `day` on, or NULL. */
const record_day *day_from(const timeline *record, int day);

/* The step that repeats the one before it on that day, or NULL. */
const time_step *repeated_step(const timeline *record, const record_day *day);

/* Adds the day to a list of single days and FIRST:LAST ranges. Days come in order. */
typedef struct {
    day_range *ranges;
    size_t range_count;
    size_t day_count;
} day_list;

seaheat_status add_days(day_list *list, int first, int last, arena *memory, seaheat_error *error);
short_text range_text(calendar_kind calendar, day_range range);

#endif
