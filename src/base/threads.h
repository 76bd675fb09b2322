/* Work on threads of its own, while the calling thread reports progress and takes cancellation. */
#ifndef SEAHEAT_BASE_THREADS_H
#define SEAHEAT_BASE_THREADS_H

#include <stdatomic.h>
#include <time.h>

#include "seaheat.h"

/* One stage of a job, as its threads share it. */
typedef struct {
    const char *name; /* as the progress callback gives it */
    size_t total;
    atomic_size_t done;
    atomic_bool stopping; /* a thread or a rank has failed, or the caller has cancelled */
    bool is_cancelled;    /* by the caller; for the calling thread alone */
    /* If set, the calling thread calls it about ten times a second. */
    seaheat_status (*tick)(void *context, seaheat_error *error);
    void *tick_context;
} stage;

typedef seaheat_status (*thread_function)(void *context, int thread, seaheat_error *error);
typedef seaheat_status (*task_function)(void *context, size_t task, int thread,
                                        seaheat_error *error);

/* For long work on the calling thread: reports its progress, and fails if the caller cancels. */
seaheat_status check_progress(const seaheat_run_options *run, const char *stage_name,
                              double fraction, seaheat_error *error);

/* Runs `function` once on each of `count` new threads, and returns the first failure. Each must
 * return soon after `stopping` is set, and none may count on another having started. */
seaheat_status run_threads(const seaheat_run_options *run, stage *work, int count,
                           thread_function function, void *context, seaheat_error *error);

/* Runs tasks 0 to count - 1 on up to run->threads threads, numbered from 0. Of several failures it
 * returns the lowest task's, so that the message does not depend on timing. */
seaheat_status parallel_for(const seaheat_run_options *run, const char *stage_name, size_t count,
                            task_function function, void *context, seaheat_error *error);

/* The deadline for a timed wait: in a tenth of a second. */
struct timespec next_tick(void);

/* A thread that takes a step at regular times, whatever the job's other threads are busy with. */
typedef struct ticker ticker;

/* It waits so long before each step, the first included. */
seaheat_status ticker_start(void (*step)(void *context), void *context, long milliseconds,
                            ticker **started, seaheat_error *error);

/* Waits for a step that is under way. Takes NULL. */
void ticker_stop(ticker *self);

#endif
