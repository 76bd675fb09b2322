/* A team's cube on a card: a row of the tile's sea cells for each day.
 *
 * Threads send the chunks of a batch of days to one of two holds. The card then inflates and places
 * them, while the next batch is sent to the other. A day that the card cannot inflate is read by
 * the host, and so is one whose alarm it has raised: every fault and marker is thus the host's to
 * judge.
 */
#ifndef SEAHEAT_PASS_CARD_CUBE_H
#define SEAHEAT_PASS_CARD_CUBE_H

#include "backend/device/workspace.h"
#include "pass/team.h"

typedef enum {
    ROW_FROM_HOST,
    ROW_FROM_CHUNKS,
    ROW_UNREAD /* its chunks could not be fetched */
} row_origin;

/* What threads have done in a tile, to share its days by. */
typedef struct {
    double seconds;
    size_t days;
} day_effort;

/* Starts with its first three members set. */
typedef struct {
    const pass_plan *plan;
    const day_source *source;
    pthread_mutex_t lock; /* over the users, what is taken, and the efforts */
    int users;
    workspace place;

    /* On the card. */
    placing order;
    uint8_t *stored[2];
    uint8_t *inflated;

    /* The host's copies. */
    deflated_chunk *chunks;
    chunk_piece *pieces;
    int32_t *places;
    int32_t *alarms;
    row_origin *origins;

    int turn; /* of the holds */
    hold_size taken;
    day_effort sending;
    day_effort inflating; /* on the host */
    size_t days_sent;     /* before this batch */
    size_t days_launched; /* of the batch that is under way */
    double launch_time;
    double host_share; /* of a batch's days */
    uint64_t bytes_inflated;
} card_cube;

/* The work of a lone step. */
typedef struct {
    bool is_first;
    bool is_last;
} batch_end;

/* On the card, and on the host. */
size_t cube_card_bytes(const plan_shape *shape, size_t tile_cells);
size_t cube_host_bytes(const plan_shape *shape, size_t tile_cells);

/* For each of the team's threads, with a queue on that card. The first to join makes the cube, and
 * the last to leave frees it. Leave it even where joining has failed. */
seaheat_status cube_join(card_cube *self, const device *card, seaheat_error *error);
void cube_leave(card_cube *self);

static inline char *cube_row(const card_cube *self, size_t row)
{
    return self->order.cube + row * self->order.row_bytes;
}

/* Takes room in the hold, and tells where it starts. False if there is too little. */
bool cube_reserve(card_cube *self, hold_size wanted, hold_size *start);

void cube_note_effort(card_cube *self, day_effort sending, day_effort inflating);

/* Once a batch is sent. After the last, the alarms are on the host. */
seaheat_status cube_end_batch(card_cube *self, const band_task *task, seaheat_error *error);

#endif
