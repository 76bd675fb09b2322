#include "product/daily_writer.h"

#include "base/numbers.h"

uint64_t stored_daily_bytes(const detection *job)
{
    const size_t usual_row = 60;
    const size_t width = is_csv_path(job->rules->daily) ? usual_row : real_bytes(job) + 1;
    return detection_days(job) * grid_cells(job->source->grid) * width;
}

statistic daily_statistic(const detection *job, int which)
{
    const char *category =
        seeks_cold(job) ? "marine cold spell category" : "marine heatwave category";
    return which == DAILY_ANOMALY ? (statistic){"anomaly", "temperature anomaly", TEMPERATURE}
                                  : (statistic){"category", category, CATEGORY};
}

static void define_daily(field_file *file, netcdf_writer *netcdf, const void *context)
{
    const detection *job = context;
    const int dimension = netcdf_dimension(netcdf, "time", detection_days(job));
    const int time = netcdf_variable(netcdf, "time", NC_DOUBLE, 1, &dimension);
    describe_variable(netcdf, time, job, "time", DATE, false);
    netcdf_text(netcdf, time, "standard_name", "time");
    netcdf_text(netcdf, time, "axis", "T");
    define_grid(file, netcdf);
    for (int which = 0; which < DAILY_VARIABLES; which++) {
        const statistic own = daily_statistic(job, which);
        const nc_type type = own.kind == CATEGORY ? NC_BYTE : real_type(job);
        const int id = define_field(file, netcdf, own.name, type, dimension);
        netcdf_number(netcdf, id, "_FillValue", type, type == NC_BYTE ? (double)NC_FILL_BYTE : NAN);
        describe_variable(netcdf, id, job, own.long_name, own.kind, false);
    }
    record_detection(netcdf, job, "Daily anomalies and categories of");
    netcdf_sequence(netcdf, time, 0, detection_days(job));
}

seaheat_status daily_writer_open(daily_writer *self, const detection *job, staging *stage,
                                 seaheat_error *error)
{
    static const char *const header[] = {"date",    "value",    "mean", "threshold",
                                         "anomaly", "category", "event"};
    self->job = job;
    if (!is_csv_path(job->rules->daily)) {
        const field_layout layout = {.grid = job->source->grid,
                                     .compress = job->output->compress,
                                     .stays_open = true,
                                     .define = define_daily,
                                     .context = job};
        return field_file_open(stage, NULL, &layout, &self->file, error);
    }
    if (staging_is_reused(stage)) {
        return SEAHEAT_OK; /* one series is the leader's, and is never resumed */
    }
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        csv_add_text(&self->rows, header[i]);
    }
    csv_end_row(&self->rows);
    return csv_file_open(&self->table, stage, error);
}

seaheat_status write_daily_cells(const daily_writer *self, int day, const cell_span *cells,
                                 double *anomalies, double *categories, seaheat_error *error)
{
    TRY(write_as(self->file, DAILY_ANOMALY, real_type(self->job), (size_t)day, cells, anomalies,
                 error));
    return write_as(self->file, DAILY_CATEGORY, NC_BYTE, (size_t)day, cells, categories, error);
}

seaheat_status write_daily_row(daily_writer *self, int day, const daily_row *row,
                               seaheat_error *error)
{
    const double numbers[] = {row->value,    row->mean, row->threshold, row->value - row->mean,
                              row->category, row->event};
    csv_add_day(&self->rows, self->job->source->calendar, self->job->first_day + day);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        csv_add_number(&self->rows, numbers[i]);
    }
    csv_end_row(&self->rows);
    return csv_file_append(&self->table, &self->rows, error);
}

seaheat_status daily_writer_finish(daily_writer *self, const seaheat_run_options *run,
                                   seaheat_error *error)
{
    return self->file ? field_file_finish(self->file, run, error)
                      : csv_file_close(&self->table, error);
}

void daily_writer_close(daily_writer *self)
{
    field_file_destroy(self->file);
    csv_file_close(&self->table, NULL);
    csv_rows_free(&self->rows);
    *self = (daily_writer){0};
}
