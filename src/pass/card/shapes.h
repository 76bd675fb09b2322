/* The shapes that a pass on cards can have, with their memory and their times. For this folder. */
#ifndef SEAHEAT_PASS_CARD_SHAPES_H
#define SEAHEAT_PASS_CARD_SHAPES_H

#include "pass/card/plan.h"

typedef struct {
    const card_job *job;
    double sea_share;
    size_t blocks; /* stretches of days that lie in the same chunks */

    /* Where a card can inflate most days. */
    bool is_deflated;
    int sample_day;
    double stored_share; /* of the inflated bytes, on the day with the most */
    bool is_one_chunk;

    /* The least of any card. */
    size_t cards;
    size_t budget_bytes;
    size_t multiprocessors;
    bool can_inflate;

    size_t least_card_bytes; /* of any shape */
} card_prospect;

/* All but the cards. */
card_prospect prospect_of(const card_job *job);

/* What the host alone would take, without the writing, and the most of that which a card may spare.
 */
double seconds_on_host(const card_prospect *self);
double seconds_to_gain(const card_prospect *self);

/* For a shape_search, whose context is a prospect. */
void propose_on_cards(shape_search *search, const tile_option *tile, plan_shape shape);

#endif
