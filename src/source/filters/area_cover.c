/* Where cloud hides much of an area for days on end, the leaving of those cells looks like a
 * heatwave or a cold spell. How much it does is told by each cell's usual departure from the mean.
 */
#include <string.h>

#include "base/numbers.h"

#include "base/scatter.h"
#include "base/threads.h"
#include "source/filters/averaging.h"

enum {
    PROBED_DAYS = 48,
    LEAST_SIGHTINGS = 5, /* that make a departure usual */
    NEAR_DAYS = 30,      /* on each side of a date, which are its time of year */
    SHORTEST_RUN = 5     /* days; a briefer shift is no event by the usual rules */
};

static const double largest_shift = 0.5; /* in kelvin */
static const double largest_loss = 0.2;  /* of the area, beyond what is usual */

/* ---- How far each day is shifted ----------------------------------------------------------- */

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
        TRY(check_progress(run, "checking the cover", 0, error));
        const size_t day = scattered_index(source->facts.days, probe, probes);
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

static void add_departures(void *context, const scanned_day *next)
{
    const cover_check *self = context;
    const sample_encoding encoding = self->mean->source->facts.encoding;
    __int128 sum = 0;
    for (size_t i = 0; i < rectangle_cells(next->tile); i++) {
        if (!isnan(sample_value(&encoding, next->samples, i))) {
            sum += (int64_t)(self->mean->weights[i] * self->departures[i] * whole_units);
        }
    }
    self->sums[next->day] += sum;
}

static seaheat_status add_up_departures(cover_check *self, seaheat_error *error)
{
    archive *source = self->mean->source;
    arena *memory = &self->mean->memory;
    const size_t cells = tile_capacity(&self->mean->tiles);
    TRY(ALLOCATED(self->reader, error));
    TRY(ALLOCATE(memory, self->samples, cells, error));
    TRY(ALLOCATE(memory, self->departures, cells, error));
    TRY(ALLOCATE(memory, self->sightings, cells, error));
    TRY(ALLOCATE(memory, self->sums, source->facts.days, error));
    /* The scan shares out the memory that is not yet in use. */
    const rectangle first = tile_at(&self->mean->tiles, 0);
    TRY(source_read(self->reader, source->base.days[0], &first, self->samples, error));
    memset(self->departures, 0, cells * sizeof *self->departures);
    const scanner how = {"checking the cover", begin_tile,
                         add_departures,       self,
                         self->sums,           .day_bytes = sizeof *self->sums};
    return scan_archive(source, &how, error);
}

/* ---- Which days are unusual ---------------------------------------------------------------- */

/* Each array has an item for every day from the first to the last, which is NaN without a mean. */
typedef struct {
    int days;
    double year;   /* in days */
    double *cover; /* the area with values, as a share of the largest */
    double *shifts;
} history;

static size_t place_of(const archive *source, size_t day)
{
    return (size_t)(source->base.days[day] - source->base.days[0]);
}

static seaheat_status list_cover(averaging *state, history *self, seaheat_error *error)
{
    const archive *source = state->source;
    const calendar_kind calendar = source->facts.calendar;
    const size_t days = place_of(source, source->facts.days - 1) + 1;
    const int cycle =
        day_from_date(calendar, (date){2400, 1, 1}) - day_from_date(calendar, (date){2000, 1, 1});
    *self = (history){.days = (int)days, .year = cycle / 400.0};
    TRY(ALLOCATE(&state->memory, self->cover, days, error));
    TRY(ALLOCATE(&state->memory, self->shifts, days, error));
    for (size_t i = 0; i < days; i++) {
        self->cover[i] = self->shifts[i] = NAN;
    }
    double most = 0;
    for (size_t day = 0; day < source->facts.days; day++) {
        most = fmax(most, (double)state->sums[day].weights);
    }
    for (size_t day = 0; day < source->facts.days; day++) {
        if (state->sums[day].weights > 0) {
            self->cover[place_of(source, day)] = (double)state->sums[day].weights / most;
        }
    }
    return SEAHEAT_OK;
}

