#include "product/event_writer.h"

#include <string.h>

#include "base/numbers.h"
#include "base/threads.h"
#include "output/cell_table.h"

enum {
    PART_EVENTS = 4096
};

#define AT(member) offsetof(event, member)

static const struct {
    statistic is;
    size_t offset; /* of an int32_t for what is whole, and otherwise of a double */
} columns[] = {
    {{"date_start", "first day", DATE}, AT(start)},
    {{"date_peak", "day of the peak", DATE}, AT(peak)},
    {{"date_end", "last day", DATE}, AT(end)},
    {{"duration", "duration", DAYS}, AT(duration)},
    {{"category", "highest class of any day", CATEGORY}, AT(category)},
    {{"days_moderate", "moderate days", DAYS}, AT(class_days[0])},
    {{"days_strong", "strong days", DAYS}, AT(class_days[1])},
    {{"days_severe", "severe days", DAYS}, AT(class_days[2])},
    {{"days_extreme", "extreme days", DAYS}, AT(class_days[3])},
    {{"intensity_max", "anomaly at the peak", TEMPERATURE}, AT(intensities[ANOMALY].at_peak)},
    {{"intensity_mean", "mean anomaly", TEMPERATURE}, AT(intensities[ANOMALY].mean)},
    {{"intensity_cumulative", "summed anomaly", TEMPERATURE_DAYS},
     AT(intensities[ANOMALY].cumulative)},
    {{"intensity_std", "standard deviation of the anomaly", TEMPERATURE},
     AT(intensities[ANOMALY].deviation)},
    {{"intensity_max_over_threshold", "excess at the peak", TEMPERATURE},
     AT(intensities[EXCESS].at_peak)},
    {{"intensity_mean_over_threshold", "mean excess", TEMPERATURE}, AT(intensities[EXCESS].mean)},
    {{"intensity_cumulative_over_threshold", "summed excess", TEMPERATURE_DAYS},
     AT(intensities[EXCESS].cumulative)},
    {{"intensity_std_over_threshold", "standard deviation of the excess", TEMPERATURE},
     AT(intensities[EXCESS].deviation)},
    {{"intensity_max_absolute", "temperature at the peak", TEMPERATURE},
     AT(intensities[ABSOLUTE].at_peak)},
    {{"intensity_mean_absolute", "mean temperature", TEMPERATURE}, AT(intensities[ABSOLUTE].mean)},
    {{"intensity_cumulative_absolute", "summed temperature", TEMPERATURE_DAYS},
     AT(intensities[ABSOLUTE].cumulative)},
    {{"intensity_std_absolute", "standard deviation of the temperature", TEMPERATURE},
     AT(intensities[ABSOLUTE].deviation)},
    {{"rate_onset", "rate of onset", TEMPERATURE_RATE}, AT(rate_onset)},
    {{"rate_decline", "rate of decline", TEMPERATURE_RATE}, AT(rate_decline)},
    {{"truncated", "1 if a day beside it lacks a value or a threshold", NUMBER}, AT(truncated)},
};

_Static_assert(COUNT_OF(columns) == EVENT_COLUMNS, "the header counts the columns");

const statistic *event_column(size_t column)
{
    return &columns[column].is;
}

double column_value(const event *row, size_t column)
{
    const void *place = (const char *)row + columns[column].offset;
    return is_whole(columns[column].is.kind) ? *(const int32_t *)place : *(const double *)place;
}

/* Whole cells, with few enough events to hold at once. Each ends where the next begins. */
typedef struct {
    size_t first_cell;
    size_t first_event;
} part;

typedef struct {
    const detection *job;
    const grid *cells;
    const event_source *source;
    arena memory;
    part *parts; /* and one more, for the end */
    size_t part_count;
    size_t capacity;
    event *events;  /* `capacity` for each thread */
    double *values; /* the same */
    grid rows;      /* of a netCDF file: one cell for each event */
    field_file *file;
} event_writer;

size_t most_cell_events(const detection *job)
{
    return detection_days(job) / (size_t)(job->rules->min_duration + 1) + 2;
}

static size_t part_capacity(const detection *job)
{
    return size_max(PART_EVENTS, most_cell_events(job));
}

size_t event_writer_bytes(const detection *job)
{
    const size_t sorting = 2 * sizeof(void *);
    const size_t text = is_csv_path(job->rules->events)
                            ? 2 * cell_row_bytes(job->source->grid, COUNT_OF(columns))
                            : 0;
    return part_capacity(job) * (sizeof(event) + sizeof(double) + sorting + text);
}

