#include "pass/space/daily_runs.h"

#include "base/numbers.h"

enum {
    CELLS_FOR_A_RUN = 20 /* on a busy day */
};

typedef struct {
    const daily_runs *owner;
    source_reader *readers[DAILY_VARIABLES];
    void *fields[DAILY_VARIABLES];
    arena memory;
} day_loader;

static double value_at(const day_loader *self, int which, size_t cell)
{
    return sample_value(&self->owner->sources[which]->facts->encoding, self->fields[which], cell);
}

static size_t field_bytes(const day_source *source)
{
    return grid_cells(source->facts->grid) * sample_bytes(source->facts->encoding.type);
}

static seaheat_status add_strip(const day_loader *self, int day, size_t first, run_list *runs,
                                seaheat_error *error)
{
    const detection *search = self->owner->search;
    size_t cells[STRIP_CELLS];
    strip_day shown = {0};
    const sighting seen = {cells,
                           size_min(STRIP_CELLS, layer_cells(search->source->grid) - first),
                           {day, day + 1},
                           &shown};
    for (size_t i = 0; i < seen.cell_count; i++) {
        cells[i] = first + i;
        const double category = value_at(self, DAILY_CATEGORY, cells[i]);
        for (int least = 0; least <= CLASS_COUNT && category >= least; least++) {
            shown.at_least[least] |= (cell_set)1 << i;
        }
        shown.anomalies[i] = category >= 1 ? value_at(self, DAILY_ANOMALY, cells[i]) : 0;
        if (isnan(shown.anomalies[i])) {
            return FAIL(
                error, SEAHEAT_ERROR_INPUT,
                "%s: has a category without an anomaly on %s, which seaheat detect never writes",
                search->source->input->paths[0],
                day_text(search->source->calendar, search->first_day + day).text);
        }
    }
    return shown.at_least[self->owner->takes_calm_cells ? 0 : 1]
               ? add_runs(runs, search, &seen, self->owner->takes_calm_cells, error)
               : SEAHEAT_OK;
}

static seaheat_status load_days(day_loader *self, day_span days, run_list *runs,
                                seaheat_error *error)
{
    const detection *search = self->owner->search;
    const rectangle all = whole_grid(search->source->grid);
    for (int i = 0; i < DAILY_VARIABLES; i++) {
        day_source *source = self->owner->sources[i];
        self->readers[i] = source_open_reader(source, all.count);
        self->fields[i] = arena_pages(&self->memory, field_bytes(source));
        TRY(ALLOCATED(self->readers[i] && self->fields[i], error));
    }
    for (int day = days.first; day < days.end; day++) {
        for (int i = 0; i < DAILY_VARIABLES; i++) {
            TRY(source_read(self->readers[i], search->first_day + day, &all, self->fields[i],
                            error));
        }
        for (size_t first = 0; first < layer_cells(search->source->grid); first += STRIP_CELLS) {
            TRY(add_strip(self, day, first, runs, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status load(const void *context, day_span days, run_list *runs, seaheat_error *error)
{
    day_loader self = {.owner = context};
    const seaheat_status status = load_days(&self, days, runs, error);
    for (int i = 0; i < DAILY_VARIABLES; i++) {
        source_close_reader(self.readers[i]);
    }
    arena_free(&self.memory);
    return status;
}

run_source runs_of_daily(const daily_runs *self)
{
    run_source source = {load, self,
                         .usual_runs = layer_cells(self->search->source->grid) / CELLS_FOR_A_RUN};
    for (int i = 0; i < DAILY_VARIABLES; i++) {
        const day_source *own = self->sources[i];
        source.loading_bytes +=
            field_bytes(own) + source_reader_bytes(own, own->facts->grid->shape);
    }
    return source;
}
