#include "product/provenance.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "output/csv.h"
#include "output/json_attributes.h"
#include "product/subject.h"

static void text(netcdf_writer *netcdf, const char *name, const char *value)
{
    netcdf_text(netcdf, NC_GLOBAL, name, value);
}

static void integer(netcdf_writer *netcdf, const char *name, double value)
{
    netcdf_number(netcdf, NC_GLOBAL, name, NC_INT, value);
}

static void numbers(netcdf_writer *netcdf, const char *name, size_t count, const double *values)
{
    if (count > 0) {
        netcdf_numbers(netcdf, NC_GLOBAL, name, NC_DOUBLE, count, values);
    }
}

static void lines(netcdf_writer *netcdf, const char *name, const seaheat_text_list *list)
{
    char *joined = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&joined, &length);
    for (size_t i = 0; stream && i < list->count; i++) {
        fprintf(stream, "%s%s", i ? "\n" : "", list->items[i]);
    }
    if (!stream || fclose(stream) != 0) {
        netcdf_note(netcdf, NC_ENOMEM);
    }
    text(netcdf, name, length > 0 ? joined : NULL);
    free(joined);
}

void record_origin(netcdf_writer *netcdf, const char *title, const char *command)
{
    text(netcdf, "Conventions", "CF-1.8");
    text(netcdf, "title", title);
    text(netcdf, "source", short_print("seaheat %s", seaheat_version()).text);
    text(netcdf, "history", command ? command : "libseaheat");
    text(netcdf, "seaheat_version", seaheat_version());
    integer(netcdf, "seaheat_format_version", FORMAT_VERSION);
}

static void record_means(netcdf_writer *netcdf, const cell_origin *origin)
{
    const size_t count = origin->mean_count;
    if (count == 0) {
        return;
    }
    double *counts = malloc(5 * count * sizeof *counts);
    if (!counts) {
        netcdf_note(netcdf, NC_ENOMEM);
        return;
    }
    double *distances = counts + 3 * count;
    for (size_t i = 0; i < count; i++) {
        mean_to_numbers(&origin->means[i], counts + 3 * i, distances + 2 * i);
    }
    numbers(netcdf, "area_mean_cells", 3 * count, counts);
    numbers(netcdf, "area_mean_distances", 2 * count, distances);
    free(counts);
}

/* What recall_subject needs beside the flags. */
static void record_subject(netcdf_writer *netcdf, const source_facts *source)
{
    const result_subject own = subject_of(source);
    const cell_origin *cells = &own.origin;
    text(netcdf, "input_standard_name", source->names.standard_name);
    text(netcdf, "input_long_name", source->names.long_name);
    text(netcdf, "quantity",
         own.quantity == QUANTITY_WATER   ? "water"
         : own.quantity == QUANTITY_OTHER ? "other"
                                          : "unstated");
    numbers(netcdf, "level_coordinate", !isnan(own.level), &own.level);
    text(netcdf, "member_coordinate", source->member);
    numbers(netcdf, "cell_diagonal", own.is_point, &cells->diagonal);
    record_means(netcdf, cells);
}

void record_input(netcdf_writer *netcdf, const source_facts *source)
{
    const seaheat_input_options *input = source->input;
    text(netcdf, "input_variable", source->variable);
    integer(netcdf, "input_files", (double)source->files);
    integer(netcdf, "input_days", (double)source->days);
    integer(netcdf, "absent_days", (double)source->absent_days);
    lines(netcdf, "skipped_files", &source->skipped_files);
    if (input->level >= 0) {
        integer(netcdf, "level", input->level);
    }
    text(netcdf, "all_levels", input->all_levels ? "true" : NULL);
    if (input->member >= 0) {
        integer(netcdf, "member", input->member);
    }
    text(netcdf, "mask_variable", input->mask_variable);
    numbers(netcdf, "mask_value", input->mask_variable && !isnan(input->mask_value),
            &input->mask_value);
    text(netcdf, "ice_variable", input->ice_variable);
    numbers(netcdf, "ice_limit", input->ice_variable != NULL, &input->ice_limit);
    numbers(netcdf, "region", input->has_region ? 4 : 0,
            (double[]){input->west, input->east, input->south, input->north});
    numbers(netcdf, "point", input->has_point ? 2 : 0,
            (double[]){input->longitude, input->latitude});
    text(netcdf, "sites_file", input->sites);
    text(netcdf, "regions_file", input->regions);
    if (source->regions) {
        lines(netcdf, "region_names",
              &(seaheat_text_list){source->regions->names, source->regions->count});
    }
    numbers(netcdf, "input_missing_values", input->missing_value_count, input->missing_values);
    text(netcdf, "quality", input->quality);
    text(netcdf, "area_mean", input->area_mean ? "true" : NULL);
    text(netcdf, "daily_mean", input->daily_mean ? "true" : NULL);
    if (input->fill_gaps > 0) {
        integer(netcdf, "fill_gaps", input->fill_gaps);
    }
    record_subject(netcdf, source);
}

