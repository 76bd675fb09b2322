#include "product/annual_writer.h"

#include "base/numbers.h"
#include "base/ranks.h"
#include "output/cell_table.h"

enum {
    PART_ROWS = 8192
};

static const statistic variables[ANNUAL_VARIABLES] = {
    {"count", "number of events", NUMBER},
    {"duration_mean", "mean duration of events", MEAN_DAYS},
    {"intensity_mean", "mean intensity of events", TEMPERATURE},
    {"intensity_max", "strongest anomaly of any day in an event", TEMPERATURE},
    {"days", "days in events", DAYS},
    {"days_moderate", "moderate days", DAYS},
    {"days_strong", "strong days", DAYS},
    {"days_severe", "severe days", DAYS},
    {"days_extreme", "extreme days", DAYS},
    {"intensity_cumulative", "cumulative intensity of events", TEMPERATURE_DAYS},
    {"days_valid", "days with a value and a threshold", DAYS},
    {"event_intensity_max", "strongest intensity of the events that start", TEMPERATURE},
    {"complete", "1 if the year has enough valid days to count in trends", NUMBER},
};

static const struct {
    const char *suffix;
    const char *long_name;
} trend_layers[TREND_LAYERS] = {
    {"_trend", "trend of"},
    {"_trend_ci95", "95% half-width of the trend of"},
};

const statistic *annual_statistic(int which)
{
    return &variables[which];
}

bool has_trend(int which)
{
    return which != ANNUAL_COMPLETE;
}

short_text trend_name(int which, int layer)
{
    return short_print("%s%s", variables[which].name, trend_layers[layer].suffix);
}

short_text trend_long_name(int which, int layer)
{
    return short_print("%s %s", trend_layers[layer].long_name, variables[which].long_name);
}

static size_t layer_count(const detection *job)
{
    return (size_t)job->years + TREND_LAYERS;
}

static size_t part_cells(const detection *job)
{
    return size_min(divide_up(PART_ROWS, layer_count(job)), grid_cells(job->source->grid));
}

uint64_t stored_annual_bytes(const detection *job)
{
    const size_t usual_row = 90;
    size_t bytes = 0;
    for (int which = 0; which < ANNUAL_VARIABLES; which++) {
        const size_t width = is_whole(variables[which].kind) ? sizeof(int32_t) : real_bytes(job);
        bytes +=
            (size_t)job->years * width + (has_trend(which) ? TREND_LAYERS * real_bytes(job) : 0);
    }
    return grid_cells(job->source->grid) *
           (is_csv_path(job->rules->annual) ? usual_row * layer_count(job) : bytes);
}

uint64_t annual_scratch_bytes(const detection *job)
{
    const size_t values = ANNUAL_VARIABLES * layer_count(job) * grid_cells(job->source->grid);
    return is_csv_path(job->rules->annual) ? values * sizeof(double) : 0;
}

size_t annual_writer_bytes(const detection *job)
{
    const size_t row = ANNUAL_VARIABLES * sizeof(double) +
                       2 * cell_row_bytes(job->source->grid, 1 + ANNUAL_VARIABLES);
    return is_csv_path(job->rules->annual) ? part_cells(job) * layer_count(job) * row : 0;
}

/* ---- netCDF -------------------------------------------------------------------------------- */

static nc_type yearly_type(const detection *job, int which)
{
    return is_whole(variables[which].kind) ? NC_INT : real_type(job);
}

static void define_variable(field_file *file, netcdf_writer *netcdf, const detection *job,
                            int which, int year_dimension)
{
    const statistic *own = &variables[which];
    const nc_type type = yearly_type(job, which);
    const int id = define_field(file, netcdf, own->name, type, year_dimension);
    netcdf_number(netcdf, id, "_FillValue", type, type == NC_INT ? (double)NC_FILL_INT : NAN);
    describe_variable(netcdf, id, job, own->long_name, own->kind, false);
    for (int layer = 0; layer < TREND_LAYERS && has_trend(which); layer++) {
        const int trend =
            define_field(file, netcdf, trend_name(which, layer).text, real_type(job), -1);
        netcdf_number(netcdf, trend, "_FillValue", real_type(job), NAN);
        describe_variable(netcdf, trend, job, trend_long_name(which, layer).text, own->kind, true);
    }
}

static void define_annual(field_file *file, netcdf_writer *netcdf, const void *context)
{
    const detection *job = context;
    const int dimension = netcdf_dimension(netcdf, "year", (size_t)job->years);
    const int year = netcdf_variable(netcdf, "year", NC_INT, 1, &dimension);
    netcdf_text(netcdf, year, "long_name", "year");
    define_grid(file, netcdf);
    for (int which = 0; which < ANNUAL_VARIABLES; which++) {
        define_variable(file, netcdf, job, which, dimension);
    }
    record_detection(netcdf, job, "Annual statistics of");
    netcdf_sequence(netcdf, year, job->first_year, (size_t)job->years);
}

/* ---- CSV ----------------------------------------------------------------------------------- */

/* Either of the two files. */
typedef struct {
    const annual_writer *writer;
    bool has_trends;
    double *values; /* for each thread, every layer of a part's cells */
} annual_table;

