/* The steps around the pooling of samples that are not the record's own: detrended ones, anomalies,
 * or those that heatwaveR fills in. Each step has rows of cells, which may be done in any order or
 * all at once. */
#ifndef SEAHEAT_KERNEL_BASELINES_STEPS_H
#define SEAHEAT_KERNEL_BASELINES_STEPS_H

#include "kernel/arithmetic.h"
#include "kernel/baselines/rounding.h"
#include "kernel/baselines/tables.h"
#include "kernel/curves/smoothing.h"

/* Each with its rows. */
typedef enum {
    FIT_SLOTS,      /* slots */
    FIT_SLOPES,     /* one */
    SUM_COLUMNS,    /* columns */
    AVERAGE_POOLS,  /* slots */
    AVERAGE_SLOTS,  /* slots */
    DERIVE_SAMPLES, /* each year of the columns from first_column on */
    LAY_OUT_YEARS,  /* the same */
    FILL_LEAP_DAY,  /* curves */
    FINISH_SLOTS    /* slots */
} baseline_step_kind;

enum {
    LEAP_SLOT = 59
};

/* All that it points to lies where the record does. */
typedef struct baseline_step {
    baseline_step_kind kind;
    size_t rows;
    cell_record record;

    baseline_days own;
    int years;     /* of a set */
    int all_years; /* of all sets */
    int window;
    int slot_count;
    int first_column;
    trend_clock clock;
    bool pools_anomalies;
    bool rounds;

    const slot_facts *slots;
    const int32_t *least_samples; /* for each slot */
    const int32_t *slot_days;     /* for each slot, its day in each year */
    const int32_t *column_days;   /* for each column, its day in each of all years */
    const int16_t *day_slots;

    double *slopes;   /* NULL unless they are wanted */
    double *pooled;   /* for each slot, a row of each curve */
    double *finished; /* the same */
    int32_t *counts;  /* for each slot, a row */
    int curve_count;
    size_t stride;
    double *derived; /* samples for a slab, or for each column its sums and counts */
    size_t derived_stride;
} baseline_step;

INLINE double *curve_in(const baseline_step *step, double *rows, size_t slot_index, int which)
{
    return rows + (slot_index * (size_t)step->curve_count + (size_t)which) * step->stride;
}

/* ---- Values, which are NaN where missing --------------------------------------------------- */

INLINE reals stored_on(const cell_record *record, int day, size_t cell)
{
    if (!has_day(record, day)) {
        return reals_of(NAN);
    }
    const sample_encoding *encoding = &record->encoding;
    const reals stored = samples_as_reals(encoding->type, day_row(&record->rows, day), cell);
    return where((stored >= encoding->low) & (stored <= encoding->high) &
                     (stored != encoding->marker),
                 stored, reals_of(NAN));
}

INLINE reals measured_on(const cell_record *record, int day, size_t cell)
{
    return unpack(&record->encoding, stored_on(record, day, cell));
}

INLINE reals detrended_on(const baseline_step *step, int day, size_t cell)
{
    return measured_on(&step->record, day, cell) -
           product(reals_at(step->slopes, cell), reals_of(trend_time(step->clock, day)));
}

INLINE int column_day_in(const baseline_step *step, size_t column, int year)
{
    const int day =
        step->column_days[column * (size_t)step->all_years + (size_t)(step->own.first_year + year)];
    return takes_day(&step->own, day) ? day : NO_DAY;
}

INLINE int slot_day_in(const baseline_step *step, size_t slot_index, int year)
{
    return step->slot_days[slot_index * (size_t)step->years + (size_t)year];
}

INLINE reals or_else(reals value, reals otherwise)
{
    return where(are_numbers(value), value, otherwise);
}

INLINE reals ones_for(reals value)
{
    return where(are_numbers(value), reals_of(1), reals_of(0));
}

/* ---- Slopes -------------------------------------------------------------------------------- */

