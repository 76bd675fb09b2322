#include "pass/curves/kept_curves.h"

#include <string.h>

#include "backend/cpu/finishing.h"
#include "base/numbers.h"

size_t kept_curve_bytes(const curve_recipe *recipe, int rows, size_t stride)
{
    return (size_t)rows * stride * (curve_count(recipe) * sizeof(double) + sizeof(int32_t));
}

kept_curves curves_kept_in(const curve_recipe *recipe, void *memory, size_t stride, size_t cells)
{
    double *values = memory;
    const size_t rows = (size_t)recipe->batches.row_count * curve_count(recipe);
    return (kept_curves){
        recipe, {values, (int32_t *)(values + rows * stride), .stride = stride}, cells};
}

kept_curves kept_part(const kept_curves *self, size_t first, size_t count)
{
    kept_curves part = *self;
    part.rows.values += first;
    part.rows.samples += first;
    part.cells = size_min(count, self->cells - first);
    return part;
}

static double *slot_values(const kept_curves *self, int slot_index, size_t curve)
{
    const size_t row = (size_t)self->recipe->batches.rows[slot_index];
    return self->rows.values + (row * curve_count(self->recipe) + curve) * self->rows.stride;
}

static int32_t *slot_samples(const kept_curves *self, int slot_index)
{
    return self->rows.samples + (size_t)self->recipe->batches.rows[slot_index] * self->rows.stride;
}

static void fill_leap_day(const kept_curves *self)
{
    const int leap_day = self->recipe->slots.table.leap_day;
    for (size_t curve = 0; curve < curve_count(self->recipe); curve++) {
        average_rows(slot_values(self, leap_day - 1, curve), slot_values(self, leap_day + 1, curve),
                     self->cells, slot_values(self, leap_day, curve));
    }
    memset(slot_samples(self, leap_day), 0, self->cells * sizeof(int32_t));
}

seaheat_status reduce_batch(const kept_curves *self, engine_worker *backend, const slab *samples,
                            const batch *pools, seaheat_error *error)
{
    const curve_recipe *recipe = self->recipe;
    curves rows = self->rows;
    rows.rows = &recipe->batches.rows[pools->first_slot];
    TRY(engine_reduce(backend, samples, &rows, error));
    thin_pools(&(thinning){rows, recipe->slots.least_samples + pools->first_slot, pools->pools,
                           (int)curve_count(recipe), self->cells});
    if (pools->completes_leap_day) {
        fill_leap_day(self);
    }
    return SEAHEAT_OK;
}

const double *finished_row(const kept_curves *self, int written, size_t variable, double *room)
{
    const slot_choice *slots = &self->recipe->slots;
    const int centre = slots->written_index[written];
    if (variable == curve_count(self->recipe)) {
        const int32_t *samples = slot_samples(self, centre);
        for (size_t cell = 0; cell < self->cells; cell++) {
            room[cell] = samples[cell];
        }
        return room;
    }
    if (slots->smoothing == 1) {
        return slot_values(self, centre, variable);
    }
    const double *rows[MAX_SLOTS];
    int next = wrap_slot(&slots->table, centre - slots->smoothing / 2);
    for (int i = 0; i < slots->smoothing; i++) {
        rows[i] = slot_values(self, next, variable);
        next = next + 1 < slots->table.count ? next + 1 : 0;
    }
    smooth_rows(self->recipe->isa, rows, slots->smoothing, self->cells, room);
    return room;
}
