#include "probe/bandwidth/rate.h"

#include <pthread.h>
#include <time.h>

#include "base/machine.h"
#include "base/memory_limit.h"

typedef struct {
    const workload *work;
    double seconds;
    stage progress;
    pthread_mutex_t lock; /* over what follows */
    int prepared;
    int ended;
    double start;
    double end;
    double amount;
} race;

/* Not a barrier, at which a thread that never started would be awaited for ever. */
static void await_all(race *self, const int *count)
{
    for (bool are_all = false; !are_all && !self->progress.stopping;) {
        pthread_mutex_lock(&self->lock);
        are_all = *count == self->work->threads;
        pthread_mutex_unlock(&self->lock);
        if (!are_all) {
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        }
    }
}

static seaheat_status take_part(race *self, int thread, arena *memory, void *state,
                                seaheat_error *error)
{
    TRY(self->work->prepare(self->work->context, thread, memory, state, error));
    pthread_mutex_lock(&self->lock);
    self->prepared++;
    self->start = seconds_now();
    pthread_mutex_unlock(&self->lock);
    await_all(self, &self->prepared);

    const double deadline = seconds_now() + self->seconds;
    double total = 0;
    double amount;
    do {
        TRY(self->work->step(state, &amount, error));
        total += amount;
    } while (amount > 0 && seconds_now() < deadline && !self->progress.stopping);

    pthread_mutex_lock(&self->lock);
    self->ended++;
    self->amount += total;
    self->end = seconds_now();
    pthread_mutex_unlock(&self->lock);
    /* Freeing memory would slow those that are still timed. */
    await_all(self, &self->ended);
    return SEAHEAT_OK;
}

static seaheat_status run_thread(void *context, int thread, seaheat_error *error)
{
    race *self = context;
    arena memory = {0};
    void *state = arena_pages(&memory, self->work->state_bytes);
    const seaheat_status status =
        state ? take_part(self, thread, &memory, state, error) : OUT_OF_MEMORY(error);
    if (state && self->work->finish) {
        self->work->finish(state);
    }
    arena_free(&memory);
    return status;
}

seaheat_status measure_rate(const probe *self, const workload *work, rate *measured,
                            seaheat_error *error)
{
    race run = {.work = work,
                .seconds = self->options.seconds,
                .progress.name = work->name,
                .lock = PTHREAD_MUTEX_INITIALIZER};
    TRY(run_threads(&self->run, &run.progress, work->threads, run_thread, &run, error));
    *measured = (rate){run.amount / (run.end - run.start), run.end - run.start};
    return SEAHEAT_OK;
}

seaheat_status share_memory(const probe *self, int threads, size_t wanted, size_t *each,
                            seaheat_error *error)
{
    const size_t least = 4 * MIB;
    const uint64_t in_use = memory_in_use(&self->run);
    if (in_use + (size_t)threads * least > self->run.memory_bytes) {
        return refuse_memory_limit(&self->run, in_use + (size_t)threads * least, error);
    }
    const size_t spare = (self->run.memory_bytes - in_use) / (size_t)threads;
    *each = size_min(round_up(wanted, MIB), spare / MIB * MIB);
    return SEAHEAT_OK;
}
