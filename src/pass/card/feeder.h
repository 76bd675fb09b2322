/* One thread's bringing of days to a cube on a card: as their chunks, or else as sea cells. */
#ifndef SEAHEAT_PASS_CARD_FEEDER_H
#define SEAHEAT_PASS_CARD_FEEDER_H

#include "backend/device/channel.h"
#include "pass/card/cube.h"

typedef struct {
    card_cube *cube;
    channel *link;
    deflated_list list;

    /* The chunks that it has sent last in this task, which may hold the next day too. */
    deflated_piece first_sent;
    size_t first_chunk;
} feeder;

/* For a list of a day's pieces, with some to spare. */
static inline size_t listed_pieces(const plan_shape *shape)
{
    return 2 * shape->hold.pieces / shape->batch + 1;
}

seaheat_status feeder_open(feeder *self, card_cube *cube, channel *link, arena *memory,
                           seaheat_error *error);

/* Returns when all that it has sent is on the card. */
seaheat_status feed_days(feeder *self, const read_task *task, seaheat_error *error);

#endif
