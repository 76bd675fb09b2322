#include "pass/events/curves.h"

#include "backend/cpu/finishing.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "product/curve_units.h"
#include <stdlib.h>
#include <string.h>

enum {
    COPIED_CELLS = 65536 /* at a time */
};

static seaheat_status refuse_percentile(const saved_result *saved, double percentile,
                                        seaheat_error *error)
{
    error_set(error, "%s: has no threshold at percentile %.10g, but only at", saved->path,
              percentile);
    for (size_t i = 1;
         i < saved->variable_count && saved->variables[i].meaning == MEANING_THRESHOLD; i++) {
        error_append(error, "%s %.10g", i > 1 ? "," : "", saved->variables[i].percentile);
    }
    error_append(error, "; choose another --percentile, or leave out --climatology");
    return SEAHEAT_ERROR_INPUT;
}

seaheat_status curves_open(curve_source *self, const char *path, double percentile,
                           seaheat_error *error)
{
    TRY(saved_open_curves(path, &self->saved, error));
    const int threshold =
        isnan(percentile) ? 1 : saved_find_variable(&self->saved, MEANING_THRESHOLD, percentile);
    if (threshold < 0) {
        return refuse_percentile(&self->saved, percentile, error);
    }
    self->variables[THRESHOLD_CURVE] = (size_t)threshold;
    self->percentile = self->saved.variables[threshold].percentile;
    self->traits = saved_traits(&self->saved);
    return SEAHEAT_OK;
}

void curves_close(curve_source *self)
{
    scratch_close(&self->copy);
    if (self->saved.path) {
        saved_close(&self->saved);
    }
    *self = (curve_source){0};
}

/* ---- Reading ------------------------------------------------------------------------------- */

/* The largest rectangle that starts at that cell of the span. */
static rectangle span_rectangle(const cell_span *span, size_t index)
{
    const rectangle *tile = &span->tile;
    const size_t width = size_max(tile->count[COLUMNS], 1);
    const size_t column = (span->first + index) % width;
    const size_t left = span->count - index;
    return (rectangle){
        .first = {tile->first[ROWS] + (span->first + index) / width, tile->first[COLUMNS] + column},
        .count = {column == 0 ? size_max(left / width, 1) : 1, size_min(left, width - column)},
    };
}

static void put_in_order(const alignment *order, const rectangle *area, const double *stored,
                         double *values)
{
    const cell_walk walk = aligned_walk(order, area);
    for (size_t row = 0; row < area->count[ROWS]; row++) {
        const double *from = stored + walk.start + (ptrdiff_t)row * walk.steps[ROWS];
        for (size_t column = 0; column < area->count[COLUMNS]; column++) {
            *values++ = from[(ptrdiff_t)column * walk.steps[COLUMNS]];
        }
    }
}

/* Cuts the area down to what lies in one rectangle of one saved layer, and gives those. The
 * rectangle is empty for cells that it lacks. */
static layer_part saved_part(const curve_source *self, rectangle *area)
{
    const cell_match *match = &self->match;
    const size_t *shape = self->layout->shape;
    const size_t layer = match->layers[area->first[ROWS] / shape[ROWS]];
    area->first[ROWS] %= shape[ROWS];
    area->count[ROWS] = size_min(area->count[ROWS], shape[ROWS] - area->first[ROWS]);
    if (!match->cells) {
        return (layer_part){layer, .stored = aligned_area(&match->order, self->layout, area)};
    }
    const size_t *cells = &match->cells[area->first[ROWS] * shape[COLUMNS] + area->first[COLUMNS]];
    const size_t columns = self->saved.cells.shape[COLUMNS];
    const size_t step = cells[0] != NO_CELL;
    const size_t most =
        size_min(area->count[COLUMNS], step ? columns - cells[0] % columns : SIZE_MAX);
    size_t length = 1;
    while (length < most && cells[length] == cells[0] + step * length) {
        length++;
    }
    area->count[ROWS] = 1;
    area->count[COLUMNS] = length;
    return (layer_part){layer,
                        .stored = {{cells[0] / columns, cells[0] % columns}, {step, length}}};
}

