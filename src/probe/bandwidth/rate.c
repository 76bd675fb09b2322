#include "probe/bandwidth/rate.h"

#include <time.h>

#include "base/machine.h"
#include "base/memory_limit.h"

enum {
    START,
    FINISH
};

struct race {
    const probe *owner;
    int threads;
    race_function function;
    void *context;
    atomic_int arrivals[2];
    double times[2]; /* of the last to arrive */
    _Atomic uint64_t amount;
};

/* Not a barrier, at which a thread that never started would be awaited for ever. */
static void await_all(struct race *self, int line)
{
    if (++self->arrivals[line] == self->threads) {
        self->times[line] = seconds_now();
    }
    while (self->arrivals[line] < self->threads && !self->owner->work.stopping) {
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
}

bool is_racing(racer *self, seaheat_status so_far)
{
    const probe *owner = self->race->owner;
    if (so_far != SEAHEAT_OK) {
        return false;
    }
    if (self->deadline == 0) {
        await_all(self->race, START);
        self->deadline = seconds_now() + owner->options.seconds;
    } else if (self->amount == self->amount_before || seconds_now() >= self->deadline ||
               owner->work.stopping) {
        self->race->amount += self->amount;
        await_all(self->race, FINISH); /* freeing memory would slow those that are still timed */
        return false;
    }
    self->amount_before = self->amount;
    return true;
}

static seaheat_status run_thread(void *context, int thread, seaheat_error *error)
{
    racer self = {thread, .race = context};
    const seaheat_status status = self.race->function(self.race->context, &self, error);
    arena_free(&self.memory);
    return status;
}

seaheat_status measure_rate(probe *self, const char *name, int threads, race_function function,
                            void *context, rate *measured, seaheat_error *error)
{
    struct race all = {self, threads, function, .context = context};
    TRY(run_part(self, name, threads, run_thread, &all, error));
    const double seconds = all.times[FINISH] - all.times[START];
    *measured = (rate){(double)all.amount / seconds, seconds};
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