/* Whether `sign` times the day's value is more than `margin` above that of three quarters of the
 * days at its time of year. What comes every year, as winter's ice does, is in the climatology. */
static bool stands_out(const history *self, const double *values, int day, int sign, double margin)
{
    size_t peers = 0;
    size_t passed = 0;
    for (int years = (int)(-day / self->year) - 1;
         day + years * self->year < self->days + self->year; years++) {
        const int centre = day + (int)lround(years * self->year);
        for (int i = centre < NEAR_DAYS ? 0 : centre - NEAR_DAYS;
             i <= centre + NEAR_DAYS && i < self->days; i++) {
            peers += !isnan(values[i]);
            passed += sign * (values[day] - values[i]) > margin;
        }
    }
    return 4 * passed > 3 * peers;
}

static bool is_hidden(const history *self, int day)
{
    return self->cover[day] < 1 - largest_loss &&
           stands_out(self, self->cover, day, -1, largest_loss);
}

static bool has_hidden_run(const history *self)
{
    int run = 0;
    for (int day = 0; day < self->days && run < SHORTEST_RUN; day++) {
        run = is_hidden(self, day) ? run + 1 : 0;
    }
    return run == SHORTEST_RUN;
}

static seaheat_status list_shifts(averaging *state, const double *means, history *self,
                                  seaheat_error *error)
{
    archive *source = state->source;
    cover_check check = {.mean = state,
                         .means = means,
                         .reader = source_open_reader(&source->base, state->tiles.longest)};
    const seaheat_status status = add_up_departures(&check, error);
    source_close_reader(check.reader);
    TRY(status);
    for (size_t day = 0; day < source->facts.days; day++) {
        if (state->sums[day].weights > 0) {
            self->shifts[place_of(source, day)] =
                (double)check.sums[day] / (double)state->sums[day].weights;
        }
    }
    return SEAHEAT_OK;
}

/* Of days that are shifted towards `sign`. Returns how many it drops. */
static size_t drop_runs(const history *self, const archive *source, int sign, double *means)
{
    const double limit = convert_difference(largest_shift, SCALE_KELVIN, source->facts.scale);
    size_t dropped = 0;
    size_t run = 0;
    for (size_t day = 0; day < source->facts.days; day++) {
        const int place = (int)place_of(source, day);
        const bool follows = day > 0 && source->base.days[day] == source->base.days[day - 1] + 1;
        const bool is_shifted =
            is_hidden(self, place) && stands_out(self, self->shifts, place, sign, limit);
        run = is_shifted ? (follows ? run : 0) + 1 : 0;
        const size_t fresh = run == SHORTEST_RUN ? run : run > SHORTEST_RUN;
        for (size_t i = 0; i < fresh; i++) {
            means[day - i] = NAN;
        }
        dropped += fresh;
    }
    return dropped;
}

seaheat_status drop_shifted_days(averaging *state, double *means, seaheat_error *error)
{
    archive *source = state->source;
    /* With --ice the mean is meant to be that of the open water, however little there is. */
    if (!source->facts.is_water || source->input.ice_variable) {
        return SEAHEAT_OK;
    }
    history past;
    TRY(list_cover(state, &past, error));
    if (!has_hidden_run(&past)) {
        return SEAHEAT_OK;
    }
    TRY(list_shifts(state, means, &past, error));
    const size_t dropped = drop_runs(&past, source, 1, means) + drop_runs(&past, source, -1, means);
    if (dropped > 0) {
        tell(source->catalog.run, SEAHEAT_WARNING,
             "--area-mean counts %zu days as missing, on which so much more of the area than usual "
             "has no value that this alone moves the mean by over %g K",
             dropped, largest_shift);
    }
    return SEAHEAT_OK;
}
