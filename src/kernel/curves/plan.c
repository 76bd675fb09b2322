#include "kernel/curves/plan.h"

#include "base/numbers.h"
#include "kernel/curves/layout.h"

int deepest_place(const sweep *self, int most_samples)
{
    int deepest = 1;
    for (int i = 0; i < self->percentile_count; i++) {
        for (int count = 1; count <= most_samples; count++) {
            const double rank = rank_among(self->rules[i], count);
            const int depth = (int)depth_of(rank, count, self->is_from_top);
            deepest = depth > deepest ? depth : deepest;
        }
    }
    return deepest;
}

static list_shape shape_for(int years, int depth)
{
#define AS_SHAPE(class_years, class_depth) {class_years, class_depth, true},
    static const list_shape classes[] = {SIZE_CLASSES(AS_SHAPE)};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (years <= classes[i].years && depth <= classes[i].depth) {
            return classes[i];
        }
    }
    return (list_shape){years, depth, false};
}

sweep sweep_for_side(const reduction *order, bool is_from_top)
{
    sweep side = {.encoding = order->encoding,
                  .years = order->years,
                  .window = order->window,
                  .values_per_pool = 1 + order->percentile_count,
                  .is_from_top = is_from_top,
                  .is_mirrored = is_from_top == (order->encoding.scale < 0)};
    for (int i = 0; i < order->percentile_count; i++) {
        if ((order->percentiles[i] >= 50) == is_from_top) {
            side.rules[side.percentile_count] = rank_rule_of(order->method, order->percentiles[i]);
            side.value_numbers[side.percentile_count++] = 1 + i;
        }
    }
    side.shape = shape_for(order->years, deepest_place(&side, order->years * order->window));
    return side;
}

static bool make_tables(sweep *self, arena *memory)
{
    const int depth = self->shape.depth;
    return network_for_sort(memory, self->shape.years, depth, &self->sort) &&
           network_for_merge(memory, depth, self->sort.outputs, depth, &self->merge);
}

seaheat_status plan_sweeps(const reduction *order, arena *memory, sweep_plan *plan,
                           seaheat_error *error)
{
    const sweep high = sweep_for_side(order, true);
    const sweep low = sweep_for_side(order, false);
    plan->count = 0;
    if (low.percentile_count > 0) {
        plan->sweeps[plan->count++] = low;
    }
    if (high.percentile_count > 0 || plan->count == 0) {
        plan->sweeps[plan->count++] = high;
    }
    for (int i = 0; i < plan->count; i++) {
        if (!make_tables(&plan->sweeps[i], memory)) {
            return OUT_OF_MEMORY(error);
        }
    }
    return SEAHEAT_OK;
}

size_t plan_scratch_bytes(const sweep_plan *plan)
{
    size_t most = 0;
    for (int i = 0; i < plan->count; i++) {
        const sweep *side = &plan->sweeps[i];
        const size_t lists =
            list_entries(side->shape, side->window) * sample_bytes(side->encoding.type);
        most = size_max(most, lists + (size_t)side->window * TALLY_BYTES);
    }
    return most;
}
