#include "pass/curves/sweeper.h"

enum {
    BATCH_POOLS = 110 /* enough that the columns which batches share cost little */
};

seaheat_status plan_sweeping(curve_recipe *recipe, arena *memory, seaheat_error *error)
{
    make_batches(recipe->baselines ? &recipe->baselines->pooled : &recipe->slots, BATCH_POOLS,
                 &recipe->batches);
    return plan_sweeps(&recipe->order, memory, &recipe->sweeps, error);
}

size_t sweeper_bytes(const curve_recipe *recipe, size_t band_cells)
{
    return round_up(band_cells, SCRATCH_ALIGNMENT) * plan_scratch_bytes(&recipe->sweeps);
}

static seaheat_status share_network(workspace *place, network *table, seaheat_error *error)
{
    const void *shared;
    TRY(workspace_share(place, table->wires, network_wire_count(table) * sizeof *table->wires,
                        &shared, error));
    table->wires = (int32_t *)shared;
    return SEAHEAT_OK;
}

seaheat_status sweeper_open(sweeper *self, const curve_recipe *recipe, station *post,
                            seaheat_error *error)
{
    workspace *place = &post->place;
    *self = (sweeper){place, .plan = recipe->sweeps};
    for (sweep *side = self->plan.sweeps; side < self->plan.sweeps + self->plan.count; side++) {
        if (!side->shape.is_compiled) {
            TRY(share_network(place, &side->sort, error));
            TRY(share_network(place, &side->merge, error));
        }
    }
    return workspace_allocate(place, MEMORY_DEVICE, sweeper_bytes(recipe, station_stride(post)),
                              &self->scratch, error);
}

seaheat_status sweep_pools(const sweeper *self, const slab *samples, const thinning *result,
                           seaheat_error *error)
{
    const workspace *place = self->place;
    for (int i = 0; i < self->plan.count; i++) {
        TRY(place->card->calls->sweep(place->work, &self->plan.sweeps[i], samples, &result->result,
                                      self->scratch, error));
    }
    return place->card->calls->thin(place->work, result, error);
}
