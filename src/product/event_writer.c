#include "product/event_writer.h"

#include <errno.h>
#include <fcntl.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "output/cell_table.h"

static bool is_text(const detection *search)
{
    return is_csv_path(search->rules->events);
}

size_t piece_capacity(const detection *search)
{
    return PIECE_EVENTS + most_cell_events(search);
}

size_t event_writer_bytes(const detection *search)
{
    const size_t text = is_text(search) ? 2 * event_row_bytes(search->source->grid) : 0;
    return piece_capacity(search) * (sizeof(event) + sizeof(double) + text);
}

size_t spooled_event_bytes(const detection *search)
{
    return is_text(search) ? stored_event_bytes(search) : sizeof(event);
}

/* The keys of the pieces then tell the label of every row, when netCDF-C has to write them. */
bool spools_by_cell(const detection *search)
{
    bool has_labels = false;
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        has_labels = has_labels || search->source->grid->coordinates[which].labels;
    }
    return has_labels && !is_text(search);
}

seaheat_status spool_events(spool *pieces, uint64_t *chain, const product_table *columns,
                            const event *events, size_t count, csv_rows *text, seaheat_error *error)
{
    const detection *search = columns->context;
    if (count == 0) {
        return SEAHEAT_OK;
    }
    if (!is_text(search)) {
        return spool_add(pieces, chain,
                         (piece_head){events->cell, count, .bytes = count * sizeof *events}, events,
                         error);
    }
    text->length = 0;
    for (size_t i = 0; i < count; i++) {
        add_event_row(text, columns, search->source->grid, &events[i]);
    }
    TRY(ALLOCATED(!text->is_out_of_memory, error));
    return spool_add(pieces, chain, (piece_head){events->cell, count, .bytes = text->length},
                     text->bytes, error);
}

/* ---- Writing ------------------------------------------------------------------------------- */

/* This rank's pieces that follow each other, with few enough events to hold at once. */
typedef struct {
    const spool_piece *first;
    size_t pieces;
    size_t rows;
    size_t bytes;
} part;

typedef struct {
    const detection *search;
    const spool *source;
    const seaheat_run_options *run;
    staging *place;
    arena memory;
    part *parts;
    size_t part_count;
    bool spreads_parts;
    char *rooms; /* for each thread, a number for each event and then the largest part */
    size_t room_bytes;

    const sink *columns; /* or else, for CSV, what follows */
    int descriptor;
    size_t header_bytes;
    sink file;
} event_writer;

static seaheat_status list_parts(event_writer *self, seaheat_error *error)
{
    const spool *source = self->source;
    const size_t capacity = piece_capacity(self->search);
    for (size_t i = 0; i < source->total; i++) {
        const spool_piece *next = &source->in_order[i];
        if (!next->is_own) {
            continue;
        }
        if (self->part_count == 0 || !next[-1].is_own ||
            self->parts[self->part_count - 1].rows + next->head.rows > capacity) {
            TRY(APPEND(&self->memory, self->parts, self->part_count, (part){.first = next}, error));
        }
        part *last = &self->parts[self->part_count - 1];
        last->pieces++;
        last->rows += next->head.rows;
        last->bytes += next->head.bytes;
        self->room_bytes =
            size_max(self->room_bytes, round_up(capacity * sizeof(double) + last->bytes, 64));
    }
    return SEAHEAT_OK;
}

/* Threads that fill neighbouring parts of new memory would each clear the same huge pages. */
static size_t spread_index(const event_writer *self, size_t index)
{
    const size_t threads = (size_t)self->run->threads;
    const size_t each = self->part_count / threads;
    return index < each * threads ? index % threads * each + index / threads : index;
}

static seaheat_status write_part(void *context, size_t index, int thread, seaheat_error *error)
{
    const event_writer *self = context;
    const part *own = &self->parts[self->spreads_parts ? spread_index(self, index) : index];
    double *values = (double *)(self->rooms + (size_t)thread * self->room_bytes);
    char *bytes = (char *)(values + piece_capacity(self->search));
    const uint64_t start = own->first->bytes_before;
    for (const spool_piece *next = own->first; next < own->first + own->pieces; next++) {
        TRY(spool_read(self->source, next, bytes + (next->bytes_before - start), error));
    }
    if (self->columns) {
        return put_events(self->columns, self->search, own->first->rows_before,
                          (const event *)bytes, own->rows, values, error);
    }
    return judge_write(self->place->given,
                       write_all(self->descriptor, bytes, own->bytes, self->header_bytes + start),
                       error);
}

