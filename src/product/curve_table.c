#include "product/curve_table.h"

#include <stdlib.h>

#include "output/csv.h"
#include "product/curve_layouts.h"

seaheat_status check_table_options(const seaheat_output_options *output, seaheat_error *error)
{
    if (!is_csv_path(output->path)) {
        return SEAHEAT_OK;
    }
    if (output->layout != SEAHEAT_LAYOUT_CF) {
        return FAIL(
            error, SEAHEAT_ERROR_USAGE,
            "%s: the mcc2026 layout is a folder of netCDF files; for a CSV, pass --layout cf",
            output->path);
    }
    if (output->float32 || output->compress > 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "%s: --float32 and --compress are for netCDF; leave them out, or name the "
                    "output .nc",
                    output->path);
    }
    return SEAHEAT_OK;
}

curve_table *curve_table_create(staging *stage, const curve_contents *contents)
{
    curve_table *table = calloc(1, sizeof *table);
    if (table) {
        table->stage = stage;
        table->contents = contents;
    }
    return table;
}

static void add_names(csv_rows *rows, const seaheat_climatology_options *settings)
{
    csv_add_text(rows, "slot");
    csv_add_text(rows, "month");
    csv_add_text(rows, "day");
    csv_add_text(rows, "mean");
    for (size_t i = 0; i < settings->percentile_count; i++) {
        csv_add_text(rows, threshold_name(settings, i).text);
    }
    csv_add_text(rows, "samples");
    csv_end_row(rows);
}

static void add_slot(csv_rows *rows, const curve_table *table, int index)
{
    const slot *day = &table->contents->slots[index];
    csv_add_integer(rows, day->number);
    csv_add_integer(rows, day->month);
    csv_add_integer(rows, day->day);
    for (size_t curve = 0; curve <= table->contents->settings->percentile_count; curve++) {
        csv_add_number(rows, table->curves[curve][index]);
    }
    csv_add_integer(rows, table->samples[index]);
    csv_end_row(rows);
}

seaheat_status curve_table_write(const curve_table *table, seaheat_error *error)
{
    csv_file file = {0};
    TRY(csv_file_open(&file, table->stage, error));
    csv_rows rows = {0};
    add_names(&rows, table->contents->settings);
    for (int i = 0; i < table->contents->slot_count; i++) {
        add_slot(&rows, table, i);
    }
    const seaheat_status appended = csv_file_append(&file, &rows, error);
    const seaheat_status closed = csv_file_close(&file, appended == SEAHEAT_OK ? error : NULL);
    csv_rows_free(&rows);
    return appended == SEAHEAT_OK ? closed : appended;
}
