/* Detection on a device: steps that take a band through the whole period. Each step has rows of
 * items, which may be done in any order or all at once. */
#ifndef SEAHEAT_EVENTS_ALGORITHM_STEPS_H
#define SEAHEAT_EVENTS_ALGORITHM_STEPS_H

#include "events/algorithm/fitting.h"
#include "events/algorithm/runs.h"
#include "events/algorithm/sums.h"

/* In their order, each with its rows and its items. */
typedef enum {
    STEP_CURVES,     /* slots, strips */
    STEP_COMPARISON, /* days, the octets of all strips */
    STEP_RUNS,       /* one, strips */
    STEP_CENSUS,     /* one, cells */
    STEP_VALID_DAYS, /* years, strips */
    STEP_EVENTS,     /* one, cells from first_cell on */
    STEP_ANNUAL,     /* annual variables, cells */
    STEP_DAILY       /* days, cells */
} step_kind;

enum {
    OCTET_CELLS = 8
};

typedef struct {
    day_span days;
    int least_days; /* with which it counts in trends */
} period_year;

typedef struct {
    int32_t events;
    int32_t is_judged; /* some day has both a value and a threshold */
} cell_census;

/* All that it points to is on the device. Arrays of parts that are not wanted are NULL. */
typedef struct detection_step {
    step_kind kind;
    size_t rows;
    size_t items;

    band view;     /* with the period as its batch and its window */
    size_t stride; /* the cells of a row, in whole strips */
    double *means; /* these two and the view's `defined` have a row for each slot */
    double *thresholds;
    cell_census *census;

    size_t first_cell;
    const size_t *starts; /* for each cell, the events of all before it */
    event *events;        /* from those of first_cell on */

    int year_count;
    const period_year *years;
    const double *quantiles;
    year_tally *tallies;
    double *covered; /* by variable, cell and year */
    double *annual;  /* for each variable, a row for each layer */

    double *anomalies; /* both have a row for each day */
    double *categories;
} detection_step;

INLINE void prepare_slot(const detection_step *job, size_t slot_index, size_t strip)
{
    const size_t first = slot_index * job->stride;
    job->view.defined[first / STRIP_CELLS + strip] =
        prepare_curves(&job->view, job->means + first, job->thresholds + first, strip);
}

/* An octet is the cells of one byte of a cell_set, which devices store from the lowest on. */
INLINE void compare_octet(const band *view, const band_day *day, size_t octet)
{
    unsigned present = 0;
    unsigned above = 0;
    for (size_t bit = 0; bit < OCTET_CELLS; bit++) {
        const size_t cell = octet * OCTET_CELLS + bit;
        if (cell < view->cells.count) {
            const double value = band_value(view, day, cell);
            present |= (unsigned)!isnan(value) << bit;
            above |= (unsigned)(value > day->thresholds[cell]) << bit;
        }
    }
    ((uint8_t *)day->present)[octet] = (uint8_t)present;
    ((uint8_t *)day->hot)[octet] = (uint8_t)(above & ((const uint8_t *)day->defined)[octet]);
}

INLINE void take_census(const band *view, size_t cell, cell_census *result)
{
    cell_census census = {0, 0};
    bool was_inside = false;
    for (int day = 0; day < view->period_days; day++) {
        const band_day *today = band_at(view, day);
        const bool is_inside = has_cell(today->inside, cell);
        census.events += is_inside && !was_inside;
        census.is_judged |=
            (int)has_cell(today->present, cell) & (int)has_cell(today->defined, cell);
        was_inside = is_inside;
    }
    *result = census;
}

INLINE void begin_year(const detection_step *job, int year, size_t strip)
{
    year_tally *tallies = year_tallies(job->tallies, &job->view, year);
    for (size_t bit = 0; bit < strip_cells(&job->view, strip); bit++) {
        memset(&tallies[strip * STRIP_CELLS + bit], 0, sizeof *tallies);
    }
    count_strip(tallies, &job->view, job->years[year].days, strip);
}

INLINE void track_cell(const detection_step *job, size_t cell)
{
    const band *view = &job->view;
    size_t next = job->starts[cell] - job->starts[job->first_cell];
    open_event open;
    memset(&open, 0, sizeof open);
    bool was_inside = false;
    for (int day = 0; day <= view->period_days; day++) {
        const bool is_inside =
            day < view->period_days && has_cell(band_at(view, day)->inside, cell);
        if (was_inside && !is_inside) {
            event ended;
            end_event(&open, job->tallies, view, day - 1, cell, &ended);
            ended.cell = view->cells.first + cell;
            if (job->events) {
                job->events[next++] = ended;
            }
        }
        if (is_inside && !was_inside) {
            begin_event(&open, view, day, cell);
        }
        if (is_inside) {
            add_day(&open, job->tallies, view, day, cell);
        }
        was_inside = is_inside;
    }
}

INLINE void finish_variable(const detection_step *job, size_t which, size_t cell)
{
    const size_t years = (size_t)job->year_count;
    double *layers = job->annual + which * (years + TREND_LAYERS) * job->stride + cell;
    double *covered = job->covered + (which * job->stride + cell) * years;
    for (size_t year = 0; year < years; year++) {
        const year_tally *tally = &year_tallies(job->tallies, &job->view, (int)year)[cell];
        const double value = statistic_of(tally, (annual_variable)which, job->view.sign);
        layers[year * job->stride] = value;
        covered[year] = if_covered(tally, job->years[year].least_days, value);
    }
    const trend fitted = fit_trend(covered, job->year_count, job->quantiles);
    layers[(years + TREND_LAYER) * job->stride] = fitted.slope;
    layers[(years + INTERVAL_LAYER) * job->stride] = fitted.half_width;
}

/* Takes the kind on its own, so that it can be a constant. */
INLINE void do_item(const detection_step *job, step_kind kind, size_t row, size_t item)
{
    const band *view = &job->view;
    switch (kind) {
    case STEP_CURVES:
        prepare_slot(job, row, item);
        break;
    case STEP_COMPARISON:
        compare_octet(view, band_at(view, (int)row), item);
        break;
    case STEP_RUNS:
        mark_inside(view, item, item + 1);
        break;
    case STEP_CENSUS:
        take_census(view, item, &job->census[item]);
        break;
    case STEP_VALID_DAYS:
        begin_year(job, (int)row, item);
        break;
    case STEP_EVENTS:
        track_cell(job, job->first_cell + item);
        break;
    case STEP_ANNUAL:
        finish_variable(job, row, item);
        break;
    case STEP_DAILY:
        describe_cell(view, band_at(view, (int)row), item,
                      &job->anomalies[row * job->stride + item],
                      &job->categories[row * job->stride + item]);
        break;
    }
}

#endif
