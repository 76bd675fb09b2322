/* A view of some cells on all searched days: their samples, curves and marks. Like all in this
 * folder, it is compiled for hosts and for devices.
 *
 * Days count from the first that is searched. For cold spells all temperatures are negated, so that
 * what follows need only find heatwaves. */
#ifndef SEAHEAT_KERNEL_EVENTS_BAND_H
#define SEAHEAT_KERNEL_EVENTS_BAND_H

#include "kernel/events/thresholds.h"
#include "kernel/record.h"

/* A strip is the cells of one cell_set, with a bit for each. */
typedef uint64_t cell_set;

enum {
    STRIP_CELLS = 64,
    SLOT_MARK_KINDS = 2, /* defined and classless */
    MARK_KINDS = 3       /* present, hot and inside */
};

typedef struct {
    int32_t slot; /* counted on through all sets of curves */
    int32_t year; /* among those of the annual statistics; -1 for a day that is in none */
} day_place;

typedef struct {
    const void *samples;
    const double *means;
    const double *thresholds; /* those in use, unless there are slopes */
    double time;              /* that the slopes are multiplied by */
    /* For each strip, the cells that... */
    const cell_set *defined;   /* have a mean and a threshold */
    const cell_set *classless; /* have the two too close together for classes */
    cell_set *present;         /* have a value */
    cell_set *hot;             /* are beyond a defined threshold */
    cell_set *inside;          /* are in an event */
} band_day;

typedef struct {
    int searched_days;
    int origin;      /* the first day that is reported */
    day_span period; /* those days, but for any that an update has kept */
    day_span listed; /* those whose events are listed: the period, or all */
    bool counts_judged_days;
    int min_duration;
    int max_gap;
    const day_place *places; /* of all days */
    double sign;             /* -1 for cold spells */
    sample_encoding encoding;
    ice_rules ice;
    double fixed;       /* the threshold wherever there is a mean; or NaN */
    double floor;       /* that a hot day must be above as well */
    double least_slack; /* for rounding, whatever the size of the curves */
    int sets;           /* of curves: several where years have their own */
    int set_slots;
    trend_clock clock;

    size_t cells;
    size_t strips;
    day_rows rows;
    const double *slopes; /* of curves that follow a trend; or NULL */
    double *means;        /* these two have a row for each slot */
    double *thresholds;
    size_t curve_stride;
    cell_set *slot_marks; /* by slot, kind and strip */
    size_t most_strips;
    cell_set *marks; /* with strips side by side */
    size_t day_stride;
    size_t kind_stride;
} band;

INLINE cell_set *slot_marks_at(const band *self, size_t slot_index)
{
    return self->slot_marks + slot_index * SLOT_MARK_KINDS * self->most_strips;
}

INLINE const char *samples_at(const band *self, int day)
{
    return day_row(&self->rows, day);
}

INLINE band_day band_at(const band *self, int day)
{
    const size_t slot_index = (size_t)self->places[day].slot;
    band_day found;
    found.samples = samples_at(self, day);
    found.means = self->means + slot_index * self->curve_stride;
    found.thresholds = self->thresholds + slot_index * self->curve_stride;
    found.time = self->slopes ? self->sign * trend_time(self->clock, day) : 0;
    found.defined = slot_marks_at(self, slot_index);
    found.classless = found.defined + self->most_strips;
    found.present = self->marks + (size_t)day * self->day_stride;
    found.hot = found.present + self->kind_stride;
    found.inside = found.hot + self->kind_stride;
    return found;
}

/* A copy of a host's view of one strip, of which the compiler knows the shape, and that no store
 * changes. */
INLINE band as_lone_strip(const band *self)
{
    band copy = *self;
    copy.strips = copy.most_strips = copy.day_stride = 1;
    return copy;
}

INLINE size_t strip_cells(const band *self, size_t strip)
{
    const size_t left = self->cells - strip * STRIP_CELLS;
    return left < STRIP_CELLS ? left : (size_t)STRIP_CELLS;
}

