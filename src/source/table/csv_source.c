/* Tables as the files of a catalog: a single cell, with a time step for each row. */
#include <float.h>
#include <string.h>

#include "cf/names.h"
#include "cf/results.h"
#include "source/archive/catalog.h"

/* ---- Which files are tables ---------------------------------------------------------------- */

static content_kind content_of(const source_file *file)
{
    content_kind content;
    if (file_content(file->handle, &content, NULL) != SEAHEAT_OK) {
        return CONTENT_OTHER;
    }
    return content == CONTENT_OTHER && is_utf16(file->found.path) ? CONTENT_TEXT : content;
}

/* Earlier jobs may have left theirs in a folder of tables. */
static bool is_netcdf_result(const catalog *self, const source_file *file)
{
    open_file opened;
    const bool is_result = open_source(self, file, &opened, NULL) == SEAHEAT_OK &&
                           type_of_result(&opened.contents) != RESULT_NONE;
    close_source(&opened);
    return is_result;
}

static bool has_netcdf_input(const catalog *self)
{
    for (const source_file *file = self->files; file < self->files + self->file_count; file++) {
        const content_kind content = content_of(file);
        const bool is_netcdf = content == CONTENT_NETCDF || is_named_like(file->found.path, NULL);
        if (file->found.is_named ? content != CONTENT_TEXT
                                 : is_netcdf && !is_netcdf_result(self, file)) {
            return true;
        }
    }
    return false;
}

static file_state first_state(const source_file *file)
{
    if (file->found.is_named) {
        return FILE_USABLE;
    }
    const content_kind content = content_of(file);
    const text_kind kind =
        content == CONTENT_TEXT ? kind_of_text(file->found.path) : TEXT_WITHOUT_TABLE;
    return kind == TEXT_WITH_TABLE                                 ? FILE_USABLE
           : kind == TEXT_WITH_RESULT || content == CONTENT_NETCDF ? FILE_BYSTANDER
                                                                   : FILE_UNOPENED;
}

/* A file without a table is a note or the like, unless its name or its packing says otherwise. */
static seaheat_status judge_stray(const catalog *self, source_file *file, seaheat_error *error)
{
    const char *path = file->found.path;
    const char *ending = strrchr(file_name(path), '.');
    if (content_of(file) == CONTENT_GZIP) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is a gzip file among tables; unpack it, or move it away", path);
    }
    file->state = ending && strcasecmp(ending, ".csv") == 0 ? FILE_OTHER_DATA : FILE_BYSTANDER;
    for (const source_file *other = self->files; other < self->files + self->file_count; other++) {
        if (other->state == FILE_USABLE && is_named_like(path, other->found.path)) {
            file->state = FILE_DAMAGED;
            seaheat_error fault;
            error_set(&fault, "%s: holds no table of dated values, though named like %s", path,
                      other->found.path);
            return blame_file(file, fault.message, error);
        }
    }
    return SEAHEAT_OK;
}

/* Gives every file its state, if any is a table. */
static seaheat_status find_tables(catalog *self, size_t *count, seaheat_error *error)
{
    source_file *const end = self->files + self->file_count;
    for (source_file *file = self->files; file < end; file++) {
        file->state = first_state(file);
        file->version = file_last_version(file->handle);
    }
    const bool has_tables = first_in_state(self, FILE_USABLE, count);
    for (source_file *file = self->files; file < end; file++) {
        if (!has_tables) {
            file->state = FILE_UNOPENED;
        } else if (file->state == FILE_UNOPENED) {
            TRY(judge_stray(self, file, error));
        }
    }
    return SEAHEAT_OK;
}

/* ---- Their series -------------------------------------------------------------------------- */

static grid one_cell(const table_series *table)
{
    grid cell = {.shape = {1, 1}};
    if (fabs(table->latitude) <= 90 && fabs(table->longitude) <= 360) {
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

static void describe_file(const catalog *self, const table_series *part, source_file *file)
{
    file->table = part;
    file->times =
        (time_steps){.calendar = self->calendar, .instants = part->instants, .count = part->count};
    file->scale = self->names.units ? part->scale : SCALE_NONE;
    file->values.array.is_direct = true;
    file->values.coding =
        (value_coding){.type = STORED_FLOAT64, .low = -DBL_MAX, .high = DBL_MAX, .scale = 1};
    for (size_t i = 0; i < self->input->missing_value_count; i++) {
        add_marker(&file->values.coding, self->input->missing_values[i]);
    }
}

static seaheat_status read_tables(catalog *self, size_t count, seaheat_error *error)
{
    source_file *const end = self->files + self->file_count;
    const char **paths;
    table_series *parts;
    TRY(ALLOCATE(&self->memory, paths, count, error));
    TRY(ALLOCATE(&self->memory, parts, count, error));
    const char **next_path = paths;
    for (const source_file *file = self->files; file < end; file++) {
        if (file->state == FILE_USABLE) {
            *next_path++ = file->found.path;
        }
    }
    TRY(table_read(paths, count, self->input, self->run, &self->memory, parts, error));
    self->main_file = first_in_state(self, FILE_USABLE, &count);
    self->names.name = parts->name;
    self->names.units = parts->units;
    self->quantity = parts->quantity;
    self->calendar = parts->calendar;
    self->grid = one_cell(parts);
    self->levels = 1;
    for (source_file *file = self->files; file < end; file++) {
        if (file->state == FILE_USABLE) {
            describe_file(self, parts++, file);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status adopt_csv(catalog *self, seaheat_error *error)
{
    const seaheat_input_options *input = self->input;
    size_t count = 0;
    if (!has_netcdf_input(self)) {
        TRY(find_tables(self, &count, error));
    }
    if (count == 0) {
        return SEAHEAT_OK;
    }
    if (input->mask_variable || input->ice_variable || input->level > 0 || input->member > 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: --mask, --ice and --level are for netCDF, as is --member; leave them out "
                    "for a CSV",
                    input->paths[0]);
    }
    return read_tables(self, count, error);
}
