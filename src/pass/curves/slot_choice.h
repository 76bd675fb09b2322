/* Which slots a job writes, and which it must pool to get them. */
#ifndef SEAHEAT_PASS_CURVES_SLOT_CHOICE_H
#define SEAHEAT_PASS_CURVES_SLOT_CHOICE_H

#include "base/slots.h"
#include "source/coverage.h"

/* Slots whose days follow each other in every year, so that their pools share columns. New Year and
 * the end of February divide runs. */
typedef struct {
    int first_slot;
    int pools;
    int first_column; /* columns are numbered on through all runs */
} slot_run;

enum {
    MAX_RUNS = 3
};

/* Slots are given by their index in `table`. */
typedef struct {
    calendar_kind calendar;
    slot_table table;
    int window;    /* columns in a pool */
    int smoothing; /* slots in a moving average; 1 for none */

    slot written[MAX_SLOTS]; /* in ascending order */
    int written_index[MAX_SLOTS];
    int written_count;

    slot_run runs[MAX_RUNS];
    int run_count;
    int pool_count;
    int column_count;
    bool averages_leap_day;

    int32_t least_samples[MAX_SLOTS]; /* that give a result, once the needs are settled */
} slot_choice;

/* Also settles the settings' days. */
seaheat_status choose_slots(seaheat_climatology_options *settings, calendar_kind calendar,
                            slot_choice *result, seaheat_error *error);

/* Once the baseline is settled. */
void settle_needs(slot_choice *slots, const seaheat_climatology_options *settings,
                  const day_source *record, const seaheat_run_options *run);

/* The days that the pools take; of every year, if the baseline is not settled yet. */
day_filter filter_for_slots(const slot_choice *slots, const seaheat_climatology_options *settings);

/* The day that a column has in a year. */
int column_day(const slot_choice *slots, int column, int year);

#endif
