/* The time that filling a cube from chunks takes. Plans are compared at rough costs, and a
 * prediction takes the costs that were measured. */
#ifndef SEAHEAT_PASS_CARD_FILLING_H
#define SEAHEAT_PASS_CARD_FILLING_H

#include <stddef.h>

/* Of one tile. A block is the days that lie in the same chunks. */
typedef struct {
    size_t blocks;
    size_t batch_blocks;
    size_t threads;
    /* Of a block. */
    double chunks;
    double stored_bytes;
    double inflated_bytes;
} fill_work;

/* In seconds for a byte. Stored ones are read and sent; the others count once inflated. */
typedef struct {
    double read_by_core;
    double sent;
    double inflated_by_core;
    double inflated_by_card;
    double inflated_by_wave; /* of one chunk, however idle the card is */
} fill_costs;

/* Also gives the share of the days that the host is to inflate. */
double filling_seconds(const fill_work *work, const fill_costs *costs, double *host_share);

#endif