INLINE bool has_cell(const cell_set *strips, size_t cell)
{
    return strips[cell / STRIP_CELLS] >> cell % STRIP_CELLS & 1;
}

/* The set's cells from that one on, a bit for each lane. */
INLINE cell_set lanes_from(const cell_set *strips, size_t cell)
{
    return strips[cell / STRIP_CELLS] >> cell % STRIP_CELLS & ((1 << REAL_COUNT) - 1);
}

/* Turns a slot's curves, as they were made or saved, into those that are kept for the search. For
 * the cells side by side from that one on, whose lanes it adds to the sets from bit `first` on. */
INLINE void prepare_curves(const band *self, size_t slot_index, size_t cell, size_t first,
                           cell_set *defined, cell_set *classed)
{
    double *means = self->means + slot_index * self->curve_stride;
    double *thresholds = self->thresholds + slot_index * self->curve_stride;
    day_curves own = {self->sign * reals_at(means, cell), self->sign * reals_at(thresholds, cell)};
    if (self->slopes) {
        own.mean = where(are_numbers(reals_at(self->slopes, cell)), own.mean, reals_of(NAN));
    } else if (isnan(self->fixed)) {
        own.threshold = threshold_in_use(&self->ice, self->sign, own.mean, own.threshold);
    } else {
        own.threshold = where(are_numbers(own.mean), reals_of(self->fixed), own.mean);
    }
    put_reals(means, cell, own.mean);
    put_reals(thresholds, cell, own.threshold);
    *defined |= lane_bits(are_numbers(own.mean) & are_numbers(own.threshold)) << first;
    *classed |= lane_bits(has_classes(own)) << first;
}

/* Those in use, for the cells side by side from that one on. */
INLINE day_curves curves_from(const band *self, const band_day *day, size_t cell)
{
    const day_curves kept = {reals_at(day->means, cell), reals_at(day->thresholds, cell)};
    return self->slopes ? shifted_curves(&self->ice, self->sign, kept,
                                         product(reals_at(self->slopes, cell), reals_of(day->time)))
                        : kept;
}

/* A bit for each of those lanes. */
INLINE cell_set classless_from(const band *self, const band_day *day, size_t cell)
{
    return self->slopes
               ? lane_bits(has_classes(curves_from(self, day, cell))) ^ ((1 << REAL_COUNT) - 1)
               : lanes_from(day->classless, cell);
}

/* The same three for one cell. */
INLINE double mean_on(const band *self, const band_day *day, size_t cell)
{
    const size_t lane = cell % REAL_COUNT;
    return self->slopes ? real_at(curves_from(self, day, cell - lane).mean, (int)lane)
                        : day->means[cell];
}

INLINE double threshold_on(const band *self, const band_day *day, size_t cell)
{
    const size_t lane = cell % REAL_COUNT;
    return self->slopes ? real_at(curves_from(self, day, cell - lane).threshold, (int)lane)
                        : day->thresholds[cell];
}

INLINE bool is_classless(const band *self, const band_day *day, size_t cell)
{
    const size_t lane = cell % REAL_COUNT;
    return classless_from(self, day, cell - lane) >> lane & 1;
}

/* NaN where missing. */
INLINE double band_value(const band *self, int day, size_t cell)
{
    return sample_value(&self->encoding, samples_at(self, day), cell);
}

/* Whether the cell has both a value and a threshold. */
INLINE bool is_judged(const band *self, int day, size_t cell)
{
    return has_cell(band_at(self, day).present, cell) && has_cell(band_at(self, day).defined, cell);
}

/* The shortest that holds both. */
INLINE day_span joined_spans(day_span a, day_span b)
{
    a.first = a.first < b.first ? a.first : b.first;
    a.end = a.end > b.end ? a.end : b.end;
    return a;
}

#endif
