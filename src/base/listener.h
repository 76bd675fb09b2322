/* Counts a job's warnings on their way to its caller, so that `strict` can fail it for them. */
#ifndef SEAHEAT_BASE_LISTENER_H
#define SEAHEAT_BASE_LISTENER_H

#include "seaheat.h"

typedef struct {
    seaheat_run_options caller;
    size_t warnings;
    seaheat_error first_warning;
} listener;

/* Takes over the callbacks of `run`, and so of its later copies. */
void listen_to(listener *self, seaheat_run_options *run);

/* Fails if the job is strict, and has warned. */
seaheat_status heed_warnings(const seaheat_run_options *run, seaheat_error *error);

#endif
