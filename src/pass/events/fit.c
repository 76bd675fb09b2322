#include "pass/events/fit.h"

#include "base/memory_limit.h"
#include "base/scatter.h"
#include "base/threads.h"
#include "product/belonging.h"

enum {
    PROBES = 96,
    LEAST_PROBES = 16 /* with a value and a mean */
};

/* In kelvin. Two products of the same water differ by less. */
static const double largest_bias = 0.5;

typedef struct {
    const curve_source *curves;
    const source_facts *facts;
    const seaheat_run_options *run;
    day_range baseline;
    source_reader *reader;
    array_reader *curve_reader;
    double *samples; /* these three have room for a tile */
    double *means;
    double *spare;
    double sums[PROBES]; /* of each day's anomalies */
    size_t counts[PROBES];
    int day;          /* that is searched for cells without curves */
    size_t uncovered; /* those */
} fitting;

typedef seaheat_status (*tile_probe)(fitting *self, const rectangle *tile, seaheat_error *error);

static int probed_day(const fitting *self, size_t probe)
{
    const size_t days = (size_t)(self->baseline.last - self->baseline.first) + 1;
    return self->baseline.first + (int)scattered_index(days, probe, PROBES);
}

static bool covers_baseline(const fitting *self, const detection *search, const day_source *source)
{
    int present = 0;
    for (size_t probe = 0; probe < PROBES; probe++) {
        const int day = probed_day(self, probe);
        if (day < search->searched.first || day > search->searched.last) {
            return false;
        }
        present += source_has_day_in(source, day, day);
    }
    return 10 * present >= 9 * PROBES;
}

static seaheat_status add_day(fitting *self, const rectangle *tile, size_t probe,
                              seaheat_error *error)
{
    const seaheat_run_options *run = self->run;
    TRY(check_progress(run, "checking the climatology", 0, error));
    const int day = probed_day(self, probe);
    const date when = date_from_day(self->facts->calendar, day);
    const int slot_index = find_slot(&self->curves->slots.table, when.month, when.day);
    const cell_span cells = {*tile, 0, rectangle_cells(tile)};
    TRY(source_read(self->reader, day, tile, self->samples, error));
    TRY(curves_read(self->curves, self->curve_reader, MEAN_CURVE, slot_index, &cells, self->means,
                    self->spare, error));
    for (size_t i = 0; i < cells.count; i++) {
        const double anomaly =
            sample_value(&self->facts->encoding, self->samples, i) - self->means[i];
        self->sums[probe] += isnan(anomaly) ? 0 : anomaly;
        self->counts[probe] += !isnan(anomaly);
    }
    return SEAHEAT_OK;
}

static seaheat_status add_days(fitting *self, const rectangle *tile, seaheat_error *error)
{
    for (size_t probe = 0; probe < PROBES; probe++) {
        TRY(add_day(self, tile, probe, error));
    }
    return SEAHEAT_OK;
}

/* Ice takes a cell's curves for a season, so its own day and one in each month are tried. */
static seaheat_status count_uncovered(fitting *self, const rectangle *tile, seaheat_error *error)
{
    const slot_table *table = &self->curves->slots.table;
    const date when = date_from_day(self->facts->calendar, self->day);
    const int own = find_slot(table, when.month, when.day);
    const cell_span cells = {*tile, 0, rectangle_cells(tile)};
    TRY(source_read(self->reader, self->day, tile, self->samples, error));
    for (int month = 0; month < 12; month++) {
        TRY(curves_read(self->curves, self->curve_reader, MEAN_CURVE,
                        wrap_slot(table, own + 30 * month), &cells, self->means, self->spare,
                        error));
        for (size_t i = 0; i < cells.count; i++) {
            if (!isnan(self->means[i])) {
                fill_missing(&self->facts->encoding, self->samples, i, 1);
            }
        }
    }
    for (size_t i = 0; i < cells.count; i++) {
        self->uncovered += !isnan(sample_value(&self->facts->encoding, self->samples, i));
    }
    return SEAHEAT_OK;
}