static void add_header(const void *context, csv_rows *rows)
{
    const annual_table *table = context;
    add_cell_header(rows, table->writer->job->source->grid);
    if (!table->has_trends) {
        csv_add_text(rows, "year");
    }
    for (int which = 0; which < ANNUAL_VARIABLES; which++) {
        if (!table->has_trends) {
            csv_add_text(rows, variables[which].name);
        } else if (has_trend(which)) {
            csv_add_text(rows, trend_name(which, TREND_LAYER).text);
            csv_add_text(rows, trend_name(which, INTERVAL_LAYER).text);
        }
    }
}

/* The cell's layers lie `stride` apart. Land has no rows. */
static void add_cell(const annual_table *table, size_t cell, const double *values, size_t stride,
                     csv_rows *rows)
{
    const detection *job = table->writer->job;
    const size_t years = (size_t)job->years;
    bool is_sea = false;
    for (size_t year = 0; year < years; year++) {
        is_sea |= !isnan(values[year * stride]);
    }
    for (size_t year = 0; is_sea && year < (table->has_trends ? 1 : years); year++) {
        add_cell_fields(rows, job->source->grid, cell);
        if (!table->has_trends) {
            csv_add_integer(rows, job->first_year + (int)year);
        }
        for (size_t which = 0; which < ANNUAL_VARIABLES; which++) {
            const double *layers = values + which * layer_count(job) * stride;
            if (!table->has_trends) {
                csv_add_number(rows, layers[year * stride]);
            } else if (has_trend((int)which)) {
                csv_add_number(rows, layers[(years + TREND_LAYER) * stride]);
                csv_add_number(rows, layers[(years + INTERVAL_LAYER) * stride]);
            }
        }
        csv_end_row(rows);
    }
}

static seaheat_status add_rows(const void *context, size_t part, int thread, csv_rows *rows,
                               seaheat_error *error)
{
    const annual_table *table = context;
    const detection *job = table->writer->job;
    const grid *cells = job->source->grid;
    const size_t stride = part_cells(job);
    const size_t layers = ANNUAL_VARIABLES * layer_count(job);
    const cell_span span = {whole_grid(cells), part * stride,
                            size_min(stride, grid_cells(cells) - part * stride)};
    double *values = table->values + (size_t)thread * layers * stride;
    for (size_t layer = 0; layer < layers - TREND_LAYERS; layer++) { /* the last has no trend */
        TRY(scratch_read_layer(&table->writer->layers, cells, layer, &span, values + layer * stride,
                               error));
    }
    for (size_t i = 0; i < span.count; i++) {
        add_cell(table, span.first + i, values + i, stride, rows);
    }
    return SEAHEAT_OK;
}

static seaheat_status write_csv(const annual_writer *self, staging *stage, bool has_trends,
                                seaheat_run_options run, seaheat_error *error)
{
    const detection *job = self->job;
    fit_writer(&run, annual_writer_bytes(job));
    const size_t count =
        (size_t)run.threads * ANNUAL_VARIABLES * layer_count(job) * part_cells(job);
    arena memory = {0};
    const annual_table table = {self, has_trends, arena_pages(&memory, count * sizeof(double))};
    const table_parts parts = {has_trends ? "writing trends" : "writing years",
                               divide_up(grid_cells(job->source->grid), part_cells(job)),
                               add_header, add_rows, &table};
    const seaheat_status status =
        table.values ? write_table(stage, &parts, &run, error) : OUT_OF_MEMORY(error);
    arena_free(&memory);
    return status;
}

/* ---- Either -------------------------------------------------------------------------------- */

seaheat_status annual_writer_open(annual_writer *self, const detection *job, staging *stage,
                                  staging *scratch, seaheat_error *error)
{
    self->job = job;
    if (is_csv_path(job->rules->annual)) {
        return scratch_open(&self->layers, scratch, "annual", staging_is_reused(scratch), error);
    }
    const field_layout layout = {.grid = job->source->grid,
                                 .compress = job->output->compress,
                                 .stays_open = true,
                                 .define = define_annual,
                                 .context = job};
    return field_file_open(stage, NULL, &layout, &self->file, error);
}

seaheat_status write_annual(const annual_writer *self, annual_variable which, int layer,
                            const cell_span *cells, double *values, seaheat_error *error)
{
    const detection *job = self->job;
    if (!self->file) {
        return scratch_write_layer(&self->layers, job->source->grid,
                                   which * layer_count(job) + (size_t)layer, cells, values, error);
    }
    const int field = (int)which * (1 + TREND_LAYERS);
    if (layer < job->years) {
        return write_as(self->file, field, yearly_type(job, which), (size_t)layer, cells, values,
                        error);
    }
    return write_as(self->file, field + 1 + layer - job->years, real_type(job), 0, cells, values,
                    error);
}

seaheat_status annual_writer_finish(annual_writer *self, staging *stage, staging *trends,
                                    const seaheat_run_options *run, seaheat_error *error)
{
    if (self->file) {
        return field_file_finish(self->file, run, error);
    }
    TRY(scratch_flush(&self->layers, error));
    if (!is_leader(run)) {
        scratch_close(&self->layers);
        return SEAHEAT_OK;
    }
    TRY(write_csv(self, stage, false, *run, error));
    return write_csv(self, trends, true, *run, error);
}

void annual_writer_close(annual_writer *self)
{
    field_file_destroy(self->file);
    scratch_close(&self->layers);
    *self = (annual_writer){0};
}
