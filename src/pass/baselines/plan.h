/* Curves that need a cell's whole record at hand: detrended ones, those of anomalies, heatwaveR's,
 * and those that differ from year to year. This is what all bands of a job share. */
#ifndef SEAHEAT_PASS_BASELINES_PLAN_H
#define SEAHEAT_PASS_BASELINES_PLAN_H

#include "kernel/baselines/year_steps.h"
#include "pass/curves/batches.h"
#include "product/baselines.h"

typedef enum {
    SLOT_FACTS,
    LEAST_SAMPLES,
    SLOT_DAYS,
    COLUMN_DAYS,
    DAY_SLOTS,
    SLOT_STEPS,
    YEAR_STEPS,
    BASELINE_TABLES
} baseline_table_name;

/* Empty where the method has no use for it. */
typedef struct {
    const void *items;
    size_t bytes;
} baseline_table;

typedef struct {
    const seaheat_climatology_options *settings;
    calendar_kind calendar;
    day_range days; /* of the record that the kernels see */
    sample_encoding encoding;
    slot_table slots;   /* of the calendar */
    slot_choice pooled; /* around the whole year, whatever is written */
    int written_count;

    int first_year; /* of all sets */
    int all_years;
    int years; /* of one */
    const baseline_days *sets;
    int set_count;
    const int *year_sets; /* for each year of the days; NULL where all have the same set */

    baseline_table tables[BASELINE_TABLES];
    yearly_pools yearly; /* without its pointers, where the sets share their work */
} baseline_plan;

/* On the prepared source, with the baseline settled. The days hold all that it has of that. */
seaheat_status plan_baselines(baseline_plan *self, const seaheat_climatology_options *settings,
                              const slot_choice *asked, const day_source *source, day_range days,
                              arena *memory, seaheat_error *error);

/* The set of curves that judges a day. */
int set_of_year(const baseline_plan *self, int year);

/* The work on a cell, as that many of its own samples would take to pool. */
double baseline_effort(const baseline_plan *self);

/* ---- For the files of this folder ---- */

static inline size_t record_days(const baseline_plan *self)
{
    return (size_t)(self->days.last - self->days.first) + 1;
}

int calendar_slot(const baseline_plan *self, int pooled_index);

/* Both years count from the first of all sets' years. The days count from the record's first. */
day_span days_of_year(const baseline_plan *self, int year);
int day_in_column(const baseline_plan *self, int column, int year);

/* In sets.c and year_steps.c. */
seaheat_status list_sets(baseline_plan *self, const day_source *source, arena *memory,
                         seaheat_error *error);
seaheat_status plan_year_steps(baseline_plan *self, arena *memory, seaheat_error *error);

#endif