/* In its own units. `spare` is needed only where the cells are reordered. */
static seaheat_status read_in_order(const curve_source *self, array_reader *reader, size_t which,
                                    size_t day, const cell_span *cells, double *values,
                                    double *spare, seaheat_error *error)
{
    const alignment *order = &self->match.order;
    for (size_t done = 0; done < cells->count;) {
        rectangle area = span_rectangle(cells, done);
        const layer_part part = saved_part(self, &area);
        double *to = is_reordered(order) ? spare : values + done;
        if (rectangle_cells(&part.stored) == 0) {
            fill_missing(&decoding_to_doubles.encoding, to, 0, rectangle_cells(&area));
        } else {
            TRY(saved_read(&self->saved, reader, which, day, part.layer, &part.stored, to, error));
        }
        if (is_reordered(order)) {
            put_in_order(order, &area, spare, values + done);
        }
        done += rectangle_cells(&area);
    }
    return SEAHEAT_OK;
}

/* All cells of a variable without steps, in its own units. */
seaheat_status curves_read_map(const curve_source *self, size_t which, arena *memory,
                               double **values, seaheat_error *error)
{
    const cell_span all = {whole_grid(self->cells), 0, grid_cells(self->cells)};
    TRY(ALLOCATE(memory, *values, all.count, error));
    double *spare = malloc(is_reordered(&self->match.order) ? all.count * sizeof *spare : 1);
    array_reader *reader = array_reader_create(0);
    const seaheat_status status =
        spare && reader ? read_in_order(self, reader, which, 0, &all, *values, spare, error)
                        : OUT_OF_MEMORY(error);
    array_reader_destroy(reader);
    free(spare);
    return status;
}

static seaheat_status read_saved(const curve_source *self, array_reader *reader, int which,
                                 size_t day, const cell_span *cells, double *values, double *spare,
                                 seaheat_error *error)
{
    TRY(read_in_order(self, reader, self->variables[which], day, cells, values, spare, error));
    if (self->needs_checking) {
        TRY(check_water_curve(self->saved.path, self->units.from, values, cells->count, error));
    }
    convert_values(self->units, values, cells->count);
    return SEAHEAT_OK;
}

static seaheat_status read_slot(const curve_source *self, array_reader *reader, int which,
                                int slot_index, const cell_span *cells, double *values,
                                double *spare, seaheat_error *error)
{
    const int day = self->slots.days[slot_index];
    if (day < 0) {
        fill_missing(&decoding_to_doubles.encoding, values, 0, cells->count);
        return SEAHEAT_OK;
    }
    if (self->given) {
        const size_t first =
            (size_t)day * grid_cells(self->cells) + span_cell(self->cells, cells, 0);
        memcpy(values, self->given_values[which] + first, cells->count * sizeof *values);
        convert_values(self->units, values, cells->count);
        return SEAHEAT_OK;
    }
    if (self->copy.path) {
        return scratch_read_layer(&self->copy, self->cells,
                                  (size_t)day * CURVE_COUNT + (size_t)which, cells, values, error);
    }
    return read_saved(self, reader, which, (size_t)day, cells, values, spare, error);
}

seaheat_status curves_read(const curve_source *self, array_reader *reader, int which,
                           int slot_index, const cell_span *cells, double *values, double *spare,
                           seaheat_error *error)
{
    if (!averages_neighbours(&self->slots, slot_index)) {
        return read_slot(self, reader, which, slot_index, cells, values, spare, error);
    }
    TRY(read_slot(self, reader, which, slot_index - 1, cells, values, spare, error));
    TRY(read_slot(self, reader, which, slot_index + 1, cells, spare, spare, error));
    average_rows(values, spare, cells->count, values);
    return SEAHEAT_OK;
}

seaheat_status find_maxima_units(const char *name, const char *units, unit_change *found,
                                 seaheat_error *error)
{
    *found = (unit_change){scale_of(units), .to = SCALE_CELSIUS};
    if (units && *units && found->from == SCALE_NONE) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the units \"%s\", which are no temperature's", name, units);
    }
    return SEAHEAT_OK;
}

