/* Reading an archive through a job's own reader, into a job's amount of memory. */
#include <string.h>

#include "base/memory_limit.h"
#include "base/random.h"
#include "probe/bandwidth/bandwidth.h"
#include "probe/bandwidth/rate.h"

/* Small enough that a request costs only itself. */
#define SMALL_REQUEST_CELLS 8

/* A piece is one tile, on a group of days that share their blocks. Every test goes on where the
 * last one stopped, so that it finds the cache as cold as the first did. */
typedef struct {
    day_source *source;
    tiling tiles;
    int *days;
    size_t *group_starts;
    size_t group_count;
    size_t ring_bytes;
    atomic_size_t next_piece;
} itinerary;

typedef struct {
    itinerary *course;
    source_reader *reader;
    char *ring;
    size_t ring_place;
    uint64_t seed;
} reader_state;

static seaheat_status list_days(itinerary *self, arena *memory, seaheat_error *error)
{
    const source_facts *facts = self->source->facts;
    const size_t span = (size_t)(facts->last_day - facts->first_day) + 1;
    self->days = arena_array(memory, span, sizeof *self->days);
    self->group_starts = arena_array(memory, span + 1, sizeof *self->group_starts);
    if (!self->days || !self->group_starts) {
        return OUT_OF_MEMORY(error);
    }
    size_t count = 0;
    for (int day = facts->first_day; day <= facts->last_day; day++) {
        if (source_has_day_in(self->source, day, day)) {
            if (count == 0 || !source_days_share_blocks(self->source, self->days[count - 1], day)) {
                self->group_starts[self->group_count++] = count;
            }
            self->days[count++] = day;
        }
    }
    self->group_starts[self->group_count] = count;
    return SEAHEAT_OK;
}

/* Successive pieces differ in their tile too, since the poles inflate faster than the tropics. */
static rectangle piece_tile(const itinerary *self, size_t piece)
{
    const size_t turn = piece % self->group_count + piece / self->group_count;
    return tile_at(&self->tiles, turn % tile_count(&self->tiles));
}

static size_t tile_bytes(const itinerary *self, size_t cells)
{
    return cells * sample_bytes(self->source->facts->encoding.type);
}

static seaheat_status open_reader(void *context, int thread, arena *memory, void *state,
                                  seaheat_error *error)
{
    itinerary *course = context;
    reader_state *self = state;
    *self = (reader_state){.course = course,
                           .reader = source_open_reader(course->source, course->tiles.longest),
                           .ring = arena_pages(memory, course->ring_bytes),
                           .seed = (uint64_t)thread};
    if (!self->reader || !self->ring) {
        return OUT_OF_MEMORY(error);
    }
    memset(self->ring, 0, course->ring_bytes);
    return SEAHEAT_OK;
}

static void close_reader(void *state)
{
    source_close_reader(((reader_state *)state)->reader);
}

static seaheat_status read_piece(void *state, double *amount, seaheat_error *error)
{
    reader_state *self = state;
    itinerary *course = self->course;
    const size_t piece = course->next_piece++;
    const size_t *starts = &course->group_starts[piece % course->group_count];
    const rectangle tile = piece_tile(course, piece);
    const size_t bytes = tile_bytes(course, rectangle_cells(&tile));
    for (size_t i = starts[0]; i < starts[1]; i++) {
        self->ring_place = self->ring_place + bytes > course->ring_bytes ? 0 : self->ring_place;
        TRY(source_read(self->reader, course->days[i], &tile, self->ring + self->ring_place,
                        error));
        self->ring_place += round_up(bytes, 64);
    }
    *amount = (double)(bytes * (starts[1] - starts[0]));
    return SEAHEAT_OK;
}

/* Within the pieces that were read before, so that no request waits for the disk. */
static seaheat_status read_few_cells(void *state, double *amount, seaheat_error *error)
{
    reader_state *self = state;
    const itinerary *course = self->course;
    const size_t piece = random_between(&self->seed, 0, course->next_piece - 1);
    rectangle cells = piece_tile(course, piece);
    cells.first[ROWS] += random_between(&self->seed, 0, cells.count[ROWS] - 1);
    cells.count[ROWS] = 1;
    cells.count[COLUMNS] = size_min(cells.count[COLUMNS], SMALL_REQUEST_CELLS);
    *amount = 1;
    return source_read(self->reader,
                       course->days[course->group_starts[piece % course->group_count]], &cells,
                       self->ring, error);
}

static seaheat_status size_rings(const probe *self, itinerary *course, seaheat_error *error)
{
    const size_t threads = (size_t)self->run.threads;
    const size_t reader = source_reader_bytes(course->source, course->tiles.longest);
    const size_t tile = tile_bytes(course, tile_capacity(&course->tiles));
    size_t each;
    TRY(share_memory(self, self->run.threads, reader + size_max(tile, WORKING_SET_BYTES), &each,
                     error));
    if (each < reader + tile) {
        return refuse_memory_limit(
            &self->run, memory_in_use(&self->run) + threads * round_up(reader + tile, MIB), error);
    }
    course->ring_bytes = each - reader;
    return SEAHEAT_OK;
}

static seaheat_status time_threads(const probe *self, itinerary *course, int threads, finding *rows,
                                   seaheat_error *error)
{
    workload work = {"reading",   threads,    course,      sizeof(reader_state),
                     open_reader, read_piece, close_reader};
    const source_facts *facts = course->source->facts;
    const uint64_t fetched_before = course->source->bytes_read;
    rate pieces;
    TRY(measure_rate(self, &work, &pieces, error));
    const uint64_t fetched = course->source->bytes_read - fetched_before;
    finding *row = add_group(rows, NULL);
    add_number(row, "threads", threads);
    /* A series is already in memory, and netCDF-C does not say how much it inflates. */
    if (fetched > 0 && (!facts->storage.is_blocked || strcmp(facts->reader, "direct") == 0)) {
        add_number(row, "file_bytes_per_second", (double)fetched / pieces.seconds);
    }
    add_number(row, "sample_bytes_per_second", pieces.per_second);
    if (!facts->storage.is_blocked) {
        rate requests;
        work.step = read_few_cells;
        TRY(measure_rate(self, &work, &requests, error));
        add_number(row, "requests_per_second", requests.per_second);
    }
    return SEAHEAT_OK;
}

static seaheat_status time_all(const probe *self, itinerary *course, arena *memory, finding *rows,
                               seaheat_error *error)
{
    TRY(make_scan_tiling(&course->source->facts->storage, memory, &course->tiles, error));
    TRY(list_days(course, memory, error));
    TRY(size_rings(self, course, error));
    for (int threads = 1; threads < self->run.threads; threads *= 2) {
        TRY(time_threads(self, course, threads, rows, error));
    }
    return time_threads(self, course, self->run.threads, rows, error);
}

seaheat_status time_reading(const probe *self, day_source *source, finding *rows,
                            seaheat_error *error)
{
    itinerary course = {.source = source};
    arena memory = {0};
    const seaheat_status status = time_all(self, &course, &memory, rows, error);
    arena_free(&memory);
    return status;
}
