#include "base/threads.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/listener.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"

typedef struct {
    stage *work;
    thread_function function; /* or NULL, where the threads share tasks */
    task_function task;
    void *context;
    atomic_int started;
    atomic_size_t next_task;
    /* Of the failures noted, the one with the lowest order. */
    pthread_mutex_t lock;
    size_t order;
    seaheat_status status;
    seaheat_error *error;
} crew;

static void note_outcome(crew *threads, size_t order, seaheat_status status,
                         const seaheat_error *error)
{
    if (status == SEAHEAT_OK) {
        return;
    }
    pthread_mutex_lock(&threads->lock);
    if (threads->status == SEAHEAT_OK || order < threads->order) {
        threads->order = order;
        threads->status = status;
        error_set(threads->error, "%s", error->message);
    }
    pthread_mutex_unlock(&threads->lock);
    threads->work->stopping = true;
}

static void *thread_main(void *argument)
{
    crew *threads = argument;
    stage *work = threads->work;
    const int thread = threads->started++;
    seaheat_error error;
    if (threads->function) {
        note_outcome(threads, 0, threads->function(threads->context, thread, &error), &error);
        return NULL;
    }
    for (size_t task; !work->stopping && (task = threads->next_task++) < work->total;
         work->done++) {
        note_outcome(threads, 1 + task, threads->task(threads->context, task, thread, &error),
                     &error);
    }
    return NULL;
}

static void report_progress(const seaheat_run_options *run, crew *threads)
{
    stage *work = threads->work;
    const double fraction = (double)work->done / (double)size_max(work->total, 1);
    seaheat_error error;
    const seaheat_status status = check_progress(run, work->name, fraction, &error);
    work->is_cancelled |= status != SEAHEAT_OK;
    note_outcome(threads, 0, status, &error);
}

static void tick(const seaheat_run_options *run, crew *threads)
{
    stage *work = threads->work;
    report_progress(run, threads);
    seaheat_error error;
    note_outcome(threads, 0, work->tick ? work->tick(work->tick_context, &error) : SEAHEAT_OK,
                 &error);
    /* Last, since it waits for the other ranks, which may have been killed. */
    if (!ranks_pulse(run)) {
        note_outcome(threads, 0, SEAHEAT_CANCELLED,
                     &(seaheat_error){"another rank has ended the job"});
    }
}

static struct timespec deadline_in(long milliseconds)
{
    const long second = 1000000000;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += milliseconds * (second / 1000);
    deadline.tv_sec += deadline.tv_nsec / second;
    deadline.tv_nsec %= second;
    return deadline;
}

struct timespec next_tick(void)
{
    return deadline_in(100);
}

static bool ends_within_a_tick(pthread_t thread)
{
    const struct timespec deadline = next_tick();
    return pthread_timedjoin_np(thread, NULL, &deadline) != ETIMEDOUT;
}

seaheat_status check_progress(const seaheat_run_options *run, const char *stage_name,
                              double fraction, seaheat_error *error)
{
    const bool goes_on = !run->progress || run->progress(run->user, stage_name, fraction);
    return goes_on ? SEAHEAT_OK : FAIL(error, SEAHEAT_CANCELLED, "interrupted");
}

static seaheat_status run_crew(const seaheat_run_options *run, crew *threads, int count)
{
    TRY(heed_warnings(run, threads->error));
    pthread_t handles[SEAHEAT_MAX_THREADS + 1]; /* a team's sender comes on top */
    int running = 0;
    report_progress(run, threads);
    while (running < count && !threads->work->stopping) {
        const int code = pthread_create(&handles[running], NULL, thread_main, threads);
        if (code == 0) {
            running++;
        } else {
            seaheat_error refusal;
            error_set(&refusal, "cannot start thread %d of %d: %s; lower --threads", running + 1,
                      count, strerror(code));
            note_outcome(threads, 0, SEAHEAT_ERROR_MEMORY, &refusal);
        }
    }
    for (int i = 0; i < running; i++) {
        while (!ends_within_a_tick(handles[i])) {
            tick(run, threads);
        }
    }
    return threads->status;
}

seaheat_status run_threads(const seaheat_run_options *run, stage *work, int count,
                           thread_function function, void *context, seaheat_error *error)
{
    crew threads = {work,          function, NULL, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                    .error = error};
    return run_crew(run, &threads, count);
}

seaheat_status parallel_for(const seaheat_run_options *run, const char *stage_name, size_t count,
                            task_function function, void *context, seaheat_error *error)
{
    stage work = {.name = stage_name, .total = count};
    crew threads = {&work,         NULL, function, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                    .error = error};
    return run_crew(run, &threads, (int)size_min((size_t)run->threads, count));
}

enum {
    USUAL_DESCRIPTORS = 32768 /* enough for ninety years of daily files */
};

struct ticker {
    void (*step)(void *context);
    void *context;
    long milliseconds;
    pthread_t thread;
    sem_t stop;
};

static void *take_steps(void *argument)
{
    ticker *self = argument;
    struct timespec deadline = deadline_in(self->milliseconds);
    while (sem_timedwait(&self->stop, &deadline) != 0) {
        if (errno == ETIMEDOUT) {
            self->step(self->context);
            deadline = deadline_in(self->milliseconds);
        }
    }
    return NULL;
}

seaheat_status ticker_start(void (*step)(void *context), void *context, long milliseconds,
                            ticker **started, seaheat_error *error)
{
    ticker *self = malloc(sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    *self = (ticker){.step = step, .context = context, .milliseconds = milliseconds};
    sem_init(&self->stop, 0, 0);
    grow_descriptor_table(USUAL_DESCRIPTORS); /* while this may still be the only thread */
    const int code = pthread_create(&self->thread, NULL, take_steps, self);
    if (code != 0) {
        free(self);
        return FAIL(error, SEAHEAT_ERROR_MEMORY,
                    "cannot start a thread: %s; raise `ulimit -u` or `ulimit -v`", strerror(code));
    }
    *started = self;
    return SEAHEAT_OK;
}

void ticker_stop(ticker *self)
{
    if (!self) {
        return;
    }
    sem_post(&self->stop);
    pthread_join(self->thread, NULL);
    free(self);
}
