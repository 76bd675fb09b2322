#include "pass/space/runs.h"

#include <stdlib.h>

#include "base/numbers.h"

seaheat_status reserve_runs(run_list *self, size_t more, seaheat_error *error)
{
    if (self->count + more <= self->capacity) {
        return SEAHEAT_OK;
    }
    const size_t capacity = size_max(self->count + more, self->capacity + self->capacity / 2);
    cell_run *items = realloc(self->items, capacity * sizeof *items);
    TRY(ALLOCATED(items, error));
    *self = (run_list){items, self->count, capacity};
    return SEAHEAT_OK;
}

typedef struct {
    cell_set goes_on; /* the cells that come right after the one before, in the same row */
    uint32_t rows[STRIP_CELLS];
    uint32_t columns[STRIP_CELLS];
    int64_t areas[STRIP_CELLS];
    double sign;
} strip_places;

static void place_strip(const detection *search, const sighting *seen, strip_places *self)
{
    const size_t width = search->source->layout->shape[COLUMNS];
    self->goes_on = 0;
    self->sign = seeks_cold(search) ? -1 : 1;
    for (size_t i = 0; i < seen->cell_count; i++) {
        const size_t cell = seen->cells[i];
        const bool goes_on = i > 0 && cell == seen->cells[i - 1] + 1 &&
                             self->columns[i - 1] + 1 < width &&
                             !search->gaps[COLUMNS][self->columns[i - 1] + 1];
        self->goes_on |= (cell_set)goes_on << i;
        self->rows[i] = goes_on ? self->rows[i - 1] : (uint32_t)(cell / width);
        self->columns[i] = goes_on ? self->columns[i - 1] + 1 : (uint32_t)(cell % width);
        self->areas[i] = (int64_t)search->areas[cell];
    }
}

/* False where an anomaly is past the limit. */
static bool sum_run(const strip_places *places, const strip_day *day, int first, cell_run *run)
{
    const cell_set cells = ~(cell_set)0 >> (STRIP_CELLS - run->length) << first;
    double weakest = INFINITY;
    run->strongest = -INFINITY;
    for (int i = first; i < first + run->length; i++) {
        const double strength = places->sign * day->anomalies[i];
        run->parts += (wide_sum)anomaly_parts(day->anomalies[i]) * places->areas[i];
        run->strongest = strength > run->strongest ? strength : run->strongest;
        weakest = strength < weakest ? strength : weakest;
    }
    for (int i = 1; i <= CLASS_COUNT; i++) {
        run->category = (uint8_t)(run->category + ((day->at_least[i] & cells) != 0));
    }
    return run->strongest < ANOMALY_LIMIT && weakest > -ANOMALY_LIMIT;
}

static bool add_runs_of(run_list *self, const strip_places *places, const strip_day *shown, int day,
                        cell_set cells)
{
    const cell_set following = cells & cells << 1 & places->goes_on;
    bool fits = true;
    for (cell_set firsts = cells & ~following; firsts; firsts &= firsts - 1) {
        const int first = __builtin_ctzll(firsts);
        cell_run *run = &self->items[self->count++];
        *run = (cell_run){.day = day,
                          .row = places->rows[first],
                          .column = places->columns[first],
                          .length = (uint8_t)(1 + __builtin_ctzll(~(following >> first >> 1)))};
        if (shown->at_least[1] >> first & 1) {
            fits &= sum_run(places, shown, first, run);
        }
    }
    return fits;
}

seaheat_status add_runs(run_list *self, const detection *search, const sighting *seen,
                        bool takes_calm_cells, seaheat_error *error)
{
    strip_places places;
    place_strip(search, seen, &places);
    TRY(reserve_runs(self, (size_t)(seen->days.end - seen->days.first) * STRIP_CELLS, error));
    for (int day = seen->days.first; day < seen->days.end; day++) {
        const strip_day *shown = &seen->shown[day - seen->days.first];
        if (!add_runs_of(self, &places, shown, day, shown->at_least[1])) {
            return refuse_large_anomaly(search, error);
        }
        if (takes_calm_cells) {
            add_runs_of(self, &places, shown, day, shown->at_least[0] & ~shown->at_least[1]);
        }
    }
    return SEAHEAT_OK;
}
