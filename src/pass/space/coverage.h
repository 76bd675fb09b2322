/* How much of each region is in an event on each day of the period. */
#ifndef SEAHEAT_PASS_SPACE_COVERAGE_H
#define SEAHEAT_PASS_SPACE_COVERAGE_H

#include <pthread.h>

#include "backend/cpu/isa.h"
#include "output/row_table.h"
#include "pass/space/sighting.h"

/* Starts as {0}. */
typedef struct {
    const detection *search;
    size_t regions;
    cover_sums *sums;       /* for each region, one for each day */
    pthread_mutex_t *locks; /* each over SIGHTED_DAYS of them, in all regions */
    arena memory;
} coverage;

size_t coverage_bytes(const detection *search);

seaheat_status coverage_open(coverage *self, const detection *search, seaheat_error *error);
void coverage_close(coverage *self);

/* A thread's room for the next. */
#define COVER_ROOM_BYTES (sizeof(cover_sums) * STRIP_CELLS * SIGHTED_DAYS)

/* On any thread. */
seaheat_status add_cover(const coverage *self, const instruction_set *isa, const sighting *seen,
                         cover_sums *room, seaheat_error *error);

/* Collective: gives the leader the sums of all ranks. */
seaheat_status gather_coverage(const coverage *self, const seaheat_run_options *run,
                               seaheat_error *error);

/* Those of describe_coverage. */
row_source coverage_rows(const coverage *self);

#endif