size_t stored_event_bytes(const detection *job)
{
    const size_t usual_row = 240;
    size_t bytes = 3 * sizeof(double); /* the cell and its place */
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        bytes += is_whole(columns[i].is.kind) ? sizeof(int32_t) : real_bytes(job);
    }
    return is_csv_path(job->rules->events) ? usual_row : bytes;
}

static seaheat_status add_boundary(event_writer *self, size_t index, part boundary,
                                   seaheat_error *error)
{
    self->parts = arena_grow(&self->memory, self->parts, index, sizeof *self->parts);
    if (!self->parts) {
        return OUT_OF_MEMORY(error);
    }
    self->parts[index] = boundary;
    return SEAHEAT_OK;
}

static seaheat_status list_parts(event_writer *self, seaheat_error *error)
{
    TRY(add_boundary(self, 0, (part){0, 0}, error));
    size_t total = 0;
    for (size_t cell = 0; cell < grid_cells(self->cells); cell++) {
        const size_t count = self->source->counts[cell];
        if (total + count - self->parts[self->part_count].first_event > self->capacity) {
            TRY(add_boundary(self, ++self->part_count, (part){cell, total}, error));
        }
        total += count;
    }
    self->rows = (grid){.dimensions = {NULL, "event"}, .shape = {1, total}};
    return add_boundary(self, ++self->part_count, (part){grid_cells(self->cells), total}, error);
}

static seaheat_status fetch_part(const event_writer *self, size_t index, int thread, event **events,
                                 size_t *count, seaheat_error *error)
{
    const part *own = &self->parts[index];
    *events = self->events + (size_t)thread * self->capacity;
    *count = own[1].first_event - own->first_event;
    return self->source->fetch(self->source->context, own->first_cell, own[1].first_cell, *events,
                               error);
}

/* ---- CSV ----------------------------------------------------------------------------------- */

static void add_header(const void *context, csv_rows *rows)
{
    add_cell_header(rows, ((const event_writer *)context)->cells);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        csv_add_text(rows, columns[i].is.name);
    }
}

static seaheat_status add_rows(const void *context, size_t index, int thread, csv_rows *rows,
                               seaheat_error *error)
{
    const event_writer *self = context;
    event *events;
    size_t count;
    TRY(fetch_part(self, index, thread, &events, &count, error));
    for (const event *row = events; row < events + count; row++) {
        add_cell_fields(rows, self->cells, row->cell);
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            const double value = column_value(row, i);
            if (columns[i].is.kind == DATE) {
                csv_add_day(rows, self->job->source->calendar, self->job->first_day + (int)value);
            } else if (is_whole(columns[i].is.kind)) {
                csv_add_integer(rows, (int64_t)value);
            } else {
                csv_add_number(rows, value);
            }
        }
        csv_end_row(rows);
    }
    return SEAHEAT_OK;
}

/* ---- netCDF -------------------------------------------------------------------------------- */

static nc_type cell_type(const event_writer *self)
{
    return grid_cells(self->cells) <= INT32_MAX ? NC_INT : NC_INT64;
}

static nc_type column_type(const event_writer *self, size_t column)
{
    const quantity kind = columns[column].is.kind;
    return kind == CATEGORY ? NC_BYTE : is_whole(kind) ? NC_INT : real_type(self->job);
}

/* Neither text nor an empty variable can be written in place, so those are no fields. */
static int define_column(field_file *file, netcdf_writer *netcdf, const char *name, nc_type type)
{
    int dimension = -1;
    size_t length = 0;
    NETCDF_CALL(netcdf, nc_inq_dimid(netcdf->id, "event", &dimension));
    NETCDF_CALL(netcdf, nc_inq_dimlen(netcdf->id, dimension, &length));
    return type == NC_STRING || length == 0 ? netcdf_variable(netcdf, name, type, 1, &dimension)
                                            : define_field(file, netcdf, name, type, -1);
}

static void write_labels(const event_writer *self, netcdf_writer *netcdf, int which, int id)
{
    const char *labels[1024];
    size_t first = 0;
    size_t count = 0;
    for (size_t cell = 0; cell < grid_cells(self->cells); cell++) {
        for (uint32_t i = 0; i < self->source->counts[cell]; i++) {
            labels[count++] =
                self->cells->coordinates[which].labels[place_of_cell(self->cells, which, cell)];
            if (count == COUNT_OF(labels) || first + count == grid_cells(&self->rows)) {
                NETCDF_CALL(netcdf, nc_put_vara_string(netcdf->id, id, &first, &count, labels));
                first += count;
                count = 0;
            }
        }
    }
}