static seaheat_status write_parts(event_writer *self, seaheat_error *error)
{
    TRY(list_parts(self, error));
    if (self->part_count == 0) {
        return SEAHEAT_OK;
    }
    seaheat_run_options run = *self->run;
    fit_threads_or_one(&run, self->room_bytes);
    const uint64_t planned = memory_in_use(&run) + (size_t)run.threads * self->room_bytes;
    sink_borrow(&self->file, run.memory_bytes - size_min(planned, run.memory_bytes), 0);
    self->rooms = arena_pages(&self->memory, (size_t)run.threads * self->room_bytes);
    TRY(ALLOCATED(self->rooms, error));
    return parallel_for(&run, self->place ? "writing events" : "listing events", self->part_count,
                        write_part, self, error);
}

seaheat_status hand_over_events(const detection *search, const spool *pieces, const sink *place,
                                const seaheat_run_options *run, seaheat_error *error)
{
    event_writer self = {search, pieces, run, .spreads_parts = true, .columns = place};
    const seaheat_status status = write_parts(&self, error);
    arena_free(&self.memory);
    return status;
}

static void write_labels(const event_writer *self, netcdf_writer *netcdf, int which)
{
    const grid *cells = self->search->source->grid;
    const int id = netcdf_find(netcdf, coordinate_column(cells, which));
    const char *labels[1024];
    size_t first = 0;
    size_t count = 0;
    for (size_t piece = 0; piece < self->source->total; piece++) {
        const piece_head *head = &self->source->in_order[piece].head;
        for (uint64_t i = 0; i < head->rows; i++) {
            labels[count++] =
                cells->coordinates[which].labels[place_of_cell(cells, which, head->key)];
            if (count == COUNT_OF(labels) || first + count == self->source->rows) {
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
        if (self->search->source->grid->coordinates[which].labels) {
            write_labels(self, netcdf, which);
        }
    }
}

static seaheat_status open_netcdf(void *context, seaheat_error *error)
{
    static const product_frame frame = {.record = record};
    event_writer *self = context;
    self->file.contents.frame = &frame;
    self->file.contents.context = self;
    self->columns = &self->file;
    return sink_open_netcdf(&self->file, self->place, false, error);
}

static seaheat_status begin_text(event_writer *self, const csv_rows *names, seaheat_error *error)
{
    const char *path = staging_add(self->place, NULL);
    TRY(ALLOCATED(path && !names->is_out_of_memory, error));
    const bool leads = is_leader(self->run);
    self->header_bytes = names->length;
    self->descriptor = open(path, O_WRONLY | O_CLOEXEC | (leads ? O_CREAT | O_TRUNC : 0), 0666);
    const int cause = self->descriptor < 0 ? errno
                      : leads ? write_all(self->descriptor, names->bytes, names->length, 0)
                              : 0;
    return judge_write(self->place->given, cause, error);
}

static seaheat_status open_text(void *context, seaheat_error *error)
{
    event_writer *self = context;
    csv_rows names = {0};
    add_table_header(&names, &(table_parts){.contents = &self->file.contents});
    const seaheat_status status = begin_text(self, &names, error);
    csv_rows_free(&names);
    return status;
}

static seaheat_status write_file(event_writer *self, seaheat_error *error)
{
    describe_events(&self->file.contents, self->search, self->source->rows);
    TRY(leader_first(self->run, is_text(self->search) ? open_text : open_netcdf, self, error));
    TRY(write_parts(self, error));
    arena_free(&self->memory);
    return sink_finish(&self->file, self->run, error);
}

seaheat_status write_events(const detection *search, const spool *pieces, staging *place,
                            const seaheat_run_options *run, seaheat_error *error)
{
    event_writer self = {search, pieces, run, place, .descriptor = -1};
    seaheat_status status = write_file(&self, error);
    const int cause = self.descriptor >= 0 ? close_written(self.descriptor, 0) : 0;
    status = status == SEAHEAT_OK ? judge_write(place->given, cause, error) : status;
    arena_free(&self.memory);
    sink_close(&self.file);
    return status;
}
