/* How detection is cut up. A plan changes no bit of the result.
 *
 * A team takes one tile at a time through the searched days, in batches: it reads a batch into its
 * ring, and then works through it in bands of cells. A band reads its curves afresh for each batch,
 * so the climatology is never in memory, and batches of several years make that cheap. */
#ifndef SEAHEAT_PASS_EVENTS_PLAN_H
#define SEAHEAT_PASS_EVENTS_PLAN_H

#include "pass/events/band.h"
#include "pass/team.h"

enum {
    /* What the libraries keep from making a climatology and defining the outputs. */
    LIBRARY_BYTES = 6 << 20
};

typedef struct {
    axis_cut cuts[2];
    bool is_relayed;
    int threads;
    int teams;
    size_t batches;
    size_t batch_days;
    size_t window_days; /* and rows of the ring */
    size_t row_bytes;
    size_t tile_cells; /* rounded up to whole strips */
    size_t band_cells;
    size_t bands;          /* in the largest tile */
    uint64_t memory_bytes; /* of the process */
    double seconds;        /* a rough estimate, to compare plans by */
} detection_shape;

typedef struct {
    detection_shape shape;
    team_plan teams; /* whose work on bands is the day_span of a batch */
    read_list reads; /* of every day */
    const day_place *places;
} detection_plan;

/* Collective. The fastest that fits in the memory, which must also hold the copying of saved
 * curves before, and the writers afterwards. Where none fits, the shape has no threads, and the
 * least memory that would do. */
seaheat_status plan_detection(const detection *job, const day_source *source,
                              const curve_source *saved, const seaheat_run_options *run,
                              arena *memory, detection_plan *plan, seaheat_error *error);

#endif
