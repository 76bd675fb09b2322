/* From a surveyed archive to one that can be read. */
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/wide.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "source/archive/state.h"

static bool same_blocks(const stored_array *a, const stored_array *b)
{
    return a->is_direct == b->is_direct && a->is_blocked == b->is_blocked &&
           (!a->is_blocked ||
            (a->block_steps == b->block_steps && a->block_rows == b->block_rows &&
             a->block_columns == b->block_columns && a->block_bytes == b->block_bytes));
}

static bool stored_alike(const source_file *a, const source_file *b)
{
    bool is_alike = same_blocks(&a->values.array, &b->values.array) &&
                    a->values.versions == b->values.versions &&
                    a->companions.count == b->companions.count;
    for (size_t i = 0; is_alike && i < a->companions.count; i++) {
        is_alike =
            same_blocks(&a->companions.items[i].values.array, &b->companions.items[i].values.array);
    }
    return is_alike;
}

/* Tiles that suit large blocks also suit small ones, but not the other way round. So the plan
 * follows the blocks that would cost most to ignore. */
static double weight_in_plan(const stored_array *array, size_t steps)
{
    const size_t small_block = 16 * KIB;
    return (double)steps * (double)size_max(array->block_bytes, small_block);
}

/* `steps` has the number of wanted steps in each file. */
static seaheat_status list_block_kinds(archive *self, const size_t *steps, seaheat_error *error)
{
    const size_t files = self->facts.files;
    const source_file **kinds = arena_array(&self->memory, files, sizeof(const source_file *));
    TRY(ALLOCATED(kinds, error));
    double *weights;
    TRY(ALLOCATE(&self->memory, weights, files, error));
    size_t count = 0;
    size_t heaviest = 0;
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        const source_file *file = &self->catalog.files[i];
        if (steps[i] == 0) {
            continue;
        }
        size_t kind = 0;
        while (kind < count && !stored_alike(kinds[kind], file)) {
            kind++;
        }
        count = size_max(count, kind + 1);
        kinds[kind] = file;
        weights[kind] += weight_in_plan(&file->values.array, steps[i]);
        heaviest = weights[kind] > weights[heaviest] ? kind : heaviest;
    }
    const source_file *first = kinds[heaviest];
    kinds[heaviest] = kinds[0];
    kinds[0] = first;
    self->block_kinds = kinds;
    self->block_kind_count = count;
    return SEAHEAT_OK;
}

static void describe_storage(archive *self)
{
    const field *values = &self->block_kinds[0]->values;
    const stored_array *array = &values->array;
    const grid *cells = &self->selection.grid;
    storage_shape *storage = &self->facts.storage;
    *storage = window_storage(array, self->catalog.grid.shape, &self->selection.window);
    stack_storage(storage, grid_layers(cells), field_block_layers(values, cells));
    storage->block_days =
        array->is_blocked ? divide_up(array->block_steps, (size_t)self->record.usual_steps) : 1;
    storage->files_stay_open =
        self->catalog.array || file_pool_holds(self->catalog.pool, self->facts.files);
}

seaheat_status set_selection(archive *self, selection cells, seaheat_error *error)
{
    TRY(stack_selection(&cells, &self->catalog.kept, &self->memory, &self->selection, error));
    self->layout = cells.grid;
    self->facts.grid = &self->selection.grid;
    self->facts.layout = &self->layout;
    self->cells_in_day = grid_cells(self->facts.grid);
    describe_storage(self);
    return SEAHEAT_OK;
}

static bool needs_doubles(const archive *self, const size_t *steps)
{
    bool converts = false;
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        const temperature_scale own = self->catalog.files[i].scale;
        converts |= steps[i] > 0 && own != SCALE_NONE && own != self->facts.scale;
    }
    const bool averages = self->input.daily_mean && self->record.steps_per_day > 1;
    return converts || averages || self->input.fill_gaps > 0;
}

static seaheat_status settle_files(archive *self, seaheat_error *error)
{
    const catalog *files = &self->catalog;
    size_t *steps;
    TRY(ALLOCATE(&self->memory, steps, files->file_count, error));
    const value_coding **coding =
        arena_array(&self->memory, files->file_count, sizeof(const value_coding *));
    TRY(ALLOCATED(coding, error));
    size_t direct = 0;
    size_t count = 0;
    for (size_t i = 0; i < self->facts.days; i++) {
        const record_day *day = day_from(&self->record, self->base.days[i]);
        for (int step = 0; step < day->step_count; step++) {
            const source_file *file = day->steps[step].file;
            if (steps[file - files->files]++ == 0) {
                coding[count++] = &file->values.coding;
                direct += file->values.array.is_direct;
            }
        }
    }
    self->facts.files = count;
    self->facts.reader = direct == count ? "direct" : direct == 0 ? "library" : "mixed";
    TRY(list_block_kinds(self, steps, error));
    TRY(set_selection(self, select_all(&files->grid), error));
    TRY(heed_first_values(self, error));
    if (files->array) {
        return settle_array(self, needs_doubles(self, steps), error);
    }
    self->decoding =
        needs_doubles(self, steps) ? decoding_to_doubles : choose_decoding(coding, count);
    self->facts.encoding = self->decoding.encoding;
    return SEAHEAT_OK;
}

seaheat_status settle_days(archive *self, const day_filter *wanted, seaheat_error *error)
{
    TRY(choose_days(self, wanted, error));
    self->markers.count = 0;
    TRY(ALLOCATE(&self->memory, self->losses, self->record.day_count, error));
    TRY(settle_files(self, error));
    self->decoding.has_wide_vectors = has_wide_vectors(self->isa);
    return SEAHEAT_OK;
}

