#include "product/curve_writer.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/ranks.h"
#include "output/csv.h"
#include "product/curve_layouts.h"
#include "product/curve_table.h"

struct curve_writer {
    curve_contents contents;
    grid grid;
    curve_file contexts[MAX_SLOTS];
    field_file *files[MAX_SLOTS];
    curve_table *table; /* in place of the files */
};

static bool is_daily_files(const curve_contents *contents)
{
    return contents->output->layout == SEAHEAT_LAYOUT_MCC2026;
}

static int file_count(const curve_contents *contents)
{
    return is_daily_files(contents) ? contents->slot_count : 1;
}

static short_text daily_name(const slot *day)
{
    return short_print("%02d%02d.nc", day->month, day->day);
}

seaheat_status check_curve_output(const curve_contents *contents, const day_source *source,
                                  seaheat_error *error)
{
    const char *path = contents->output->path;
    const size_t cell_count = grid_cells(contents->source->grid);
    if (is_csv_path(path) && cell_count > 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: a CSV holds one cell, but the job has %zu; pass --point or --area-mean, "
                    "or name the output .nc",
                    path, cell_count);
    }
    if (!is_daily_files(contents)) {
        return path ? source->calls->protect(source, path, error) : SEAHEAT_OK;
    }
    const grid *cells = contents->source->grid;
    if (!grid_is_rectilinear(cells) || coordinate_axis(cells, LATITUDE) != ROWS) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the mcc2026 layout needs a grid with one-dimensional latitude and "
                    "longitude; pass --layout cf",
                    contents->source->input->paths[0]);
    }
    for (int i = 0; path && i < contents->slot_count; i++) {
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%s/%s", path, daily_name(&contents->slots[i]).text);
        TRY(source->calls->protect(source, file, error));
    }
    return SEAHEAT_OK;
}

uint64_t curve_bytes(const curve_contents *contents)
{
    const size_t width = contents->output->float32 ? sizeof(float) : sizeof(double);
    const size_t per_cell = (1 + contents->settings->percentile_count) * width +
                            (is_daily_files(contents) ? 0 : sizeof(int32_t));
    return per_cell * grid_cells(contents->source->grid) * (size_t)contents->slot_count;
}

seaheat_status curve_writer_open(staging *stage, const curve_contents *contents,
                                 curve_writer **opened, seaheat_error *error)
{
    curve_writer *writer = calloc(1, sizeof *writer);
    *opened = writer;
    if (!writer) {
        return OUT_OF_MEMORY(error);
    }
    const bool is_daily = is_daily_files(contents);
    const int count = file_count(contents);
    writer->contents = *contents;
    if (is_csv_path(contents->output->path)) {
        writer->table = curve_table_create(stage, &writer->contents);
        return writer->table ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    }
    writer->grid = is_daily ? mcc2026_grid(contents->source->grid) : *contents->source->grid;
    const uint64_t header_bytes = 32768;
    if (!staging_is_reused(stage)) {
        TRY(staging_check_space(stage, curve_bytes(contents) + (size_t)count * header_bytes,
                                error));
    }
    const field_layout layout = {
        .grid = &writer->grid,
        .compress = contents->output->compress,
        .stays_open = count <= sysconf(_SC_OPEN_MAX) / 4,
        .define = is_daily ? define_mcc2026 : define_cf,
        .context = &writer->contexts[0],
        .own_variable = is_daily ? MCC2026_DAY : NULL,
    };
    writer->contexts[0] = (curve_file){&writer->contents, 0};
    const short_text first_name = daily_name(&contents->slots[0]);
    TRY(field_file_open(stage, is_daily ? first_name.text : NULL, &layout, &writer->files[0],
                        error));
    for (int i = 1; i < count; i++) {
        const slot *day = &contents->slots[i];
        writer->contexts[i] = (curve_file){&writer->contents, i};
        TRY(field_file_copy(stage, daily_name(day).text, writer->files[0], &writer->contexts[i],
                            mcc2026_day(contents->source->calendar, day), &writer->files[i],
                            error));
    }
    return SEAHEAT_OK;
}

/* `direction` is 0 for the nearest float, and otherwise the side on which it must lie. */
static void narrow(const double *values, size_t count, float direction, void *floats)
{
    for (size_t i = 0; i < count; i++) {
        float value = (float)values[i];
        if ((value - values[i]) * direction < 0) {
            value = nextafterf(value, direction * INFINITY);
        }
        memcpy((char *)floats + i * sizeof value, &value, sizeof value);
    }
}

seaheat_status write_curve(const curve_writer *writer, int variable, int slot_index,
                           const cell_span *cells, const double *values, void *spare,
                           seaheat_error *error)
{
    if (writer->table) {
        writer->table->curves[variable][slot_index] = values[0];
        return SEAHEAT_OK;
    }
    const curve_contents *contents = &writer->contents;
    const void *stored = values;
    if (contents->output->float32) {
        /* Outwards, so that rounding never makes an event. */
        const bool is_cold = variable > 0 && contents->settings->percentiles[variable - 1] < 50;
        narrow(values, cells->count, variable == 0 ? 0.0F : is_cold ? -1.0F : 1.0F, spare);
        stored = spare;
    }
    const bool is_daily = is_daily_files(contents);
    return field_file_write(writer->files[is_daily ? slot_index : 0], variable,
                            is_daily ? 0 : (size_t)slot_index, cells, stored, error);
}

seaheat_status write_samples(const curve_writer *writer, int slot_index, const cell_span *cells,
                             const int32_t *samples, seaheat_error *error)
{
    if (writer->table) {
        writer->table->samples[slot_index] = samples[0];
        return SEAHEAT_OK;
    }
    if (is_daily_files(&writer->contents)) {
        return SEAHEAT_OK;
    }
    const int field = 1 + (int)writer->contents.settings->percentile_count;
    return field_file_write(writer->files[0], field, (size_t)slot_index, cells, samples, error);
}

seaheat_status curve_writer_finish(curve_writer *writer, const seaheat_run_options *run,
                                   seaheat_error *error)
{
    if (writer->table) {
        return is_leader(run) ? curve_table_write(writer->table, error) : SEAHEAT_OK;
    }
    for (int i = 0; i < file_count(&writer->contents); i++) {
        TRY(field_file_finish(writer->files[i], run, error));
    }
    return SEAHEAT_OK;
}

void curve_writer_destroy(curve_writer *writer)
{
    if (!writer) {
        return;
    }
    for (int i = 0; i < MAX_SLOTS; i++) {
        field_file_destroy(writer->files[i]);
    }
    free(writer->table);
    free(writer);
}
