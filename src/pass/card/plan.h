/* Planning a pass on files that goes whole to cards. Each card has a team, whose ring is a cube in
 * its memory. A grid that is too large for that goes in tiles, which cards and ranks share. */
#ifndef SEAHEAT_PASS_CARD_PLAN_H
#define SEAHEAT_PASS_CARD_PLAN_H

#include "backend/engine.h"
#include "pass/plan.h"

typedef struct {
    day_source *source;
    engine *backend;
    sea_map sea;
    read_list days; /* each with the row of its own index */
    result_set results;
    bool only_if_faster; /* even for a back end that is asked for by name */

    /* Its work. */
    double pooled_days;
    double searched_days;
    double layers; /* that it writes */
    uint64_t reserved_bytes;

    /* On the card for one thread; and on the host in all, where the cubes and stations take
     * `working`. */
    size_t (*card_bytes)(const void *context, size_t band_cells);
    uint64_t (*host_bytes)(const void *context, const tile_option *tile, const plan_shape *shape,
                           double working);
    const void *context;
} card_job;

/* Before the survey, of a source of which that share will be read: has "auto" start the cards
 * meanwhile, if they are likely to win. */
void expect_cards(const day_source *source, double share, engine *backend);

/* Collective. Leaves the plan without `cards` unless every rank has some, and they are asked for or
 * expected to win. Where they are taken, "auto" is settled. */
seaheat_status plan_on_cards(const card_job *job, arena *memory, pass_plan *plan,
                             seaheat_error *error);

#endif
