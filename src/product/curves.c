#include "product/curves.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "product/curve_frames.h"

_Static_assert(SEAHEAT_MAX_PERCENTILES + 2 <= MAX_PRODUCT_VARIABLES,
               "a product must have room for them");

static bool is_daily_files(const curve_contents *contents)
{
    return contents->output->layout == SEAHEAT_LAYOUT_MCC2026;
}

/* "threshold" for the first percentile, and names like "threshold_p97_5" for the others. */
static short_text threshold_name(const curve_contents *contents, size_t index)
{
    if (index == 0) {
        return short_print("%s", is_daily_files(contents) ? "P90_sst" : "threshold");
    }
    short_text name = short_print("threshold_p%.10g", contents->settings->percentiles[index]);
    for (char *mark = strpbrk(name.text, ".,-"); mark; mark = strpbrk(mark, ".,-")) {
        *mark = '_';
    }
    return name;
}

static void describe_curves(product_table *self, const curve_contents *contents)
{
    const bool is_daily = is_daily_files(contents);
    const grid *cells = contents->source->grid;
    *self = (product_table){.cells = is_daily ? mcc2026_grid(cells) : *cells,
                            .steps = (size_t)contents->slot_count,
                            .calendar = contents->source->calendar,
                            .compress = contents->output->compress,
                            .frame = is_daily ? &mcc2026_frame : &cf_frame,
                            .context = contents};
    product_variable curve = {.name = is_daily ? "Climmean" : "mean",
                              .long_name = "climatological mean",
                              .units = contents->source->units,
                              .type = contents->output->float32 ? NC_FLOAT : NC_DOUBLE,
                              .meaning = MEANING_MEAN,
                              .has_steps = true,
                              .has_gaps = true};
    add_variable(self, curve);
    for (size_t i = 0; i < contents->settings->percentile_count; i++) {
        curve.meaning = MEANING_THRESHOLD;
        curve.percentile = contents->settings->percentiles[i];
        curve.name = keep_text(self, threshold_name(contents, i).text);
        curve.long_name =
            keep_text(self, short_print("threshold at percentile %.10g", curve.percentile).text);
        add_variable(self, curve);
    }
    if (!is_daily) {
        add_variable(self, (product_variable){.name = "samples",
                                              .long_name = "number of values in the pool",
                                              .units = "1",
                                              .type = NC_INT,
                                              .has_steps = true});
    }
}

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
        snprintf(file, sizeof file, "%s/%s", path, mcc2026_file(&contents->slots[i]).text);
        TRY(source->calls->protect(source, file, error));
    }
    return SEAHEAT_OK;
}

uint64_t curve_bytes(const curve_contents *contents)
{
    product_table curves;
    describe_curves(&curves, contents);
    const uint64_t bytes = product_bytes(&curves);
    product_free(&curves);
    return bytes;
}

seaheat_status open_curve_files(sink *self, const curve_contents *contents, staging *stage,
                                seaheat_error *error)
{
    const product_table *curves = &self->contents;
    describe_curves(&self->contents, contents);
    if (is_csv_path(contents->output->path)) {
        return sink_open_series(self, stage, error);
    }
    const uint64_t header_bytes = 32768;
    if (!staging_is_reused(stage)) {
        TRY(staging_check_space(stage, product_bytes(curves) + product_files(curves) * header_bytes,
                                error));
    }
    return sink_open_netcdf(self, stage, true, error);
}

seaheat_status open_curve_arrays(sink *self, const curve_contents *contents,
                                 const seaheat_curves *arrays, seaheat_error *error)
{
    const size_t count = contents->settings->percentile_count;
    describe_curves(&self->contents, contents);
    self->arrays[0] = arrays->mean;
    for (size_t i = 0; i < count; i++) {
        self->arrays[1 + i] = arrays->thresholds[i];
    }
    self->arrays[1 + count] = arrays->samples;
    return sink_open_arrays(self, error);
}
