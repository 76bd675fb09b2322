#include "base/ticker.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/machine.h"
#include "base/threads.h"

enum {
    USUAL_DESCRIPTORS = 32768 /* enough for ninety years of daily files */
};

struct ticker {
    void (*step)(void *context);
    void *context;
    long milliseconds;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    bool is_stopped;
};

static bool await_turn(ticker *self)
{
    const struct timespec deadline = deadline_in(self->milliseconds);
    pthread_mutex_lock(&self->lock);
    while (!self->is_stopped &&
           pthread_cond_timedwait(&self->stopped, &self->lock, &deadline) == 0) {
    }
    const bool goes_on = !self->is_stopped;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *take_steps(void *argument)
{
    ticker *self = argument;
    while (await_turn(self)) {
        self->step(self->context);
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
    *self = (ticker){step, context, milliseconds, .lock = PTHREAD_MUTEX_INITIALIZER,
                     .stopped = PTHREAD_COND_INITIALIZER};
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
    pthread_mutex_lock(&self->lock);
    self->is_stopped = true;
    pthread_cond_signal(&self->stopped);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    free(self);
}
