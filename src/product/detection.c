#include "product/detection.h"

#include "product/provenance.h"

product_table detection_product(const detection *job, const product_frame *frame, size_t steps)
{
    return (product_table){.cells = *job->source->grid,
                           .steps = steps,
                           .calendar = job->source->calendar,
                           .first_day = job->first_day,
                           .compress = job->output ? job->output->compress : 0,
                           .frame = frame,
                           .context = job};
}

size_t real_bytes(const detection *job)
{
    return job->output && job->output->float32 ? sizeof(float) : sizeof(double);
}

short_text date_units(const detection *job)
{
    return short_print("days since %s 00:00:00",
                       day_text(job->source->calendar, job->first_day).text);
}

/* Empty where there are none. A length of time is in "day", since xarray turns what is in "days"
 * into time differences. */
static seaheat_error units_of(const detection *job, quantity kind, bool is_trend)
{
    const char *temperature = job->source->units;
    seaheat_error units = {""};
    if (kind == DATE) {
        error_set(&units, "%s", date_units(job).text);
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

static nc_type type_of(const detection *job, quantity kind, bool is_trend)
{
    if (is_trend || !is_whole(kind)) {
        return real_bytes(job) == sizeof(float) ? NC_FLOAT : NC_DOUBLE;
    }
    return kind == CATEGORY ? NC_BYTE : NC_INT;
}

void add_statistic(product_table *self, statistic added, statistic_use use)
{
    const seaheat_error units = units_of(self->context, added.kind, use == AS_TREND);
    const product_variable row = {
        .name = added.name,
        .long_name = added.long_name,
        .units = *units.message ? keep_text(self, units.message) : NULL,
        .type = type_of(self->context, added.kind, use == AS_TREND),
        .meaning = added.kind == DATE       ? MEANING_DATE
                   : added.kind == CATEGORY ? MEANING_CATEGORY
                                            : MEANING_AMOUNT,
        .has_steps = use == BY_STEP,
        .has_gaps = use != BY_EVENT,
    };
    add_variable(self, row);
}

void record_detection(netcdf_writer *netcdf, const detection *job, result_type type)
{
    const calendar_kind calendar = job->source->calendar;
    record_origin(netcdf, result_title(type, seeks_cold(job)).text, job->output->command);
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
