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
    size_t room; /* of the next two, which have the cells of each of the tile's runs */
    double *departures;
    uint8_t *sightings;
    __int128 *sums; /* for each day and series, of its cells' weighted departures */
} cover_check;

/* The cells of a tile's runs, at most. */
static size_t most_run_cells(const averaging *state)
{
    const region_set *regions = state->regions;
    size_t overlap = 1;
    for (size_t zone = 0; regions && zone < regions->zone_count; zone++) {
        overlap = size_max(overlap, regions->zone_starts[zone + 1] - regions->zone_starts[zone]);
    }
    return overlap * tile_capacity(&state->tiles);
}

size_t cover_bytes(const averaging *state)
{
    return tile_capacity(&state->tiles) * sizeof(double) +
           most_run_cells(state) * (sizeof(double) + 1) +
           state->source->facts.days * state->series * sizeof(__int128) +
           source_reader_bytes(&state->source->base, state->tiles.longest);
}

static void note_departures(cover_check *self, size_t day)
{
    const averaging *state = self->mean;
    const sample_encoding encoding = state->source->facts.encoding;
    size_t next = 0;
    for (const cell_run *run = state->runs; run < state->runs + state->run_count; run++) {
        const double mean = self->means[day * state->series + run->series];
        for (size_t i = run->first; i < run->first + run->count; i++, next++) {
            const double departure = sample_value(&encoding, self->samples, i) - mean;
            self->departures[next] += isnan(departure) ? 0 : departure;
            self->sightings[next] += !isnan(departure);
        }
    }
}

static seaheat_status find_departures(cover_check *self, const rectangle *tile,
                                      seaheat_error *error)
{
    const archive *source = self->mean->source;
    const seaheat_run_options *run = source->catalog.run;
    memset(self->departures, 0, self->room * sizeof *self->departures);
    memset(self->sightings, 0, self->room);
    const size_t probes = size_min(source->facts.days, PROBED_DAYS);
    for (size_t probe = 0; probe < probes; probe++) {
        TRY(check_progress(run, "checking the cover", 0, error));
        const size_t day = scattered_index(source->facts.days, probe, probes);
        TRY(source_read(self->reader, source->base.days[day], tile, self->samples, error));
        note_departures(self, day);
    }
    for (size_t i = 0; i < self->room; i++) {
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
    const averaging *state = self->mean;
    const sample_encoding encoding = state->source->facts.encoding;
    const double *departure = self->departures;
    for (const cell_run *run = state->runs; run < state->runs + state->run_count; run++) {
        __int128 sum = 0;
        for (size_t i = run->first; i < run->first + run->count; i++, departure++) {
            if (!isnan(sample_value(&encoding, next->samples, i))) {
                sum += (int64_t)(state->weights[i] * *departure * whole_units);
            }
        }
        self->sums[next->day * state->series + run->series] += sum;
    }
}

static seaheat_status add_up_departures(cover_check *self, seaheat_error *error)
{
    archive *source = self->mean->source;
    arena *memory = &self->mean->memory;
    const size_t series = self->mean->series;
    self->room = most_run_cells(self->mean);
    TRY(ALLOCATED(self->reader, error));
    TRY(ALLOCATE(memory, self->samples, tile_capacity(&self->mean->tiles), error));
    TRY(ALLOCATE(memory, self->departures, self->room, error));
    TRY(ALLOCATE(memory, self->sightings, self->room, error));
    TRY(ALLOCATE(memory, self->sums, source->facts.days * series, error));
    /* The scan shares out the memory that is not yet in use. */
    const rectangle first = tile_at(&self->mean->tiles, 0);
    TRY(source_read(self->reader, source->base.days[0], &first, self->samples, error));
    memset(self->departures, 0, self->room * sizeof *self->departures);
    const scanner how = {"checking the cover", begin_tile,
                         add_departures,       self,
                         self->sums,           .day_bytes = series * sizeof *self->sums};
    return scan_archive(source, &how, error);
}

/* ---- Which days are unusual ---------------------------------------------------------------- */

/* Of one series. Each array has an item for every day from the first to the last, which is NaN
 * without a mean. */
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

static seaheat_status begin_history(averaging *state, history *self, seaheat_error *error)
{
    const archive *source = state->source;
    const calendar_kind calendar = source->facts.calendar;
    const size_t days = place_of(source, source->facts.days - 1) + 1;
    const int cycle =
        day_from_date(calendar, (date){2400, 1, 1}) - day_from_date(calendar, (date){2000, 1, 1});
    *self = (history){.days = (int)days, .year = cycle / 400.0};
    TRY(ALLOCATE(&state->memory, self->cover, days, error));
    return ALLOCATE(&state->memory, self->shifts, days, error);
}

/* Without `departures`, which are the sums of a check, it has no shifts. */
static void fill_history(const averaging *state, size_t series, const __int128 *departures,
                         history *self)
{
    const archive *source = state->source;
    for (int i = 0; i < self->days; i++) {
        self->cover[i] = self->shifts[i] = NAN;
    }
    double most = 0;
    for (size_t day = 0; day < source->facts.days; day++) {
        most = fmax(most, (double)state->sums[day * state->series + series].weights);
    }
    for (size_t day = 0; day < source->facts.days; day++) {
        const size_t index = day * state->series + series;
        const double weights = (double)state->sums[index].weights;
        if (weights > 0) {
            self->cover[place_of(source, day)] = weights / most;
            self->shifts[place_of(source, day)] =
                departures ? (double)departures[index] / weights : NAN;
        }
    }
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

/* Of days that are shifted towards `sign`. `means` starts at the series' first. Returns how many it
 * drops. */
static size_t drop_runs(const history *self, const averaging *state, int sign, double *means)
{
    const archive *source = state->source;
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
            means[(day - i) * state->series] = NAN;
        }
        dropped += fresh;
    }
    return dropped;
}

static seaheat_status drop_in_all_series(averaging *state, history *past, double *means,
                                         seaheat_error *error)
{
    archive *source = state->source;
    cover_check check = {.mean = state,
                         .means = means,
                         .reader = source_open_reader(&source->base, state->tiles.longest)};
    const seaheat_status status = add_up_departures(&check, error);
    source_close_reader(check.reader);
    TRY(status);
    size_t dropped = 0;
    for (size_t i = 0; i < state->series; i++) {
        TRY(check_progress(source->catalog.run, "checking the cover", 1, error));
        fill_history(state, i, check.sums, past);
        dropped += drop_runs(past, state, 1, means + i) + drop_runs(past, state, -1, means + i);
    }
    if (dropped > 0) {
        tell(source->catalog.run, SEAHEAT_WARNING,
             "--area-mean counts %zu days%s as missing, on which so much more of the area than "
             "usual has no value that this alone moves the mean by over %g K",
             dropped, state->series > 1 ? " of its series" : "", largest_shift);
    }
    return SEAHEAT_OK;
}

seaheat_status drop_shifted_days(averaging *state, double *means, seaheat_error *error)
{
    const archive *source = state->source;
    /* With --ice the mean is meant to be that of the open water, however little there is. */
    if (!source->facts.is_water || source->input.ice_variable) {
        return SEAHEAT_OK;
    }
    history past;
    TRY(begin_history(state, &past, error));
    for (size_t i = 0; i < state->series; i++) {
        TRY(check_progress(source->catalog.run, "checking the cover", 0, error));
        fill_history(state, i, NULL, &past);
        if (has_hidden_run(&past)) {
            return drop_in_all_series(state, &past, means, error);
        }
    }
    return SEAHEAT_OK;
}
