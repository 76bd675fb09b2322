/* A thread that takes a step at regular times, whatever the job's other threads are busy with. */
#ifndef SEAHEAT_BASE_TICKER_H
#define SEAHEAT_BASE_TICKER_H

#include "seaheat.h"

typedef struct ticker ticker;

/* It waits so long before each step, the first included. */
seaheat_status ticker_start(void (*step)(void *context), void *context, long milliseconds,
                            ticker **started, seaheat_error *error);

/* Waits for a step that is under way. Takes NULL. */
void ticker_stop(ticker *self);

#endif
