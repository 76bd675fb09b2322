/* How a pass is cut up. A plan is plain data, and changes no bit of the result.
 *
 * The grid is cut into tiles. A team of threads takes one tile at a time through a list of steps. A
 * step reads some days into the team's ring, works on each band of the tile, or does both at once.
 * Contiguous files and arrays give small tiles and teams of one; a compressed field, which can only
 * be read whole, gives one tile and one team.
 *
 * The planner tries the ways to cut the source and to form teams. Each kind of pass completes
 * these to shapes, estimates their times, and lists the steps of the one that wins. */
#ifndef SEAHEAT_PASS_PLAN_H
#define SEAHEAT_PASS_PLAN_H

#include "backend/device/devices.h"
#include "base/memory_limit.h"
#include "output/finished.h"
#include "output/sink.h"
#include "pass/card/filling.h"
#include "pass/relay.h"
#include "pass/tile_options.h"

/* Of the chunks of a batch of days, on a card. */
typedef struct {
    size_t chunks;
    size_t pieces;
    size_t stored_bytes;
    size_t inflated_bytes;
} hold_size;

typedef struct {
    /* The planner's choices. */
    axis_cut cuts[2];
    bool is_relayed;
    int threads; /* in all; thread i belongs to team i % teams */
    int teams;

    /* Those of the kind of pass, and what follows from them at once. */
    bool is_cube;
    size_t batch;     /* the most slots or days that a step works on */
    size_t ring_rows; /* each a day of the tile */
    size_t row_bytes;
    size_t band_cells; /* of the sea */
    size_t bands;      /* in the largest tile */
    hold_size hold;    /* both are empty unless a card inflates */
    fill_work filling;
    double host_share;   /* of the days, which the host inflates meanwhile */
    double band_seconds; /* on a card, for a tile: its part of the estimate */
    uint64_t memory_bytes;
    double seconds; /* a rough estimate, to compare shapes by */
} plan_shape;

typedef struct {
    read_list reads;
    const void *band_work; /* what is to be done in each band of the tile, or NULL */
    /* Either is left out where the results that it serves are all finished. */
    result_set reads_serve;
    result_set bands_serve;
    result_set finishes;
    bool is_lone;   /* its work is for the whole tile, on one thread */
    bool is_review; /* of days that are read already, and so not worth fetching ahead */
} team_step;

typedef struct {
    plan_shape shape;       /* without threads, if none fits in the memory */
    uint64_t process_bytes; /* that it takes with what is in use, or else the least that would do */
    tiling tiles;
    sea_map sea;       /* the cells that the ring holds */
    device_set *cards; /* one for each team, where the rings lie on them */
    const team_step *steps;
    int step_count;
    read_list reads; /* of all steps */
} pass_plan;

typedef struct shape_search shape_search;
struct shape_search {
    const day_source *source;
    const seaheat_run_options *run;
    sea_map sea;
    uint64_t reserved_bytes; /* for others than the pass */
    size_t band_cells;       /* that suit the work: the widest tile of a source read in bands */

    /* Completes a shape that has the planner's choices in each sensible way, and offers those. */
    void (*propose)(shape_search *self, const tile_option *tile, plan_shape shape);
    void *context;

    plan_room room;
    uint64_t least_bytes;
    plan_shape best; /* without threads until one fits */
    double best_cost;
};

/* For `propose`. Only a shape that fits is estimated and offered. True if it is the best so far. */
bool shape_fits(shape_search *self, const plan_shape *shape);
bool offer_shape(shape_search *self, const plan_shape *shape, double cost);

/* The most that one team has. */
size_t team_sea_cells(const shape_search *self, const tile_option *tile, const plan_shape *shape);

/* Of a cube of that many cells. */
size_t cube_row_bytes(const day_source *source, size_t cells);

/* What each thread needs for reading. */
size_t shape_reader_bytes(const shape_search *self, const tile_option *tile,
                          const plan_shape *shape);

/* What a rank needs for relaying, if it does. */
size_t shape_relay_bytes(const day_source *source, const tile_option *tile,
                         const plan_shape *shape);

/* Finds the best shape for the search's room. */
void search_shapes(shape_search *self);

/* All three are collective. The first searches in the memory that is left, the second gives the
 * plan the best shape and its tiles, and the third does both. */
seaheat_status find_shape(shape_search *search, seaheat_error *error);
seaheat_status adopt_shape(const shape_search *search, arena *memory, pass_plan *plan,
                           seaheat_error *error);
seaheat_status choose_shape(shape_search *search, arena *memory, pass_plan *plan,
                            seaheat_error *error);

/* What the plan leaves. The second offers that to a sink, and counts what it takes. */
uint64_t spare_memory(const pass_plan *plan, const seaheat_run_options *run);
void lend_spare_memory(pass_plan *plan, const seaheat_run_options *run, sink *place);

/* For a source on a device, of which the host reads nothing: one step on each band of that many
 * cells, by up to that many threads. */
seaheat_status plan_on_device(const day_source *source, size_t band_cells, int threads,
                              arena *memory, pass_plan *plan, seaheat_error *error);

#endif