seaheat_status curves_open_maxima(curve_source *self, const char *path, seaheat_error *error)
{
    TRY(saved_open_maxima(path, &self->saved, error));
    return find_maxima_units(path, self->saved.variables[0].units, &self->units, error);
}

/* ---- Copying ------------------------------------------------------------------------------- */

static const field *threshold_field(const curve_source *self)
{
    return saved_field(&self->saved, self->variables[THRESHOLD_CURVE], 0);
}

uint64_t curves_copy_bytes(const curve_source *self)
{
    bool is_plain = !is_reordered(&self->match.order);
    for (size_t day = 0; day < self->saved.step_count; day++) {
        for (int which = 0; which < CURVE_COUNT; which++) {
            const stored_array *array =
                &saved_field(&self->saved, self->variables[which], day)->array;
            is_plain = is_plain && array->is_direct && !array->is_blocked;
        }
    }
    return is_plain
               ? 0
               : CURVE_COUNT * self->saved.step_count * grid_cells(self->cells) * sizeof(double);
}

static size_t copied_cells(const curve_source *self)
{
    return size_min(COPIED_CELLS, grid_cells(self->cells));
}

static size_t copy_cache_bytes(const curve_source *self)
{
    return saved_cache_bytes(threshold_field(self), self->match.order.is_transposed);
}

size_t curves_copy_memory(const curve_source *self)
{
    if (!self->cells || curves_copy_bytes(self) == 0) {
        return 0;
    }
    return 2 * copied_cells(self) * sizeof(double) +
           array_reader_bytes(&threshold_field(self)->array, copy_cache_bytes(self));
}

typedef struct {
    const curve_source *curves;
    size_t cells; /* at a time */
    size_t cache_bytes;
    double *values; /* twice that for each thread */
} copying;

static seaheat_status copy_with(const copying *work, array_reader *reader, size_t layer,
                                double *values, seaheat_error *error)
{
    const curve_source *self = work->curves;
    const size_t total = grid_cells(self->cells);
    for (size_t first = 0; first < total; first += work->cells) {
        const cell_span span = {whole_grid(self->cells), first,
                                size_min(work->cells, total - first)};
        TRY(read_saved(self, reader, (int)(layer % CURVE_COUNT), layer / CURVE_COUNT, &span, values,
                       values + work->cells, error));
        TRY(scratch_write_layer(&self->copy, self->cells, layer, &span, values, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status copy_layer(void *context, size_t layer, int thread, seaheat_error *error)
{
    const copying *work = context;
    array_reader *reader = array_reader_create(work->cache_bytes);
    double *values = work->values + 2 * work->cells * (size_t)thread;
    const seaheat_status status =
        reader ? copy_with(work, reader, layer, values, error) : OUT_OF_MEMORY(error);
    array_reader_destroy(reader);
    return status;
}

seaheat_status curves_copy(curve_source *self, staging *scratch, const seaheat_run_options *run,
                           seaheat_error *error)
{
    if (curves_copy_bytes(self) == 0) {
        return SEAHEAT_OK;
    }
    if (scratch->is_reused) {
        return scratch_open(&self->copy, scratch, "curves", true, error);
    }
    copying work = {
        .curves = self, .cells = copied_cells(self), .cache_bytes = copy_cache_bytes(self)};
    const size_t value_bytes = 2 * work.cells * sizeof(double);
    seaheat_run_options fitted = *run;
    TRY(fit_threads(&fitted, 0, curves_copy_memory(self), error));
    TRY(staging_check_space(scratch, curves_copy_bytes(self), error));
    TRY(scratch_open(&self->copy, scratch, "curves", false, error));
    arena memory = {0};
    work.values = arena_pages(&memory, (size_t)fitted.threads * value_bytes);
    const seaheat_status status =
        work.values ? parallel_for(&fitted, "unpacking the climatology",
                                   CURVE_COUNT * self->saved.step_count, copy_layer, &work, error)
                    : OUT_OF_MEMORY(error);
    arena_free(&memory);
    TRY(status);
    return scratch_flush(&self->copy, error);
}
