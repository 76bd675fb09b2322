/* Going through the chosen slots a batch of pools at a time, keeping each slot's curves only for
 * as long as the leap day or a moving average needs them. */
#ifndef SEAHEAT_PASS_CURVES_BATCHES_H
#define SEAHEAT_PASS_CURVES_BATCHES_H

#include "output/finished.h"
#include "pass/curves/slot_choice.h"

typedef struct {
    int first_slot;
    int pools;
    int first_column;
    bool completes_leap_day;
    int first_ready; /* in `ready`: the written slots that this batch completes */
    int ready_count;
} batch;

typedef struct {
    batch batches[MAX_SLOTS];
    int count;
    int most_pools;
    int ready[MAX_SLOTS]; /* indexes among the written slots */
    int rows[MAX_SLOTS];  /* for each slot, where its curves are kept */
    int row_count;
} batch_list;

void make_batches(const slot_choice *slots, int most_pools, batch_list *result);

/* For each batch, the written slots that depend on it. `served` starts as zeros. */
void list_served(const slot_choice *slots, const batch_list *list, result_set *served);

#endif
