/* Seeded jobs with their samples, and running them through an engine as a pipeline does. */
#ifndef SEAHEAT_TESTS_BACKEND_TRIAL_H
#define SEAHEAT_TESTS_BACKEND_TRIAL_H

#include "backend/engine.h"
#include "base/arena.h"

typedef struct {
    uint64_t seed;
    reduction job;
    size_t cells;
    int pools;
    size_t band_cells; /* a multiple of CELL_ALIGNMENT */
    int batch_pools;   /* bands come back until they have given all pools */
    int first_column;
    int spare_columns; /* by which the ring is longer than a slab */
    bool is_in_strips; /* each slab is copied out of the ring */
    size_t stride;
    void *samples;        /* [column][year][stride], from trial_fill */
    size_t claimed_cells; /* by which "auto" chooses, if they are more */
} trial;

typedef struct {
    curves result; /* pool i is in row pools - 1 - i */
    engine_totals totals;
} trial_outcome;

/* Random in all but its samples, which it lacks. */
trial trial_draw(uint64_t seed);

/* 30 years of float64 and the 90th percentile of 11 days, in one slab. */
trial trial_usual(size_t cells, int pools);

/* Gives every cell one of several hazards: land, ties, gaps, infinities, zeros and extremes. */
void trial_fill(trial *self, arena *memory);

void trial_set(const trial *self, int column, int year, size_t cell, double stored);

/* On run->threads threads, among which the bands rotate. */
seaheat_status trial_run(const trial *self, const char *plugin_folder,
                         const seaheat_run_options *run, arena *memory, trial_outcome *outcome,
                         seaheat_error *error);

/* Fails the test unless `run` gives the reference's bits. */
engine_totals assert_matches_reference(const trial *self, const char *plugin_folder,
                                       const seaheat_run_options *run);

#endif
