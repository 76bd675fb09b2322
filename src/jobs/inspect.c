/* seaheat_inspect: what an input holds, faults included. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/options.h"

#include "source/archive/scan.h"

typedef struct {
    seaheat_inventory facts; /* first, so that the caller's pointer leads back here */
    arena memory;
    bool is_out_of_memory;
} inventory_box;

static const char *keep(inventory_box *box, const char *text)
{
    const char *copy = arena_print(&box->memory, "%s", text ? text : "");
    box->is_out_of_memory |= !copy;
    return copy ? copy : "";
}

static void append(inventory_box *box, seaheat_text_list *list, const char *text)
{
    const char **items = arena_grow(&box->memory, (void *)list->items, list->count, sizeof *items);
    box->is_out_of_memory |= !items;
    if (items) {
        items[list->count++] = keep(box, text);
        list->items = items;
    }
}

static void find_extent(const grid *cells, int which, double *low, double *high)
{
    const coordinate *places = &cells->coordinates[which];
    const size_t count = coordinate_size(cells, places);
    *low = *high = NAN;
    for (size_t i = 0; places->values && i < count; i++) {
        *low = fmin(*low, places->values[i]);
        *high = fmax(*high, places->values[i]);
    }
}

static void describe_grid(inventory_box *box, const catalog *files)
{
    seaheat_inventory *facts = &box->facts;
    facts->variable = keep(box, files->names.name);
    facts->units = keep(box, files->names.units);
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        if (files->grid.dimensions[axis]) {
            facts->shape[facts->dimensions.count] = files->grid.shape[axis];
            append(box, &facts->dimensions, files->grid.dimensions[axis]);
        }
    }
    facts->cells = grid_cells(&files->grid);
    facts->levels = files->levels;
    facts->members = member_count(&files->stack);
    find_extent(&files->grid, LONGITUDE, &facts->west, &facts->east);
    find_extent(&files->grid, LATITUDE, &facts->south, &facts->north);
}

static void describe_days(inventory_box *box, const timeline *record)
{
    seaheat_inventory *facts = &box->facts;
    const calendar_kind calendar = record->calendar;
    facts->calendar = calendar_name(calendar);
    facts->first_date = keep(box, day_text(calendar, record->days[0].day).text);
    facts->last_date = keep(box, day_text(calendar, record->days[record->day_count - 1].day).text);
    facts->days = record->day_count;
    facts->steps_per_day = (size_t)record->steps_per_day;
    for (size_t i = 0; i < record->day_count; i++) {
        const record_day *day = &record->days[i];
        if (i > 0 && day->day - day[-1].day > 1) {
            const day_range gap = {day[-1].day + 1, day->day - 1};
            facts->absent_day_count += (size_t)(gap.last - gap.first) + 1;
            append(box, &facts->absent_days, range_text(calendar, gap).text);
        }
        if (repeated_step(record, day)) {
            append(box, &facts->repeated_days, day_text(calendar, day->day).text);
        }
    }
}

static void describe_storage(inventory_box *box, const source_file *file)
{
    arena scratch = {0};
    const char *text =
        file->table ? file->table->description : array_describe(&file->values.array, &scratch);
    box->is_out_of_memory |= !text;
    bool is_new = text;
    for (size_t i = 0; is_new && i < box->facts.storage.count; i++) {
        is_new = strcmp(text, box->facts.storage.items[i]) != 0;
    }
    if (is_new) {
        append(box, &box->facts.storage, text);
    }
    arena_free(&scratch);
}

static void describe_files(inventory_box *box, const archive *source)
{
    seaheat_inventory *facts = &box->facts;
    facts->type = stored_name(source->block_kinds[0]->values.coding.type);
    facts->reader = source->facts.reader;
    for (size_t i = 0; i < source->catalog.file_count; i++) {
        const source_file *file = &source->catalog.files[i];
        if (file->state == FILE_DAMAGED || file->failed_to_read) {
            append(box, &facts->damaged_files, file->fault);
        } else if (file->state == FILE_OTHER_DATA) {
            append(box, &facts->other_files, file->found.path);
        } else if (file->state == FILE_USABLE) {
            facts->files++;
            describe_storage(box, file);
        }
    }
}

static void list_problems(inventory_box *box, const archive *source)
{
    for (const record_check *check = record_checks; *check; check++) {
        seaheat_error problem;
        if ((*check)(source, &problem) != SEAHEAT_OK) {
            append(box, &box->facts.problems, problem.message);
        }
    }
}

static seaheat_status verify_values(inventory_box *box, archive *source, bool verify,
                                    seaheat_error *error)
{
    const day_filter all = every_day();

    TRY(settle_days(source, &all, error));
    const double width = (double)stored_bytes(source->block_kinds[0]->values.coding.type);
    const double values =
        (double)source->record.step_count * (double)grid_cells(source->facts.grid);
    if (verify || values * width < (double)GIB) {
        TRY(scan_archive(source, &(scanner){.name = "verifying"}, error));
        box->facts.values_verified = true;
        TRY(source_conclude(&source->base, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status take_stock(inventory_box *box, archive *source, bool verify,
                                 seaheat_error *error)
{
    const day_filter all = every_day();
    source->input.skip_bad_files = true;
    TRY(archive_list(source, &all, error));
    list_problems(box, source);
    describe_grid(box, &source->catalog);
    describe_days(box, &source->record);

    const seaheat_status status = verify_values(box, source, verify, error);
    if (status == SEAHEAT_ERROR_INPUT && source->block_kinds) {
        append(box, &box->facts.problems, error->message);
    } else {
        TRY(status);
    }
    describe_files(box, source);
    return box->is_out_of_memory ? OUT_OF_MEMORY(error) : SEAHEAT_OK;
}

seaheat_status seaheat_inspect(const seaheat_input_options *input, const seaheat_run_options *run,
                               bool verify, seaheat_inventory **inventory, seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    seaheat_run_options settled;
    day_source *source;
    TRY(run_options_import(&settled, run, error));
    TRY(archive_open(input, &settled, false, &source, error));
    inventory_box *box = calloc(1, sizeof *box);
    const seaheat_status status =
        box ? take_stock(box, (archive *)source, verify, error) : OUT_OF_MEMORY(error);
    source_close(source);
    if (status != SEAHEAT_OK) {
        seaheat_inventory_free((seaheat_inventory *)box);
        return status;
    }
    *inventory = &box->facts;
    return SEAHEAT_OK;
}

void seaheat_inventory_free(seaheat_inventory *inventory)
{
    inventory_box *box = (inventory_box *)inventory;
    if (box) {
        arena_free(&box->memory);
        free(box);
    }
}