/* A slot's terms of the slope's two sums. The second is NaN where it has no value at all. */
INLINE void fit_slot(const baseline_step *step, size_t slot_index, size_t cell)
{
    const reals zero = reals_of(0);
    reals count = zero;
    reals times = zero;
    reals squares = zero;
    reals values = zero;
    reals products = zero;
    for (int year = 0; year < step->years; year++) {
        const int day = slot_day_in(step, slot_index, year);
        const reals measured = measured_on(&step->record, day, cell);
        const reals value = or_else(measured, zero);
        const reals time =
            where(are_numbers(measured), reals_of(trend_time(step->clock, day)), zero);
        count += ones_for(measured);
        times += time;
        squares += product(time, time);
        values += value;
        products += product(time, value);
    }
    put_reals(curve_in(step, step->pooled, slot_index, 0), cell,
              where(count > 1, products - product(times, values) / count, zero));
    put_reals(curve_in(step, step->pooled, slot_index, 1), cell,
              where(count == 1, zero, squares - product(times, times) / count));
}

INLINE void fit_slope(const baseline_step *step, size_t cell)
{
    reals rise = reals_of(0);
    reals run = reals_of(0);
    reals slots_with_values = reals_of(0);
    for (size_t i = 0; i < (size_t)step->slot_count; i++) {
        const reals spread = reals_at(curve_in(step, step->pooled, i, 1), cell);
        rise += reals_at(curve_in(step, step->pooled, i, 0), cell);
        run += or_else(spread, reals_of(0));
        slots_with_values += ones_for(spread);
    }
    put_reals(step->slopes, cell,
              settle(where(run > 0, rise / run, reals_of(0)), slots_with_values));
}

/* ---- Means alone, with the bits that a back end gives them --------------------------------- */

INLINE double *column_total(const baseline_step *step, size_t column, bool is_count)
{
    return step->derived + (2 * column + is_count) * step->derived_stride;
}

INLINE void sum_column(const baseline_step *step, size_t column, size_t cell)
{
    reals sum = reals_of(0);
    reals count = reals_of(0);
    for (int year = 0; year < step->years; year++) {
        const int day = column_day_in(step, column, year);
        const reals value =
            step->slopes ? detrended_on(step, day, cell) : stored_on(&step->record, day, cell);
        sum += or_else(value, reals_of(0));
        count += ones_for(value);
    }
    put_reals(column_total(step, column, false), cell, sum);
    put_reals(column_total(step, column, true), cell, count);
}

INLINE void average_pool(const baseline_step *step, size_t slot_index, size_t cell)
{
    const int first = step->slots->first_columns[slot_index];
    reals sum = reals_of(0);
    reals count = reals_of(0);
    for (int column = first; first >= 0 && column < first + step->window; column++) {
        sum += reals_at(column_total(step, (size_t)column, false), cell);
        count += reals_at(column_total(step, (size_t)column, true), cell);
    }
    const reals mean = step->slopes ? sum / count : mean_of(&step->record.encoding, sum, count);
    put_reals(curve_in(step, step->pooled, slot_index, 0), cell,
              settle(mean, count_if_enough(count, step->least_samples[slot_index])));
}

/* ---- Samples ------------------------------------------------------------------------------- */

INLINE void derive_sample(const baseline_step *step, size_t row, size_t cell)
{
    const size_t years = (size_t)step->years;
    const int day =
        column_day_in(step, (size_t)step->first_column + row / years, (int)(row % years));
    reals value =
        step->slopes ? detrended_on(step, day, cell) : measured_on(&step->record, day, cell);
    if (step->pools_anomalies && has_day(&step->record, day)) {
        value -= reals_at(curve_in(step, step->finished, (size_t)step->day_slots[day], 0), cell);
    }
    put_reals(step->derived + row * step->derived_stride, cell, value);
}

/* As heatwaveR has it, with a 29 February in every year. */
INLINE reals slot_value_in(const baseline_step *step, size_t slot_index, int year, size_t cell)
{
    const reals value = measured_on(&step->record, slot_day_in(step, slot_index, year), cell);
    if (slot_index != LEAP_SLOT) {
        return value;
    }
    const reals before = measured_on(&step->record, slot_day_in(step, LEAP_SLOT - 1, year), cell);
    const reals after = measured_on(&step->record, slot_day_in(step, LEAP_SLOT + 1, year), cell);
    const reals between = or_else((before + after) / 2, or_else(before, after));
    return or_else(value, rounded(between, 100));
}