static seaheat_status mask_tile(archive *self, array_reader *reader, const rectangle *tile,
                                double *values, seaheat_error *error)
{
    const field *mask = &self->catalog.mask;
    const size_t cells = rectangle_cells(tile);
    for (layer_part part = {0}; next_layer_part(&self->selection, tile, &part);) {
        TRY(field_read(reader, mask, 0, part.layer, &part.stored, &decoding_to_doubles,
                       values + part.offset, values + cells, error));
    }
    const double sea = self->input.mask_value;
    /* Packing stores 1 as 0.99999. */
    const double slack =
        is_packed(&mask->coding) ? fabs(mask->coding.scale) * 0.75 : 1e-7 * fabs(sea);
    for (size_t i = 0; i < cells; i++) {
        if (!(isnan(sea) ? values[i] >= 0.5 : fabs(values[i] - sea) <= slack)) {
            const cell_span all = {*tile, 0, cells};
            TRY(drop_cell(&self->selection, span_cell(&self->selection.grid, &all, i),
                          &self->memory, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status drop_masked(archive *self, seaheat_error *error)
{
    const seaheat_run_options *run = self->catalog.run;
    tiling tiles;
    TRY(make_scan_tiling(&self->facts.storage, &self->memory, &tiles, error));
    array_reader *reader = array_reader_create(0);
    double *values = calloc(2 * tile_capacity(&tiles), sizeof *values);
    seaheat_status status = reader && values ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    for (size_t i = 0; i < tile_count(&tiles) && status == SEAHEAT_OK; i++) {
        const rectangle tile = tile_at(&tiles, i);
        status = check_progress(run, "masking", (double)i / (double)tile_count(&tiles), error);
        if (status == SEAHEAT_OK) {
            status = mask_tile(self, reader, &tile, values, error);
        }
    }
    if (status == SEAHEAT_ERROR_DAMAGED) {
        error_append(error,
                     "; --mask is read from this file, so download it again or move it away");
    }
    free(values);
    array_reader_destroy(reader);
    return status;
}

seaheat_status use_selection(archive *self, selection cells, seaheat_error *error)
{
    TRY(set_selection(self, cells, error));
    if (self->input.mask_variable) {
        TRY(drop_masked(self, error));
    }
    return drop_zero_land(self, error);
}

seaheat_status select_box(archive *self, selection *cells, seaheat_error *error)
{
    const seaheat_input_options *input = &self->input;
    const grid *stored = &self->catalog.grid;
    *cells = select_all(stored);
    if (!input->has_region) {
        return SEAHEAT_OK;
    }
    if (!grid_has_places(stored)) {
        return refuse_placeless(&self->catalog, "--region", error);
    }
    const region wanted = {input->west, input->east, input->south, input->north};
    TRY(select_region(stored, &wanted, &self->memory, cells, error));
    if (grid_cells(&cells->grid) == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has no cell in the region %g,%g,%g,%g (WEST,EAST,SOUTH,NORTH)%s",
                    self->catalog.main_file->found.path, input->west, input->east, input->south,
                    input->north,
                    self->catalog.array ? "" : "; seaheat inspect shows what it covers");
    }
    return SEAHEAT_OK;
}

static seaheat_status select_cells(archive *self, seaheat_error *error)
{
    const seaheat_input_options *input = &self->input;
    if (input->has_point) {
        return select_point(self, error);
    }
    if (input->sites) {
        return select_sites(self, error);
    }
    selection cells;
    TRY(select_box(self, &cells, error));
    TRY(input->regions ? keep_regions(self, &cells, error) : SEAHEAT_OK);
    TRY(use_selection(self, cells, error));
    return input->area_mean ? reduce_to_area_mean(self, error) : SEAHEAT_OK;
}

static seaheat_status skip_damaged_files(archive *self, seaheat_error *error)
{
    const char **faults;
    TRY(ALLOCATE(&self->memory, faults, self->catalog.file_count, error));
    const bool has_news = atomic_exchange(&self->base.has_met_damage, false);
    self->facts.skipped_files = (seaheat_text_list){faults, 0};
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        source_file *file = &self->catalog.files[i];
        const bool is_news = file->failed_to_read && file->state == FILE_USABLE;
        if (is_news || file->state == FILE_DAMAGED) {
            file->state = FILE_DAMAGED;
            faults[self->facts.skipped_files.count++] = file->fault;
        }
        if (is_news) {
            tell(self->catalog.run, SEAHEAT_WARNING, "skipping %s", file->fault);
        }
    }
    return has_news ? timeline_build(&self->catalog, &self->memory, &self->record, error)
                    : SEAHEAT_OK;
}

seaheat_status source_prepare(day_source *source, const day_filter *wanted, seaheat_error *error)
{
    archive *self = (archive *)source;
    const day_filter needed = widened_filter(wanted, self->input.fill_gaps);
    arena_free(&source->memory);
    source->held = NULL;
    source->filled_days = 0;
    TRY(source_share_damage(source, error));
    TRY(skip_damaged_files(self, error));
    TRY(settle_days(self, &needed, error));
    warn_of_days(self);
    TRY(select_cells(self, error));
    int longest_gap;
    TRY(find_longest_gap(self, &longest_gap, error));
    if (self->catalog.array && !source->held) {
        line_up_cells(self);
    }
    source->filled_days = longest_gap;
    return source_share_damage(source, error);
}
