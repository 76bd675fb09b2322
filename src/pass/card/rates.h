/* What the steps of a pass on a card take, in seconds, as measured on a Xeon host with an H200.
 * docs/cards.md states the model. */
#ifndef SEAHEAT_PASS_CARD_RATES_H
#define SEAHEAT_PASS_CARD_RATES_H

/* Of one core. A byte that is inflated counts at its full size. */
static const double core_per_byte_inflated = 2.3e-9;
static const double core_per_byte_read = 0.5e-9;
static const double core_per_request = 3e-6;
static const double core_per_chunk_inflated = 10e-6; /* its request, and its tables */
static const double core_per_sample_pooled = 1.7e-9;
static const double core_per_sample_searched = 1.3e-9;

/* A card is as fast as it has multiprocessors, once it has work for them all. */
static const double multiprocessor_per_byte_inflated = 1.6e-9;
static const double multiprocessor_per_sample = 1.5e-9;
static const double wave_per_byte_inflated = 40e-9; /* of one chunk, however idle the card is */
static const double wave_per_day_searched = 3e-6;   /* of one band, likewise */
static const double per_launch = 50e-6;

#endif
