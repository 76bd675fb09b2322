/* Runs of neighbours in a row of the grid, which are all that tracking needs of a day. */
#ifndef SEAHEAT_PASS_SPACE_RUNS_H
#define SEAHEAT_PASS_SPACE_RUNS_H

#include "pass/space/sighting.h"

/* Its cells are all in an event, or else have category 0. Only labels need the latter. */
typedef struct {
    wide_sum parts;   /* of the anomalies, each times its area */
    double strongest; /* negated for cold spells */
    int32_t day;      /* from the period's first */
    uint32_t row;
    uint32_t column;
    uint8_t length;
    uint8_t category; /* the highest */
    uint16_t unused;
} cell_run;

/* Starts as {0}. Free its items. */
typedef struct {
    cell_run *items;
    size_t count;
    size_t capacity;
} run_list;

seaheat_status reserve_runs(run_list *self, size_t more, seaheat_error *error);

/* Adds at most one for each cell and day. */
seaheat_status add_runs(run_list *self, const detection *search, const sighting *seen,
                        bool takes_calm_cells, seaheat_error *error);

enum {
    MOST_LOADED_DAYS = 64 /* at once */
};

/* Where tracking gets them from. */
typedef struct {
    /* On any of the run's threads: adds those of the days, in any order. */
    seaheat_status (*load)(const void *context, day_span days, run_list *runs,
                           seaheat_error *error);
    const void *context;
    size_t usual_runs;    /* of a busy day */
    size_t loading_bytes; /* that a thread takes meanwhile */
} run_source;

#endif
