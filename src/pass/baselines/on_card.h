/* A baseline_maker at a station, which takes its whole band at once. */
#ifndef SEAHEAT_PASS_BASELINES_ON_CARD_H
#define SEAHEAT_PASS_BASELINES_ON_CARD_H

#include "pass/baselines/maker.h"
#include "pass/curves/sweeper.h"

/* It must not move once it is open. */
typedef struct {
    baseline_maker maker;
    station *post;
    sweeper sweeps;
} card_maker;

/* On the card. */
size_t card_maker_bytes(const curve_recipe *recipe, size_t band_cells);

seaheat_status card_maker_open(card_maker *self, const curve_recipe *recipe, station *post,
                               seaheat_error *error);

seaheat_status make_on_card(const card_maker *self, day_rows samples, seaheat_error *error);

/* Queues a variable of product/curves.h: a row for each written slot, or the slopes' one. */
seaheat_status copy_card_variable(const card_maker *self, int variable, void *to, size_t to_stride,
                                  seaheat_error *error);

/* All of them, but for the slots that are `finished`. That and `has_values` may be NULL. */
seaheat_status write_card_curves(const card_maker *self, const sink *place,
                                 const result_set *finished, bool *has_values,
                                 seaheat_error *error);

#endif
