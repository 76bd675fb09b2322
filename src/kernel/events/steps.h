/* Detection on a device: steps that take a band through all searched days. Each step has rows of
 * items, which may be done in any order or all at once. */
#ifndef SEAHEAT_KERNEL_EVENTS_STEPS_H
#define SEAHEAT_KERNEL_EVENTS_STEPS_H

#include "kernel/events/fitting.h"
#include "kernel/events/runs.h"
#include "kernel/events/sums.h"

/* In their order, each with its rows and its items. */
typedef enum {
    STEP_CURVES,     /* slots, strips */
    STEP_COMPARISON, /* searched days, the octets of all strips */
    STEP_RUNS,       /* one, strips */
    STEP_CENSUS,     /* one, cells */
    STEP_VALID_DAYS, /* years, strips */
    STEP_EVENTS,     /* one, cells from first_cell on */
    STEP_ANNUAL,     /* annual variables, cells */
    STEP_DAILY       /* the period's days, cells */
} step_kind;

enum {
    OCTET_CELLS = 8
};

typedef struct {
    day_span days;
    int least_days; /* with which it is complete */
} period_year;

typedef struct {
    int32_t events;    /* that are listed */
    day_span reach;    /* their days, and the period's */
    int32_t is_judged; /* some day of the period has both a value and a threshold */
} cell_census;

/* All that it points to is on the device. Arrays of parts that are not wanted are NULL. */
typedef struct detection_step {
    step_kind kind;
    size_t rows;
    size_t items;

    band view;     /* with the searched days as its batch and its window */
    size_t stride; /* the cells of a row, in whole strips */
    double *means; /* these two and the view's `slot_marks` have a row for each slot */
    double *thresholds;
    cell_census *census;

    size_t first_cell;
    const size_t *starts; /* for each cell, the events of all before it */
    event *events;        /* from those of first_cell on */

    int year_count;
    const period_year *years;
    const double *quantiles;
    year_tally *tallies;
    double *covered; /* the complete years, by variable, cell and year */
    double *annual;  /* for each variable, a row for each layer */

    double *anomalies; /* both have a row for each day of the period */
    double *categories;
} detection_step;

INLINE void prepare_slot(const detection_step *job, size_t slot_index, size_t strip)
{
    const band *view = &job->view;
    const size_t first = slot_index * job->stride + strip * STRIP_CELLS;
    cell_set defined = 0;
    cell_set classless = 0;
    for (size_t bit = 0; bit < strip_cells(view, strip); bit++) {
        const double mean = view->sign * job->means[first + bit];
        const double threshold = threshold_in_use(&view->ice, view->sign, mean,
                                                  view->sign * job->thresholds[first + bit]);
        job->means[first + bit] = mean;
        job->thresholds[first + bit] = threshold;
        defined |= (cell_set) !(isnan(mean) || isnan(threshold)) << bit;
        classless |= (cell_set)!has_classes(mean, threshold) << bit;
    }
    const size_t row_strips = job->stride / STRIP_CELLS;
    cell_set *marks = view->slot_marks + slot_index * SLOT_MARK_KINDS * row_strips;
    marks[strip] = defined;
    marks[row_strips + strip] = classless;
}

INLINE bool is_hot(const band *view, const band_day *day, size_t cell, double value)
{
    const double threshold = day->thresholds[cell];
    return value > threshold && value <= view->ice.frozen && has_cell(day->defined, cell) &&
           (!has_cell(day->classless, cell) ||
            is_clearly_above(value, day->means[cell], threshold, view->least_slack));
}

/* An octet is the cells of one byte of a cell_set, which devices store from the lowest on. */
INLINE void compare_octet(const band *view, const band_day *day, size_t octet)
{
    unsigned present = 0;
    unsigned hot = 0;
    for (size_t bit = 0; bit < OCTET_CELLS; bit++) {
        const size_t cell = octet * OCTET_CELLS + bit;
        if (cell < view->cells.count) {
            const double value = band_value(view, day, cell);
            present |= (unsigned)!isnan(value) << bit;
            hot |= (unsigned)is_hot(view, day, cell, value) << bit;
        }
    }
    ((uint8_t *)day->present)[octet] = (uint8_t)present;
    ((uint8_t *)day->hot)[octet] = (uint8_t)hot;
}

INLINE bool is_inside_on(const band *view, int day, size_t cell)
{
    return day >= 0 && day < view->searched_days && has_cell(band_at(view, day)->inside, cell);
}

INLINE void take_census(const band *view, size_t cell, cell_census *result)
{
    cell_census census = {0, view->period, 0};
    bool was_inside = false;
    for (int day = view->period.first; day < view->period.end; day++) {
        const band_day *today = band_at(view, day);
        const bool is_inside = has_cell(today->inside, cell);
        census.events += is_inside && !was_inside;
        census.is_judged |= is_judged(today, cell);
        was_inside = is_inside;
    }
    day_span *reach = &census.reach;
    while (is_inside_on(view, reach->first, cell) && is_inside_on(view, reach->first - 1, cell)) {
        reach->first--;
    }
    while (is_inside_on(view, reach->end - 1, cell) && is_inside_on(view, reach->end, cell)) {
        reach->end++;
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
    const day_span reach = job->census[cell].reach;
    for (int day = reach.first; day <= reach.end; day++) {
        const bool is_inside = day < reach.end && has_cell(band_at(view, day)->inside, cell);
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
        const int least_days = job->years[year].least_days;
        const double value =
            statistic_of(tally, (annual_variable)which, job->view.sign, least_days);
        layers[year * job->stride] = value;
        covered[year] = if_complete(tally, least_days, value);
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
        describe_cell(view, band_at(view, view->period.first + (int)row), item,
                      &job->anomalies[row * job->stride + item],
                      &job->categories[row * job->stride + item]);
        break;
    }
}

#endif
