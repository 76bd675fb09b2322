/* A CSV as the one file of a catalog: a single cell, with a time step for each row. */
#include <float.h>

#include "archive/catalog.h"

static bool is_named_text(const source_file *file)
{
    content_kind content;
    return file->found.is_named && file_content(file->handle, &content, NULL) == SEAHEAT_OK &&
           content == CONTENT_TEXT;
}

static seaheat_status check_options(const catalog *self, seaheat_error *error)
{
    const seaheat_input_options *input = self->input;
    const char *path = self->files[0].found.path;
    if (self->file_count > 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: not a netCDF file, and a CSV must be the only input; join the rows of the "
                    "%zu files in one",
                    path, self->file_count);
    }
    if (input->mask_variable || input->ice_variable || input->level > 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: --mask, --ice and --level are for netCDF; leave them out for a CSV", path);
    }
    return SEAHEAT_OK;
}

static grid one_cell(const table_series *table)
{
    grid cell = {.shape = {1, 1}};
    if (!isnan(table->latitude) && !isnan(table->longitude)) {
        cell.coordinates[LATITUDE] = (coordinate){.name = "lat",
                                                  .values = &table->latitude,
                                                  .units = "degrees_north",
                                                  .standard_name = "latitude"};
        cell.coordinates[LONGITUDE] = (coordinate){.name = "lon",
                                                   .values = &table->longitude,
                                                   .units = "degrees_east",
                                                   .standard_name = "longitude"};
    }
    return cell;
}

static void describe_file(const catalog *self, const table_series *table, source_file *file)
{
    file->state = FILE_USABLE;
    file->table = table;
    file->times = (time_steps){table->calendar, table->instants, table->count};
    file->values.array.is_direct = true;
    file->values.rules =
        (value_rules){.type = STORED_FLOAT64, .low = -DBL_MAX, .high = DBL_MAX, .scale = 1};
    for (size_t i = 0; i < self->input->missing_value_count; i++) {
        add_marker(&file->values.rules, self->input->missing_values[i]);
    }
}

seaheat_status adopt_csv(catalog *self, seaheat_error *error)
{
    for (size_t i = 0; i < self->file_count; i++) {
        if (!is_named_text(&self->files[i])) {
            return SEAHEAT_OK;
        }
    }
    TRY(check_options(self, error));
    source_file *file = &self->files[0];
    table_series *table = arena_array(&file->memory, 1, sizeof *table);
    if (!table) {
        return OUT_OF_MEMORY(error);
    }
    TRY(table_read(file->found.path, self->input, self->run, &file->memory, table, error));
    describe_file(self, table, file);
    self->lead = file;
    self->variable = table->name;
    self->units = table->units;
    self->calendar = table->calendar;
    self->grid = one_cell(table);
    self->levels = 1;
    return SEAHEAT_OK;
}
