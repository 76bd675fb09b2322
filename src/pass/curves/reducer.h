/* Making the curves of a station's band, on its card. */
#ifndef SEAHEAT_PASS_CURVES_REDUCER_H
#define SEAHEAT_PASS_CURVES_REDUCER_H

#include "pass/curves/sweeper.h"

typedef struct {
    const curve_recipe *recipe;
    station *post;
    sweeper sweeps;
    /* These are on the card. */
    const int32_t *picks;
    const struct slot_tables *tables;
    void *samples; /* of a batch, and afterwards a variable's finished rows */
    curves kept;
} reducer;

/* On the card, and on the host. */
size_t reducer_bytes(const curve_recipe *recipe, size_t band_cells);
size_t reducer_host_bytes(const curve_recipe *recipe);

seaheat_status reducer_open(reducer *self, const curve_recipe *recipe, station *post,
                            seaheat_error *error);

/* Queues the pools of the band. */
seaheat_status reduce_pools(const reducer *self, seaheat_error *error);

/* After that: queues a variable of product/curves.h, with a row for each written slot. */
seaheat_status finish_variable(const reducer *self, size_t variable, void *to, size_t to_stride,
                               seaheat_error *error);

/* The same in its own memory, which holds one variable at a time. They lack their sink. */
seaheat_status finish_rows(const reducer *self, size_t variable, card_rows *rows,
                           seaheat_error *error);

#endif
