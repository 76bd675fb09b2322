/* Which percentiles share a ladder, and how each treats its gaps. */
#include "backend/cpu/ladder.h"

#include "backend/cpu/rungs.h"

/* Beside the merges, in the time of one exchange. */
#define EXCHANGES_PER_SAMPLE 9
#define EXCHANGES_PER_POOL 60

/* Completes one whose wanted entries are known. */
static ladder with_cost(ladder self)
{
    self.exchanges =
        self.years * EXCHANGES_PER_SAMPLE + merging_exchanges(&self) + EXCHANGES_PER_POOL;
    return self;
}

/* For a ladder of one percentile. A pool has the raised share of its gaps, rounded either way. */
static ladder with_raised_share(ladder self, double share)
{
    const int full = self.years * self.window;
    self.raised_share = share;
    self.skipped = full;
    self.depth = 1;
    for (int count = 1; count <= full; count++) {
        const double rank = rank_among(self.percentiles[0].rule, count);
        const int depth = (int)depth_of(rank, count, self.is_from_top);
        const double raised = share * (full - count);
        self.skipped = lesser(self.skipped, greater(depth - 2, 0) + (int)floor(raised));
        self.depth = greater(self.depth, depth + (int)ceil(raised));
    }
    return with_cost(self);
}

static ladder ladder_for(const reduction *order, int index)
{
    const double percentile = order->percentiles[index];
    const bool is_from_top = percentile >= 50;
    const int full = order->years * order->window;
    const rank_rule rule = rank_rule_of(order->method, percentile);
    const double rank = rank_among(rule, full);
    const ladder bare = {.encoding = order->encoding,
                         .years = order->years,
                         .values_per_pool = 1 + order->percentile_count,
                         .is_from_top = is_from_top,
                         .is_mirrored = is_from_top == (order->encoding.scale < 0),
                         .window = order->window,
                         .percentile_count = 1,
                         .percentiles = {{rule, 1 + index, (int)depth_of(rank, full, is_from_top),
                                          rank - whole_part(rank)}}};
    return with_raised_share(bare, 0);
}

static ladder cheaper_alone(const ladder *plain, double percentile)
{
    /* Few enough bits that its products with counts are exact. */
    const double share = round(fmin(percentile, 100 - percentile) / 100 * 0x1p20) / 0x1p20;
    const ladder raising = with_raised_share(*plain, share);
    return plain->depth > USUAL_DEPTH && raising.exchanges < plain->exchanges ? raising : *plain;
}

/* Gives `shared` the percentile of `plain` too, if that takes fewer exchanges than `apart` more. */
static bool try_sharing(ladder *shared, const ladder *plain, double apart)
{
    ladder both = *shared;
    both.raised_share = 0;
    both.skipped = 0;
    both.depth = greater(shared->depth, plain->depth);
    both.percentiles[both.percentile_count++] = plain->percentiles[0];
    both = with_cost(both);
    if (shared->is_from_top != plain->is_from_top || both.exchanges >= shared->exchanges + apart) {
        return false;
    }
    *shared = both;
    return true;
}

seaheat_status plan_ladders(const reduction *order, arena *memory, ladder_plan *plan,
                            seaheat_error *error)
{
    plan->count = 0;
    for (int i = 0; i < order->percentile_count; i++) {
        const ladder plain = ladder_for(order, i);
        const ladder alone = cheaper_alone(&plain, order->percentiles[i]);
        bool is_shared = false;
        for (int other = 0; other < plan->count && !is_shared; other++) {
            is_shared = try_sharing(&plan->ladders[other], &plain, alone.exchanges);
        }
        if (!is_shared) {
            plan->ladders[plan->count++] = alone;
        }
    }
    for (int i = 0; i < plan->count; i++) {
        TRY(list_steps(&plan->ladders[i], memory, error));
    }
    return SEAHEAT_OK;
}
