#include "base/threads.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/error.h"
#include "base/listener.h"
#include "base/numbers.h"
#include "base/ranks.h"

/* Of the failures noted, the one with the lowest order. */
typedef struct {
    pthread_mutex_t lock;
    size_t order;
    seaheat_status status;
    seaheat_error *error;
} outcome;

static void note_failure(outcome *result, size_t order, seaheat_status status,
                         const seaheat_error *error)
{
    pthread_mutex_lock(&result->lock);
    if (result->status == SEAHEAT_OK || order < result->order) {
        result->order = order;
        result->status = status;
        error_set(result->error, "%s", error->message);
    }
    pthread_mutex_unlock(&result->lock);
}

typedef struct {
    stage *work;
    thread_function function;
    void *context;
    atomic_int started;
    outcome result;
} crew;

static void stop_crew(crew *threads, seaheat_status status, const seaheat_error *error)
{
    note_failure(&threads->result, 0, status, error);
    threads->work->stopping = true;
}

static void *thread_main(void *argument)
{
    crew *threads = argument;
    seaheat_error error;
    const seaheat_status status = threads->function(threads->context, threads->started++, &error);
    if (status != SEAHEAT_OK) {
        stop_crew(threads, status, &error);
    }
    return NULL;
}

static void report_progress(const seaheat_run_options *run, crew *threads)
{
    stage *work = threads->work;
    const double fraction = (double)work->done / (double)size_max(work->total, 1);
    if (run->progress && !run->progress(run->user, work->name, fraction)) {
        work->is_cancelled = true;
        stop_crew(threads, SEAHEAT_CANCELLED, &(seaheat_error){"interrupted"});
    }
}

static void tick(const seaheat_run_options *run, crew *threads)
{
    stage *work = threads->work;
    report_progress(run, threads);
    seaheat_error error;
    const seaheat_status status = work->tick ? work->tick(work->tick_context, &error) : SEAHEAT_OK;
    if (status != SEAHEAT_OK) {
        stop_crew(threads, status, &error);
    }
    /* Last, since it waits for the other ranks, which may have been killed. */
    if (!ranks_pulse(run)) {
        stop_crew(threads, SEAHEAT_CANCELLED, &(seaheat_error){"another rank has ended the job"});
    }
}

struct timespec deadline_in(long milliseconds)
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

seaheat_status run_threads(const seaheat_run_options *run, stage *work, int count,
                           thread_function function, void *context, seaheat_error *error)
{
    TRY(heed_warnings(run, error));
    crew threads = {.work = work,
                    .function = function,
                    .context = context,
                    .result = {.lock = PTHREAD_MUTEX_INITIALIZER, .error = error}};
    pthread_t handles[SEAHEAT_MAX_THREADS + 1]; /* a team's sender comes on top */
    int running = 0;
    report_progress(run, &threads);
    while (running < count && !work->stopping) {
        const int code = pthread_create(&handles[running], NULL, thread_main, &threads);
        if (code == 0) {
            running++;
        } else {
            seaheat_error refusal;
            error_set(&refusal, "cannot start thread %d of %d: %s; lower --threads", running + 1,
                      count, strerror(code));
            stop_crew(&threads, SEAHEAT_ERROR_MEMORY, &refusal);
        }
    }
    for (int i = 0; i < running; i++) {
        while (!ends_within_a_tick(handles[i])) {
            tick(run, &threads);
        }
    }
    return threads.result.status;
}

typedef struct {
    stage work;
    task_function function;
    void *context;
    atomic_size_t next;
    outcome result;
} task_list;

static seaheat_status take_tasks(void *context, int thread, seaheat_error *error)
{
    task_list *tasks = context;
    while (!tasks->work.stopping) {
        const size_t task = tasks->next++;
        if (task >= tasks->work.total) {
            break;
        }
        const seaheat_status status = tasks->function(tasks->context, task, thread, error);
        if (status != SEAHEAT_OK) {
            note_failure(&tasks->result, task, status, error);
            tasks->work.stopping = true;
        }
        tasks->work.done++;
    }
    return SEAHEAT_OK;
}

seaheat_status parallel_for(const seaheat_run_options *run, const char *stage_name, size_t count,
                            task_function function, void *context, seaheat_error *error)
{
    seaheat_error task_error;
    task_list tasks = {.work = {.name = stage_name, .total = count},
                       .function = function,
                       .context = context,
                       .result = {.lock = PTHREAD_MUTEX_INITIALIZER, .error = &task_error}};
    const int threads = (int)size_min((size_t)run->threads, count);
    TRY(run_threads(run, &tasks.work, threads, take_tasks, &tasks, error));
    if (tasks.result.status != SEAHEAT_OK) {
        error_set(error, "%s", task_error.message);
    }
    return tasks.result.status;
}