static void define_events(field_file *file, netcdf_writer *netcdf, const void *context)
{
    const event_writer *self = context;
    const coordinate *coordinates = self->cells->coordinates;
    define_grid(file, netcdf);
    const int cell = define_column(file, netcdf, "cell", cell_type(self));
    netcdf_text(netcdf, cell, "long_name", CELL_LONG_NAME);
    int ids[COORDINATE_COUNT] = {0};
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        if (coordinates[which].name) {
            ids[which] = define_column(file, netcdf, coordinate_column(self->cells, which),
                                       coordinate_type(&coordinates[which]));
            describe_coordinate(netcdf, ids[which], self->cells, which);
        }
    }
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const statistic *next = &columns[i].is;
        const int id = define_column(file, netcdf, next->name, column_type(self, i));
        describe_variable(netcdf, id, self->job, next->long_name, next->kind, false);
    }
    record_detection(netcdf, self->job, "Table of");
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        if (coordinates[which].labels) {
            write_labels(self, netcdf, which, ids[which]);
        }
    }
}

static seaheat_status write_part(void *context, size_t index, int thread, seaheat_error *error)
{
    const event_writer *self = context;
    event *events;
    cell_span span = {whole_grid(&self->rows), self->parts[index].first_event, 0};
    TRY(fetch_part(self, index, thread, &events, &span.count, error));
    double *values = self->values + (size_t)thread * self->capacity;
    int field = 0;
    for (size_t i = 0; i < span.count; i++) {
        values[i] = (double)events[i].cell;
    }
    TRY(write_as(self->file, field++, cell_type(self), 0, &span, values, error));
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *next = &self->cells->coordinates[which];
        if (!next->name || next->labels) {
            continue;
        }
        for (size_t i = 0; i < span.count; i++) {
            values[i] = next->values[place_of_cell(self->cells, which, events[i].cell)];
        }
        TRY(write_as(self->file, field++, coordinate_type(next), 0, &span, values, error));
    }
    for (size_t column = 0; column < COUNT_OF(columns); column++) {
        for (size_t i = 0; i < span.count; i++) {
            values[i] = column_value(&events[i], column);
        }
        TRY(write_as(self->file, field++, column_type(self, column), 0, &span, values, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status write_netcdf(event_writer *self, staging *place,
                                   const seaheat_run_options *run, seaheat_error *error)
{
    const bool is_empty = grid_cells(&self->rows) == 0;
    const field_layout layout = {.grid = &self->rows,
                                 .compress = is_empty ? 0 : self->job->output->compress,
                                 .stays_open = true,
                                 .define = define_events,
                                 .context = self};
    TRY(field_file_create(place, NULL, &layout, &self->file, error));
    return parallel_for(run, "writing events", is_empty ? 0 : self->part_count, write_part, self,
                        error);
}

/* ---- Either -------------------------------------------------------------------------------- */

static seaheat_status write_parts(event_writer *self, staging *place, seaheat_run_options run,
                                  seaheat_error *error)
{
    TRY(list_parts(self, error));
    fit_writer(&run, event_writer_bytes(self->job));
    const size_t count = (size_t)run.threads * self->capacity;
    self->events = arena_pages(&self->memory, count * sizeof *self->events);
    self->values = arena_pages(&self->memory, count * sizeof *self->values);
    if (!self->events || !self->values) {
        return OUT_OF_MEMORY(error);
    }
    if (!is_csv_path(self->job->rules->events)) {
        return write_netcdf(self, place, &run, error);
    }
    const table_parts parts = {"writing events", self->part_count, add_header, add_rows, self};
    return write_table(place, &parts, &run, error);
}

seaheat_status write_events(const detection *job, staging *place, const event_source *source,
                            const seaheat_run_options *run, seaheat_error *error)
{
    event_writer self = {
        .job = job, .cells = job->source->grid, .source = source, .capacity = part_capacity(job)};
    seaheat_status status = write_parts(&self, place, *run, error);
    arena_free(&self.memory);
    if (status == SEAHEAT_OK && self.file) {
        status = field_file_finish(self.file, run, error);
    }
    field_file_destroy(self.file);
    return status;
}
