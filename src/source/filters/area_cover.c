/* Where cloud or ice takes cells out of an area mean, their leaving looks like a change of
 * temperature. How much it does is told by each cell's usual departure from the mean. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "source/filters/averaging.h"

enum {
    PROBED_DAYS = 48,
    LEAST_SIGHTINGS = 5 /* that make a departure usual */
};

static const double largest_shift = 0.5; /* in kelvin */

/* The rest cannot shift a mean by that much, even if it is 25 K from it. */
static const double steady_cover = 0.98;

typedef struct {
    averaging *mean;
    const double *means;
    source_reader *reader;
    double *samples;
    double *departures; /* of the tile's cells */
    uint8_t *sightings;
    __int128 *sums; /* for each day, of its cells' weighted departures */
} cover_check;

size_t cover_bytes(const averaging *state)
{
    return tile_capacity(&state->tiles) * (2 * sizeof(double) + 1) +
           source_reader_bytes(&state->source->base, state->tiles.longest);
}

/* The index of a day in each equal part of the job's, at a place in it that no number of years
 * repeats. */
static size_t probed_day(size_t days, size_t probe, size_t probes)
{
    const double place = (double)probe + fmod((double)probe * 0.618034, 1);
    return (size_t)(place * (double)days / (double)probes);
}

static seaheat_status find_departures(cover_check *self, const rectangle *tile,
                                      seaheat_error *error)
{
    const archive *source = self->mean->source;
    const seaheat_run_options *run = source->catalog.run;
    const size_t cells = rectangle_cells(tile);
    memset(self->departures, 0, cells * sizeof *self->departures);
    memset(self->sightings, 0, cells);
    const size_t probes = size_min(source->facts.days, PROBED_DAYS);
    for (size_t probe = 0; probe < probes; probe++) {
        if (run->progress && !run->progress(run->user, "checking the cover", 0)) {
            return FAIL(error, SEAHEAT_CANCELLED, "interrupted");
        }
        const size_t day = probed_day(source->facts.days, probe, probes);
        TRY(source_read(self->reader, source->base.days[day], tile, self->samples, error));
        for (size_t i = 0; i < cells; i++) {
            const double departure =
                sample_value(&source->facts.encoding, self->samples, i) - self->means[day];
            self->departures[i] += isnan(departure) ? 0 : departure;
            self->sightings[i] += !isnan(departure);
        }
    }
    for (size_t i = 0; i < cells; i++) {
        const int count = self->sightings[i];
        self->departures[i] = count < LEAST_SIGHTINGS ? 0 : self->departures[i] / count;
    }
    return SEAHEAT_OK;
}

static seaheat_status begin_tile(void *context, const rectangle *tile, seaheat_error *error)
{
    cover_check *self = context;
    TRY(weigh_tile(self->mean, tile, error));
    return find_departures(self, tile, error);
}

static void add_departures(void *context, const rectangle *tile, size_t day, const void *samples)
{
    const cover_check *self = context;
    const sample_encoding encoding = self->mean->source->facts.encoding;
    __int128 sum = 0;
    for (size_t i = 0; i < rectangle_cells(tile); i++) {
        if (!isnan(sample_value(&encoding, samples, i))) {
            sum += (int64_t)(self->mean->weights[i] * self->departures[i] * whole_units);
        }
    }
    self->sums[day] += sum;
}

/* Each day is added up by one rank. */
static void carry_departures(parcel *load, void *context)
{
    const cover_check *self = context;
    for (size_t day = 0; day < self->mean->source->facts.days; day++) {
        bool is_there = self->sums[day] != 0;
        CARRY(load, is_there);
        if (is_there) {
            CARRY(load, self->sums[day]);
        }
    }
}

static seaheat_status add_up_departures(cover_check *self, seaheat_error *error)
{
    archive *source = self->mean->source;
    arena *memory = &self->mean->memory;
    const size_t cells = tile_capacity(&self->mean->tiles);
    self->samples = arena_array(memory, cells, sizeof *self->samples);
    self->departures = arena_array(memory, cells, sizeof *self->departures);
    self->sightings = arena_array(memory, cells, sizeof *self->sightings);
    self->sums = arena_array(memory, source->facts.days, sizeof *self->sums);
    if (!self->reader || !self->samples || !self->departures || !self->sightings || !self->sums) {
        return OUT_OF_MEMORY(error);
    }
    /* The scan shares out the memory that is not yet in use. */
    const rectangle first = tile_at(&self->mean->tiles, 0);
    TRY(source_read(self->reader, source->base.days[0], &first, self->samples, error));
    memset(self->departures, 0, cells * sizeof *self->departures);
    TRY(scan_archive(source, &(scanner){"checking the cover", begin_tile, add_departures, self},
                     error));
    return ranks_share(source->catalog.run, carry_departures, self, memory, error);
}

static double shift_on(const cover_check *self, size_t day)
{
    return (double)self->sums[day] / (double)self->mean->sums[day].weights;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static int month_of(const archive *source, size_t day)
{
    return date_from_day(source->facts.calendar, source->base.days[day]).month;
}

/* A shift that comes every year, as with winter's ice, is in the climatology too. So a day is held
 * to the median of its month. Returns how many it drops. */
static size_t drop_in_month(const cover_check *self, int month, double *shifts, double *means)
{
    const archive *source = self->mean->source;
    const double limit = convert_difference(largest_shift, SCALE_KELVIN, source->facts.scale);
    size_t count = 0;
    for (size_t day = 0; day < source->facts.days; day++) {
        if (!isnan(means[day]) && month_of(source, day) == month) {
            shifts[count++] = shift_on(self, day);
        }
    }
    qsort(shifts, count, sizeof *shifts, ascending);
    size_t dropped = 0;
    for (size_t day = 0; day < source->facts.days; day++) {
        if (!isnan(means[day]) && month_of(source, day) == month &&
            fabs(shift_on(self, day) - shifts[count / 2]) > limit) {
            means[day] = NAN;
            dropped++;
        }
    }
    return dropped;
}

static bool cover_varies(const averaging *state)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < state->source->facts.days; i++) {
        const double weights = (double)state->sums[i].weights;
        least = weights > 0 ? fmin(least, weights) : least;
        most = fmax(most, weights);
    }
    return least < steady_cover * most;
}

seaheat_status drop_shifted_days(averaging *state, double *means, seaheat_error *error)
{
    archive *source = state->source;
    if (!source->facts.is_water || !cover_varies(state)) {
        return SEAHEAT_OK;
    }
    cover_check check = {.mean = state,
                         .means = means,
                         .reader = source_open_reader(&source->base, state->tiles.longest)};
    const seaheat_status status = add_up_departures(&check, error);
    source_close_reader(check.reader);
    TRY(status);
    double *shifts = arena_array(&state->memory, source->facts.days, sizeof *shifts);
    if (!shifts) {
        return OUT_OF_MEMORY(error);
    }
    size_t dropped = 0;
    for (int month = 1; month <= 12; month++) {
        dropped += drop_in_month(&check, month, shifts, means);
    }
    if (dropped > 0) {
        tell(source->catalog.run, SEAHEAT_WARNING,
             "--area-mean counts %zu day%s as missing, on which the cells without a value would "
             "move it by over %g K",
             dropped, dropped == 1 ? "" : "s", largest_shift);
    }
    return SEAHEAT_OK;
}