const char *const method_names[] = {"linear", "hazen", "median_unbiased"};
const char *const leap_day_names[] = {
    [SEAHEAT_LEAP_DAY_AVERAGE] = "average", [SEAHEAT_LEAP_DAY_OMIT] = "omit"};
const char *const edges_names[] = {
    [SEAHEAT_EDGES_RECORD] = "record", [SEAHEAT_EDGES_BASELINE] = "baseline"};

const char *const pool_names[] = {
    [SEAHEAT_POOL_VALUES] = "values", [SEAHEAT_POOL_ANOMALIES] = "anomalies"};
const char *const trend_names[] = {[SEAHEAT_TREND_LINEAR] = "linear", [SEAHEAT_TREND_SEN] = "sen"};

short_text days_text(seaheat_month_day first, seaheat_month_day last)
{
    return short_print("%02d-%02d:%02d-%02d", first.month, first.day, last.month, last.day);
}

void record_traits(netcdf_writer *netcdf, curve_traits traits)
{
    text(netcdf, "detrend", traits.has_slopes ? "true" : NULL);
    text(netcdf, "preset", traits.is_like_heatwaver ? "heatwaver" : NULL);
}

void record_climatology(netcdf_writer *netcdf, const seaheat_climatology_options *settings)
{
    if (settings->moving_years > 0) {
        integer(netcdf, "moving", settings->moving_years);
    } else {
        text(netcdf, "baseline",
             short_print("%d:%d", settings->first_year, settings->last_year).text);
    }
    text(netcdf, "days", days_text(settings->first_day, settings->last_day).text);
    integer(netcdf, "half_window", settings->half_window);
    numbers(netcdf, "percentiles", settings->percentile_count, settings->percentiles);
    text(netcdf, "method", method_names[settings->method]);
    integer(netcdf, "smooth", settings->smooth);
    text(netcdf, "leap_day", leap_day_names[settings->leap_day]);
    text(netcdf, "edges", edges_names[settings->edges]);
    integer(netcdf, "min_samples", settings->min_samples);
    text(netcdf, "keeps_season_ends", settings->keeps_season_ends ? "true" : NULL);
    text(netcdf, "pool", settings->pool != SEAHEAT_POOL_VALUES ? pool_names[settings->pool] : NULL);
    text(netcdf, "centred", settings->is_centred ? "true" : NULL);
    text(netcdf, "leave_out", settings->leaves_out ? "true" : NULL);
    record_traits(netcdf, traits_of(settings));
}

/* The others are the same for all of its kind, or the library's own. */
static bool is_inherited(const attribute *own)
{
    static const char *const general[] = {"Conventions", "title", "source",
                                          "seaheat_format_version"};
    bool is = *own->name != '_' && own->type != STORED_OTHER;
    for (size_t i = 0; i < COUNT_OF(general); i++) {
        is &= !same_name(own->name, general[i]);
    }
    /* Zarr allows any name, and netCDF does not. */
    return is &&
           own->name[strspn(own->name,
                            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] ==
               '\0';
}

void record_inherited(netcdf_writer *netcdf, const char *prefix, const variable *globals)
{
    for (size_t i = 0; i < globals->attribute_count; i++) {
        const attribute *own = &globals->attributes[i];
        const short_text name = short_print("%s_%s", prefix, own->name);
        if (!is_inherited(own)) {
            continue;
        }
        if (own->type == STORED_TEXT) {
            text(netcdf, name.text, own->text);
        } else if (own->type < STORED_FLOAT32 && own->count == 1 &&
                   fabs(*own->numbers) <= INT32_MAX) {
            integer(netcdf, name.text, *own->numbers);
        } else {
            numbers(netcdf, name.text, own->count, own->numbers);
        }
    }
}

seaheat_status protect_inputs(const day_source *source, const char *path, seaheat_error *error)
{
    char beside[PATH_MAX];
    snprintf(beside, sizeof beside, "%s.json", path);
    TRY(source_protect(source, path, error));
    return is_csv_path(path) ? source_protect(source, beside, error) : SEAHEAT_OK;
}

seaheat_status record_beside_csv(staging *place, recorder record, const void *context,
                                 seaheat_error *error)
{
    if (!place || !is_csv_path(place->given) || !is_leader(place->run)) {
        return SEAHEAT_OK;
    }
    const char *path = staging_add_beside(place, ".json");
    TRY(ALLOCATED(path, error));
    netcdf_writer gathered = {.notes = json_object()};
    TRY(ALLOCATED(gathered.notes, error));
    record(&gathered, context);
    json_object_del(gathered.notes, "Conventions");
    unlink(path); /* a stopped run's */
    const int cause =
        gathered.failure == NC_NOERR ? write_json(path, gathered.notes, false) : ENOMEM;
    json_decref(gathered.notes);
    return judge_write(place->given, cause, error);
}
