#include "base/ticker.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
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
