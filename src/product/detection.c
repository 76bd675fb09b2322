#include "product/detection.h"

#include <string.h>

#include "base/memory_limit.h"
#include "product/provenance.h"

nc_type real_type(const detection *job)
{
    return job->output->float32 ? NC_FLOAT : NC_DOUBLE;
}

size_t real_bytes(const detection *job)
{
    return job->output->float32 ? sizeof(float) : sizeof(double);
}

/* A length of time is in "day", since xarray turns what is in "days" into time differences. */
seaheat_error units_of(const detection *job, quantity kind, bool is_trend)
{
    const char *temperature = job->source->units;
    seaheat_error units = {""};
    if (kind == DATE) {
        error_set(&units, "days since %s 00:00:00",
                  day_text(job->source->calendar, job->first_day).text);
    } else if (kind == NUMBER) {
        error_set(&units, "%s", is_trend ? "year-1" : "1");
    } else if (kind == DAYS || kind == MEAN_DAYS) {
        error_set(&units, "day%s", is_trend ? " year-1" : "");
    } else if (temperature && kind != CATEGORY) {
        const char *time = kind == TEMPERATURE_DAYS   ? " day"
                           : kind == TEMPERATURE_RATE ? " day-1"
                                                      : "";
        error_set(&units, "%s%s%s", temperature, time, is_trend ? " year-1" : "");
    }
    return units;
}

void describe_variable(netcdf_writer *netcdf, int id, const detection *job, const char *long_name,
                       quantity kind, bool is_trend)
{
    const seaheat_error units = units_of(job, kind, is_trend);
    netcdf_text(netcdf, id, "long_name", long_name);
    netcdf_text(netcdf, id, "units", *units.message ? units.message : NULL);
    if (kind == DATE) {
        netcdf_text(netcdf, id, "calendar", calendar_name(job->source->calendar));
    } else if (kind == CATEGORY) {
        netcdf_numbers(netcdf, id, "flag_values", NC_BYTE, 5, (double[]){0, 1, 2, 3, 4});
        netcdf_text(netcdf, id, "flag_meanings", "none moderate strong severe extreme");
    }
}

void record_detection(netcdf_writer *netcdf, const detection *job, const char *subject)
{
    const calendar_kind calendar = job->source->calendar;
    const char *events = seeks_cold(job) ? "cold spells" : "heatwaves";
    record_origin(netcdf, short_print("%s marine %s", subject, events).text, job->output->command);
    record_input(netcdf, job->source);
    if (job->made) {
        record_climatology(netcdf, job->made);
    }
    netcdf_text(netcdf, NC_GLOBAL, "climatology_file", job->rules->climatology);
    netcdf_number(netcdf, NC_GLOBAL, "percentile", NC_DOUBLE, job->percentile);
    netcdf_text(netcdf, NC_GLOBAL, "period",
                short_print("%s:%s", day_text(calendar, job->first_day).text,
                            day_text(calendar, job->last_day).text)
                    .text);
    netcdf_number(netcdf, NC_GLOBAL, "min_duration", NC_INT, job->rules->min_duration);
    netcdf_number(netcdf, NC_GLOBAL, "max_gap", NC_INT, job->rules->max_gap);
    netcdf_number(netcdf, NC_GLOBAL, "min_coverage", NC_DOUBLE, job->rules->min_coverage);
    netcdf_number(netcdf, NC_GLOBAL, "ice_margin", NC_DOUBLE, applied_ice_margin(job));
}

void fit_writer(seaheat_run_options *run, size_t each)
{
    if (fit_threads(run, 0, each, NULL) != SEAHEAT_OK) {
        run->threads = 1;
    }
}

#define NARROW(type, converted)                                                                    \
    for (size_t i = 0; i < count; i++) {                                                           \
        const double value = values[i];                                                            \
        const type narrowed = (type)(converted);                                                   \
        memcpy((char *)values + i * sizeof narrowed, &narrowed, sizeof narrowed);                  \
    }

seaheat_status write_as(const field_file *file, int field, nc_type type, size_t step,
                        const cell_span *cells, double *values, seaheat_error *error)
{
    const size_t count = cells->count;
    if (type == NC_FLOAT) {
        NARROW(float, value)
    } else if (type == NC_BYTE) {
        NARROW(int8_t, isnan(value) ? NC_FILL_BYTE : value)
    } else if (type == NC_INT) {
        NARROW(int32_t, isnan(value) ? NC_FILL_INT : value)
    } else if (type == NC_INT64) {
        NARROW(int64_t, value)
    }
    return field_file_write(file, field, step, cells, values, error);
}