INLINE void average_slot(const baseline_step *step, size_t slot_index, size_t cell)
{
    reals sum = reals_of(0);
    reals count = reals_of(0);
    for (int year = 0; year < step->years; year++) {
        const reals value = slot_value_in(step, slot_index, year, cell);
        sum += or_else(value, reals_of(0));
        count += ones_for(value);
    }
    put_reals(curve_in(step, step->finished, slot_index, 0), cell, sum / count);
}

/* Windows go around each year, and a hole gets its slot's mean. */
INLINE void lay_out_sample(const baseline_step *step, size_t row, size_t cell)
{
    const size_t years = (size_t)step->years;
    const size_t column = (size_t)step->first_column + row / years;
    const size_t slot_index = (column + MOST_POOLS - (size_t)step->window / 2) % MOST_POOLS;
    put_reals(step->derived + row * step->derived_stride, cell,
              or_else(slot_value_in(step, slot_index, (int)(row % years), cell),
                      reals_at(curve_in(step, step->finished, slot_index, 0), cell)));
}

/* ---- Curves -------------------------------------------------------------------------------- */

/* Of the pooled ones. */
INLINE void fill_leap_slot(const baseline_step *step, int which, size_t first)
{
    for (size_t cell = first; cell < first + REAL_COUNT; cell++) {
        curve_in(step, step->pooled, LEAP_SLOT, which)[cell] =
            average_of(curve_in(step, step->pooled, LEAP_SLOT - 1, which)[cell],
                       curve_in(step, step->pooled, LEAP_SLOT + 1, which)[cell]);
    }
}

INLINE void finish_slot_curves(const baseline_step *step, size_t slot_index, size_t cell)
{
    const reals mean = reals_at(curve_in(step, step->finished, slot_index, 0), cell);
    const reals is_written = reals_of(step->slots->is_written[slot_index]);
    for (int which = 0; which < step->curve_count; which++) {
        double *row = curve_in(step, step->finished, slot_index, which);
        const reals smoothed = reals_at(row, cell);
        const reals value = step->pools_anomalies && which > 0 ? mean + smoothed : smoothed;
        put_reals(row, cell, settle(step->rounds ? rounded(value, 10000) : value, is_written));
    }
    for (size_t i = 0; i < REAL_COUNT && step->slots->first_columns[slot_index] < 0; i++) {
        step->counts[slot_index * step->stride + cell + i] = 0;
    }
}

/* For the cells side by side from that one on. Takes the kind on its own, so that it can be a
 * constant. */
INLINE void do_baseline_item(const baseline_step *step, baseline_step_kind kind, size_t row,
                             size_t cell)
{
    switch (kind) {
    case FIT_SLOTS:
        fit_slot(step, row, cell);
        break;
    case FIT_SLOPES:
        fit_slope(step, cell);
        break;
    case SUM_COLUMNS:
        sum_column(step, row, cell);
        break;
    case AVERAGE_POOLS:
        average_pool(step, row, cell);
        break;
    case AVERAGE_SLOTS:
        average_slot(step, row, cell);
        break;
    case DERIVE_SAMPLES:
        derive_sample(step, row, cell);
        break;
    case LAY_OUT_YEARS:
        lay_out_sample(step, row, cell);
        break;
    case FILL_LEAP_DAY:
        fill_leap_slot(step, (int)row, cell);
        break;
    case FINISH_SLOTS:
        finish_slot_curves(step, row, cell);
        break;
    }
}

#define EACH_BASELINE_STEP(EACH)                                                                   \
    EACH(FIT_SLOTS)                                                                                \
    EACH(FIT_SLOPES)                                                                               \
    EACH(SUM_COLUMNS)                                                                              \
    EACH(AVERAGE_POOLS)                                                                            \
    EACH(AVERAGE_SLOTS)                                                                            \
    EACH(DERIVE_SAMPLES) EACH(LAY_OUT_YEARS) EACH(FILL_LEAP_DAY) EACH(FINISH_SLOTS)

#endif