static seaheat_status probe_in(arena *memory, fitting *self, day_source *source, tile_probe probe,
                               seaheat_error *error)
{
    tiling tiles;
    TRY(make_scan_tiling(&self->facts->storage, memory, &tiles, error));
    const size_t cells = tile_capacity(&tiles);
    const field *stored = saved_field(&self->curves->saved, 0, 0);
    const size_t cache_bytes = saved_cache_bytes(stored, self->curves->match.order.is_transposed);
    seaheat_run_options run = *self->run;
    const size_t bytes = 3 * cells * sizeof(double) +
                         array_reader_bytes(&stored->array, cache_bytes) +
                         source_reader_bytes(source, tiles.longest);
    TRY(fit_threads(&run, 0, bytes, error));
    self->reader = source_open_reader(source, tiles.longest);
    self->curve_reader = array_reader_create(cache_bytes);
    self->samples = arena_array(memory, cells, sizeof *self->samples);
    self->means = arena_array(memory, cells, sizeof *self->means);
    self->spare = arena_array(memory, cells, sizeof *self->spare);
    if (!self->reader || !self->curve_reader || !self->samples || !self->means || !self->spare) {
        return OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < tile_count(&tiles); i++) {
        const rectangle tile = tile_at(&tiles, i);
        TRY(probe(self, &tile, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status probe_tiles(fitting *self, day_source *source, tile_probe probe,
                                  seaheat_error *error)
{
    arena memory = {0};
    const seaheat_status status = probe_in(&memory, self, source, probe, error);
    source_close_reader(self->reader);
    array_reader_destroy(self->curve_reader);
    arena_free(&memory);
    return status;
}

static seaheat_status judge_bias(const fitting *self, seaheat_error *error)
{
    double days = 0;
    double sum = 0;
    double squares = 0;
    for (size_t probe = 0; probe < PROBES; probe++) {
        if (self->counts[probe] > 0) {
            const double anomaly = self->sums[probe] / (double)self->counts[probe];
            days++;
            sum += anomaly;
            squares += anomaly * anomaly;
        }
    }
    if (days < LEAST_PROBES) {
        return SEAHEAT_OK;
    }
    const double bias = sum / days;
    const double by_chance = 3 * sqrt(fmax(squares / days - bias * bias, 0) / days);
    const double kelvin = convert_difference(1, SCALE_KELVIN, self->facts->scale);
    if (fabs(bias) <= largest_bias * kelvin + by_chance) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is of another level or area, since over its own baseline %s is %.1f K %s than "
                "its mean; make the climatology again, from this input",
                self->curves->saved.path, self->facts->input->paths[0], fabs(bias) / kelvin,
                bias > 0 ? "warmer" : "colder");
}

seaheat_status check_fit(const curve_source *curves, const detection *search, day_source *source,
                         const seaheat_run_options *run, seaheat_error *error)
{
    const source_facts *facts = search->source;
    const result_subject *theirs = &curves->saved.subject;
    if (!theirs->has_baseline || !is_in_doubt(&curves->saved, facts)) {
        return SEAHEAT_OK;
    }
    fitting self = {
        .curves = curves,
        .facts = facts,
        .run = run,
        .baseline = {day_from_date(facts->calendar, (date){theirs->first_year, 1, 1}),
                     day_from_date(facts->calendar, (date){theirs->last_year + 1, 1, 1}) - 1}};
    if (!covers_baseline(&self, search, source)) {
        return SEAHEAT_OK;
    }
    TRY(probe_tiles(&self, source, add_days, error));
    return judge_bias(&self, error);
}

seaheat_status check_regions_have_curves(const curve_source *curves, const detection *search,
                                         day_source *source, const seaheat_run_options *run,
                                         seaheat_error *error)
{
    const source_facts *facts = search->source;
    if (!curves->saved.subject.has_regions || !facts->regions || facts->input->area_mean) {
        return SEAHEAT_OK;
    }
    fitting self = {.curves = curves, .facts = facts, .run = run, .day = search->last_day};
    while (self.day > search->first_day + search->kept_days &&
           (!source_has_day_in(source, self.day, self.day) ||
            lacks_day(&curves->slots, date_from_day(facts->calendar, self.day)))) {
        self.day--;
    }
    TRY(probe_tiles(&self, source, count_uncovered, error));
    if (self.uncovered > 0) {
        tell(
            run, SEAHEAT_WARNING,
            "%s: was made with --regions, and lacks %zu of this job's sea cells, which count in no "
            "result; if the regions have grown, make it again",
            curves->saved.path, self.uncovered);
    }
    return SEAHEAT_OK;
}
