/* Doing a job's work, and doing it over without any file that proves damaged on the way. */
#ifndef SEAHEAT_PASS_ATTEMPTS_H
#define SEAHEAT_PASS_ATTEMPTS_H

#include "base/ranks.h"
#include "output/journal.h"

typedef struct {
    day_source *source; /* surveyed */
    const day_filter *wanted;
    staging *home; /* the first stage, as it is now; a dry run needs none */
    journal *log;
    rank_step attempt; /* on the prepared archive; it opens the journal before it reads */
    rank_step reopen;  /* closes the journal and the outputs, and stages these afresh */
    void *context;
} job_attempts;

/* Collective. */
seaheat_status run_attempts(const job_attempts *job, const seaheat_run_options *run,
                            seaheat_error *error);

#endif
