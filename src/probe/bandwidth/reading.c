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
    bool takes_few_cells; /* at a time, and not whole pieces */
    atomic_size_t next_piece;
} itinerary;

static seaheat_status list_days(itinerary *self, arena *memory, seaheat_error *error)
{
    const source_facts *facts = self->source->facts;
    const size_t span = (size_t)(facts->last_day - facts->first_day) + 1;
    TRY(ALLOCATE(memory, self->days, span, error));
    TRY(ALLOCATE(memory, self->group_starts, span + 1, error));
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

static seaheat_status read_pieces(itinerary *course, source_reader *reader, char *ring, racer *self,
                                  seaheat_error *error)
{
    for (size_t place = 0; is_racing(self, SEAHEAT_OK);) {
        const size_t piece = course->next_piece++;
        const size_t *starts = &course->group_starts[piece % course->group_count];
        const rectangle tile = piece_tile(course, piece);
        const size_t bytes =
            rectangle_cells(&tile) * sample_bytes(course->source->facts->encoding.type);
        for (size_t i = starts[0]; i < starts[1]; i++) {
            place = place + bytes > course->ring_bytes ? 0 : place;
            TRY(source_read(reader, course->days[i], &tile, ring + place, error));
            place += round_up(bytes, 64);
            self->amount += bytes;
        }
    }
    return SEAHEAT_OK;
}

/* Within the pieces that were read before, so that no request waits for the disk. */
static seaheat_status read_few_cells(const itinerary *course, source_reader *reader, char *ring,
                                     racer *self, seaheat_error *error)
{
    for (uint64_t seed = (uint64_t)self->thread; is_racing(self, SEAHEAT_OK); self->amount++) {
        const size_t piece = random_between(&seed, 0, course->next_piece - 1);
        rectangle cells = piece_tile(course, piece);
        cells.first[ROWS] += random_between(&seed, 0, cells.count[ROWS] - 1);
        cells.count[ROWS] = 1;
        cells.count[COLUMNS] = size_min(cells.count[COLUMNS], SMALL_REQUEST_CELLS);
        TRY(source_read(reader, course->days[course->group_starts[piece % course->group_count]],
                        &cells, ring, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_archive(void *context, racer *self, seaheat_error *error)
{
    itinerary *course = context;
    char *ring = arena_pages(&self->memory, course->ring_bytes);
    source_reader *reader = ring ? source_open_reader(course->source, course->tiles.longest) : NULL;
    TRY(ALLOCATED(reader, error));
    memset(ring, 0, course->ring_bytes);
    const seaheat_status status = course->takes_few_cells
                                      ? read_few_cells(course, reader, ring, self, error)
                                      : read_pieces(course, reader, ring, self, error);
    source_close_reader(reader);
    return status;
}

static seaheat_status size_rings(const probe *self, itinerary *course, seaheat_error *error)
{
    const size_t threads = (size_t)self->run.threads;
    const size_t reader = source_reader_bytes(course->source, course->tiles.longest);
    const size_t tile =
        tile_capacity(&course->tiles) * sample_bytes(course->source->facts->encoding.type);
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

static seaheat_status time_threads(probe *self, itinerary *course, int threads, finding *rows,
                                   seaheat_error *error)
{
    const source_facts *facts = course->source->facts;
    const uint64_t fetched_before = course->source->bytes_read;
    rate pieces;
    course->takes_few_cells = false;
    TRY(measure_rate(self, "reading", threads, read_archive, course, &pieces, error));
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
        course->takes_few_cells = true;
        TRY(measure_rate(self, "reading", threads, read_archive, course, &requests, error));
        add_number(row, "requests_per_second", requests.per_second);
    }
    return SEAHEAT_OK;
}

seaheat_status time_reading(probe *self, day_source *source, finding *rows, seaheat_error *error)
{
    itinerary course = {.source = source};
    TRY(make_scan_tiling(&source->facts->storage, &self->memory, &course.tiles, error));
    TRY(list_days(&course, &self->memory, error));
    TRY(size_rings(self, &course, error));
    for (int threads = 1; threads < self->run.threads; threads *= 2) {
        TRY(time_threads(self, &course, threads, rows, error));
    }
    return time_threads(self, &course, self->run.threads, rows, error);
}
