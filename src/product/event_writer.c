#include "product/event_writer.h"

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/threads.h"
#include "output/cell_table.h"

enum {
    PART_EVENTS = 4096
};

/* Whole cells, with few enough events to hold at once. Each ends where the next begins. */
typedef struct {
    size_t first_cell;
    size_t first_event;
} part;

typedef struct {
    const detection *search;
    const grid *cells;
    const event_source *source;
    arena memory;
    part *parts; /* and one more, for the end */
    size_t part_count;
    size_t capacity;
    event *events;  /* `capacity` for each thread */
    double *values; /* the same */
    sink file;      /* which is opened for netCDF alone, since CSV goes row by row */
} event_writer;

static size_t part_capacity(const detection *search)
{
    return size_max(PART_EVENTS, most_cell_events(search));
}

size_t event_writer_bytes(const detection *search)
{
    const size_t sorting = 2 * sizeof(void *);
    const size_t text =
        is_csv_path(search->rules->events) ? 2 * event_row_bytes(search->source->grid) : 0;
    return part_capacity(search) * (sizeof(event) + sizeof(double) + sorting + text);
}

static seaheat_status list_parts(event_writer *self, seaheat_error *error)
{
    size_t boundaries = 0;
    part next = {0, 0};
    TRY(APPEND(&self->memory, self->parts, boundaries, next, error));
    for (; next.first_cell < grid_cells(self->cells); next.first_cell++) {
        const size_t count = self->source->counts[next.first_cell];
        if (next.first_event + count - self->parts[boundaries - 1].first_event > self->capacity) {
            TRY(APPEND(&self->memory, self->parts, boundaries, next, error));
        }
        next.first_event += count;
    }
    describe_events(&self->file.contents, self->search, next.first_event);
    self->part_count = boundaries;
    return APPEND(&self->memory, self->parts, boundaries, next, error);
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

static seaheat_status add_rows(const void *context, size_t index, int thread, csv_rows *rows,
                               seaheat_error *error)
{
    const event_writer *self = context;
    event *events;
    size_t count;
    TRY(fetch_part(self, index, thread, &events, &count, error));
    for (const event *row = events; row < events + count; row++) {
        add_event_row(rows, &self->file.contents, self->cells, row);
    }
    return SEAHEAT_OK;
}

static void write_identities(const event_writer *self, netcdf_writer *netcdf, int which)
{
    const int id = netcdf_find(netcdf, coordinate_column(self->cells, which));
    const char *labels[1024];
    size_t first = 0;
    size_t count = 0;
    for (size_t cell = 0; cell < grid_cells(self->cells); cell++) {
        for (uint32_t i = 0; i < self->source->counts[cell]; i++) {
            labels[count++] =
                self->cells->coordinates[which].labels[place_of_cell(self->cells, which, cell)];
            if (count == COUNT_OF(labels) ||
                first + count == grid_cells(&self->file.contents.cells)) {
                NETCDF_CALL(netcdf, nc_put_vara_string(netcdf->id, id, &first, &count, labels));
                first += count;
                count = 0;
            }
        }
    }
}

static void record(const product_table *contents, netcdf_writer *netcdf)
{
    const event_writer *self = contents->context;
    record_detection(netcdf, self->search, RESULT_EVENTS);
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        if (self->cells->coordinates[which].labels) {
            write_identities(self, netcdf, which);
        }
    }
}

static seaheat_status write_part(void *context, size_t index, int thread, seaheat_error *error)
{
    const event_writer *self = context;
    event *events;
    size_t count;
    TRY(fetch_part(self, index, thread, &events, &count, error));
    return put_events(&self->file, self->cells, self->parts[index].first_event, events, count,
                      self->values + (size_t)thread * self->capacity, error);
}

static seaheat_status write_parts(event_writer *self, staging *place, seaheat_run_options run,
                                  seaheat_error *error)
{
    static const char stage_name[] = "writing events";
    TRY(list_parts(self, error));
    fit_threads_or_one(&run, event_writer_bytes(self->search));
    const size_t count = (size_t)run.threads * self->capacity;
    self->events = arena_pages(&self->memory, count * sizeof *self->events);
    self->values = arena_pages(&self->memory, count * sizeof *self->values);
    TRY(ALLOCATED(self->events && self->values, error));
    product_table *contents = &self->file.contents;
    if (is_csv_path(self->search->rules->events)) {
        const table_parts parts = {stage_name, self->part_count, contents, .add_part = add_rows,
                                   self};
        return write_table(place, &parts, &run, error);
    }
    static const product_frame frame = {.record = record};
    contents->frame = &frame;
    contents->context = self;
    TRY(sink_open_netcdf(&self->file, place, false, error));
    const uint64_t planned =
        memory_in_use(&run) + (size_t)run.threads * event_writer_bytes(self->search);
    sink_borrow(&self->file, run.memory_bytes - size_min(planned, run.memory_bytes));
    return parallel_for(&run, stage_name, grid_cells(&contents->cells) ? self->part_count : 0,
                        write_part, self, error);
}

seaheat_status write_events(const detection *search, staging *place, const event_source *source,
                            const seaheat_run_options *run, seaheat_error *error)
{
    event_writer self = {.search = search,
                         .cells = search->source->grid,
                         .source = source,
                         .capacity = part_capacity(search)};
    seaheat_status status = write_parts(&self, place, *run, error);
    arena_free(&self.memory);
    if (status == SEAHEAT_OK) {
        seaheat_run_options alone = *run;
        alone.ranks = NULL;
        status = sink_finish(&self.file, &alone, error);
    }
    sink_close(&self.file);
    return status;
}
