#include "product/curves.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "output/zarr/place.h"
#include "product/provenance.h"

_Static_assert(SEAHEAT_MAX_PERCENTILES + 3 <= MAX_PRODUCT_VARIABLES,
               "a product must have room for them");

static bool is_daily_files(const curve_contents *contents)
{
    return contents->output->layout == SEAHEAT_LAYOUT_MCC2026;
}

product_variable curve_variable(seaheat_layout layout, variable_meaning meaning)
{
    static const struct {
        const char *names[2]; /* in the cf and the mcc2026 layout */
        const char *long_name;
    } rows[] = {
        [MEANING_MEAN] = {{"mean", "Climmean"}, "climatological mean"},
        [MEANING_THRESHOLD] = {{"threshold", "P90_sst"}, "threshold at percentile"},
        [MEANING_SLOPE] = {{"slope", NULL}, "trend that is taken out of the curves"},
        [MEANING_AMOUNT] = {{"samples", NULL}, "number of values in the pool"},
    };
    const bool is_count = meaning == MEANING_AMOUNT;
    return (product_variable){.name = rows[meaning].names[layout == SEAHEAT_LAYOUT_MCC2026],
                              .long_name = rows[meaning].long_name,
                              .units = is_count ? "1" : NULL,
                              .type = is_count ? NC_INT : NC_DOUBLE,
                              .meaning = meaning,
                              .has_steps = meaning != MEANING_SLOPE,
                              .has_gaps = !is_count};
}

static product_variable temperature_curve(const curve_contents *contents, variable_meaning meaning)
{
    product_variable curve = curve_variable(contents->output->layout, meaning);
    curve.units = contents->source->units;
    curve.type = contents->output->float32 ? NC_FLOAT : NC_DOUBLE;
    return curve;
}

/* Those after the first have names like "threshold_p97_5". */
static void add_threshold(product_table *self, const curve_contents *contents, size_t index)
{
    product_variable curve = temperature_curve(contents, MEANING_THRESHOLD);
    curve.percentile = contents->settings->percentiles[index];
    curve.long_name =
        keep_text(self, short_print("%s %.10g", curve.long_name, curve.percentile).text);
    if (index > 0) {
        short_text name = short_print("%s_p%.10g", curve.name, curve.percentile);
        for (char *mark = strpbrk(name.text, ".,-"); mark; mark = strpbrk(mark, ".,-")) {
            *mark = '_';
        }
        curve.name = keep_text(self, name.text);
    }
    add_variable(self, curve);
}

static void describe_curves(product_table *self, const curve_contents *contents)
{
    const bool is_daily = is_daily_files(contents);
    const grid *cells = contents->source->grid;
    *self = (product_table){.cells = is_daily ? mcc2026_grid(cells) : *cells,
                            .steps = (size_t)contents->slot_count,
                            .calendar = contents->source->calendar,
                            .compress = contents->output->compress,
                            .tile_columns = likely_tile_columns(&contents->source->storage),
                            .frame = is_daily ? &mcc2026_frame : &cf_frame,
                            .context = contents};
    add_variable(self, temperature_curve(contents, MEANING_MEAN));
    for (size_t i = 0; i < contents->settings->percentile_count; i++) {
        add_threshold(self, contents, i);
    }
    if (!is_daily) {
        add_variable(self, curve_variable(SEAHEAT_LAYOUT_CF, MEANING_AMOUNT));
    }
    if (contents->settings->detrends) {
        product_variable slope = temperature_curve(contents, MEANING_SLOPE);
        slope.units = slope.units && *slope.units
                          ? keep_text(self, short_print("%s year-1", slope.units).text)
                          : NULL;
        add_variable(self, slope);
    }
}

seaheat_status check_table_options(const seaheat_output_options *output, seaheat_error *error)
{
    const bool is_csv = is_csv_path(output->path);
    if (output->layout != SEAHEAT_LAYOUT_CF && (is_csv || is_store_path(output->path))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "%s: the mcc2026 layout is a folder of netCDF files; for %s, pass --layout cf",
                    output->path, is_csv ? "a CSV" : "Zarr");
    }
    if (is_csv && (output->float32 || output->compress > 0)) {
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
        const seaheat_input_options *input = contents->source->input;
        const bool are_series = input->has_point || input->sites || input->area_mean;
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: a CSV holds one cell, but the job has %zu; %sname the output .nc", path,
                    cell_count, are_series ? "" : "pass --point or --area-mean, or ");
    }
    if (!is_daily_files(contents)) {
        return path ? protect_inputs(source, path, error) : SEAHEAT_OK;
    }
    const grid *cells = contents->source->grid;
    if (is_stacked(cells)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the mcc2026 layout has no members or levels; choose one with --member or "
                    "--level, or pass --layout cf",
                    contents->source->input->paths[0]);
    }
    if (!grid_is_rectilinear(cells) || coordinate_axis(cells, LATITUDE) != ROWS) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the mcc2026 layout needs a grid with one-dimensional latitude and "
                    "longitude; pass --layout cf",
                    contents->source->input->paths[0]);
    }
    for (int i = 0; path && i < contents->slot_count; i++) {
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%s/%s", path, mcc2026_file(&contents->slots[i]).text);
        TRY(source_protect(source, file, error));
    }
    return SEAHEAT_OK;
}

output_needs curve_needs(const curve_contents *contents)
{
    product_table curves;
    describe_curves(&curves, contents);
    const output_needs needs = {product_bytes(&curves), .resident = netcdf_sink_bytes(&curves)};
    arena_free(&curves.memory);
    return needs;
}

seaheat_status open_curve_files(sink *self, const curve_contents *contents, staging *staged,
                                seaheat_error *error)
{
    const product_table *curves = &self->contents;
    describe_curves(&self->contents, contents);
    if (is_csv_path(staged->given)) {
        TRY(record_beside_csv(staged, record_curve_settings, contents, error));
        return sink_open_series(self, staged, error);
    }
    const uint64_t header_bytes = 32768;
    if (!staged->is_reused && curves->compress == 0) {
        TRY(staging_check_space(
            staged, product_bytes(curves) + product_files(curves) * header_bytes, error));
    }
    return sink_open_netcdf(self, staged, true, error);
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
    self->arrays[2 + count] = arrays->slope;
    return sink_open_arrays(self, error);
}
