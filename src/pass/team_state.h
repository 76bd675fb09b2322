/* What teams hold, for the two files that implement them. */
#ifndef SEAHEAT_PASS_TEAM_STATE_H
#define SEAHEAT_PASS_TEAM_STATE_H

#include <pthread.h>

#include "pass/team.h"

enum {
    STEP_PROGRESS = 1024 /* the units of it in each step */
};

/* This rank's tiles, which its teams take in turn. */
typedef struct {
    size_t first;
    size_t stride;
    size_t count;
    atomic_size_t taken;
} tile_hand;

/* Where a team is within a step. Without a relay all reads are one round, which is never sent. */
typedef struct {
    size_t rounds;
    size_t round; /* whose slice is being handed out */
    read_list slice;
    size_t reads_taken;
    int reading[RELAY_ROUNDS]; /* tasks */
    size_t rounds_sent;

    size_t bands;
    size_t bands_taken;
    size_t progress; /* that has been told */
} step_state;

struct team {
    const team_work *work;
    const seaheat_run_options *run;
    stage *progress;
    const finished_map *finished;
    tile_hand *hand;
    int number;
    day_ring ring;
    relay *post; /* or NULL */

    pthread_mutex_t lock; /* over what follows */
    pthread_cond_t can_work;
    pthread_cond_t can_send;
    bool has_tile;
    size_t tile_index;
    rectangle tile;
    result_set finished_before;
    finished_piece part;
    size_t sea_cells; /* of that */
    int step;
    step_state at;
    int tasks_running;
    pass_totals totals; /* of the threads that have ended */
};

typedef struct {
    enum {
        TASK_NONE,
        TASK_READ,
        TASK_SEND,
        TASK_BAND
    } kind;
    size_t round;
    read_list slice;
    size_t first; /* of the slice's reads, or the band */
    size_t count;
} team_task;

/* In team_tasks.c. The first is for a new team. */
void take_tile(team *self);
/* Waits for a task. There is none at the end, or if the work is stopping. A relay has one sender,
 * a thread that does all its sending and nothing else, so that the others need not wait for ranks.
 */
seaheat_status take_task(team *self, bool is_sender, team_task *task, seaheat_error *error);
void finish_task(team *self, const team_task *task, bool succeeded);

static inline size_t team_size(const team *self)
{
    return (size_t)(self->work->plan->shape.threads / self->work->plan->shape.teams);
}

static inline const team_step *current_step(const team *self)
{
    return &self->work->plan->steps[self->step];
}

#endif
