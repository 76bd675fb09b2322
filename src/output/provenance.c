#include "output/provenance.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "storage/header.h"

/* Raised only when a reader of the earlier format would misread a file. */
enum {
    FORMAT_VERSION = 1
};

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

void record_input(netcdf_writer *netcdf, const archive_facts *source)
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
    text(netcdf, "mask_variable", input->mask_variable);
    numbers(netcdf, "mask_value", input->mask_variable && !isnan(input->mask_value),
            &input->mask_value);
    text(netcdf, "ice_variable", input->ice_variable);
    numbers(netcdf, "ice_limit", input->ice_variable != NULL, &input->ice_limit);
    numbers(netcdf, "region", input->has_region ? 4 : 0,
            (double[]){input->west, input->east, input->south, input->north});
    numbers(netcdf, "point", input->has_point ? 2 : 0,
            (double[]){input->longitude, input->latitude});
    numbers(netcdf, "input_missing_values", input->missing_value_count, input->missing_values);
    text(netcdf, "quality", input->quality);
    text(netcdf, "area_mean", input->area_mean ? "true" : NULL);
    text(netcdf, "daily_mean", input->daily_mean ? "true" : NULL);
    if (input->fill_gaps > 0) {
        integer(netcdf, "fill_gaps", input->fill_gaps);
    }
}

static bool recall_numbers(int id, const char *name, size_t count, double *values)
{
    size_t length;
    return nc_inq_attlen(id, NC_GLOBAL, name, &length) == NC_NOERR && length == count &&
           nc_get_att_double(id, NC_GLOBAL, name, values) == NC_NOERR;
}

static int recall_options(int id, void *context)
{
    seaheat_input_options *input = context;
    double box[4] = {0};
    double other[2];
    size_t length;
    input->area_mean = nc_inq_attlen(id, NC_GLOBAL, "area_mean", &length) == NC_NOERR;
    input->has_region = recall_numbers(id, "region", 4, box);
    input->has_point = recall_numbers(id, "point", 2, other);
    if (recall_numbers(id, "level", 1, other) && other[0] >= 0 && other[0] <= INT32_MAX) {
        input->level = (int)other[0];
    }
    input->west = box[0];
    input->east = box[1];
    input->south = box[2];
    input->north = box[3];
    return NC_NOERR;
}

seaheat_status recall_input(const input_file *file, seaheat_input_options *input,
                            seaheat_error *error)
{
    seaheat_input_options_init(input, sizeof *input);
    return library_visit(file, recall_options, input, error);
}

short_text days_text(const seaheat_climatology_options *settings)
{
    return short_print("%02d-%02d:%02d-%02d", settings->first_day.month, settings->first_day.day,
                       settings->last_day.month, settings->last_day.day);
}

const char *method_name(const seaheat_climatology_options *settings)
{
    static const char *const methods[] = {"linear", "hazen", "median_unbiased"};
    return methods[settings->method];
}

const char *leap_day_name(const seaheat_climatology_options *settings)
{
    return settings->leap_day == SEAHEAT_LEAP_DAY_OMIT ? "omit" : "average";
}

const char *edges_name(const seaheat_climatology_options *settings)
{
    return settings->edges == SEAHEAT_EDGES_BASELINE ? "baseline" : "record";
}

void record_climatology(netcdf_writer *netcdf, const seaheat_climatology_options *settings)
{
    text(netcdf, "baseline", short_print("%d:%d", settings->first_year, settings->last_year).text);
    text(netcdf, "days", days_text(settings).text);
    integer(netcdf, "half_window", settings->half_window);
    numbers(netcdf, "percentiles", settings->percentile_count, settings->percentiles);
    text(netcdf, "method", method_name(settings));
    integer(netcdf, "smooth", settings->smooth);
    text(netcdf, "leap_day", leap_day_name(settings));
    text(netcdf, "edges", edges_name(settings));
    integer(netcdf, "min_samples", settings->min_samples);
    text(netcdf, "keeps_season_ends", settings->keeps_season_ends ? "true" : NULL);
}
