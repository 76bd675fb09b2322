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

/* Neighbouring pieces of a strip that count in the same regions. */
typedef struct {
    size_t layer;
    uint32_t zone;
    const even_cells *pieces;
    size_t piece_count;
} strip_zone;

typedef struct {
    even_cells pieces[STRIP_CELLS];
    strip_zone zones[STRIP_CELLS];
    size_t zone_count;
} strip_layout;

/* For the cells of those numbers in the grid, which ascend. */
void lay_out_strip(const detection *search, const size_t *numbers, size_t count,
                   strip_layout *self);

/* On any thread. */
seaheat_status add_cover(const coverage *self, const instruction_set *isa, const sighting *seen,
                         const strip_layout *layout, seaheat_error *error);

/* Collective: gives the leader the sums of all ranks. */
seaheat_status gather_coverage(const coverage *self, const seaheat_run_options *run,
                               seaheat_error *error);

/* Those of describe_coverage. */
row_source coverage_rows(const coverage *self);

#endif
