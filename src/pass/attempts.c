#include "pass/attempts.h"

/* An input that changes while it is read may pass for a bad one. */
static seaheat_status attempt(const job_attempts *job, seaheat_error *error)
{
    const seaheat_status status = job->attempt(job->context, error);
    if (status == SEAHEAT_ERROR_INPUT || status == SEAHEAT_ERROR_DAMAGED) {
        TRY(job->source->calls->check_unchanged(job->source, error));
    }
    return status;
}

seaheat_status run_attempts(const job_attempts *job, const seaheat_run_options *run,
                            seaheat_error *error)
{
    /* Without work no label is compared, and so nothing shows that the files are still the same. */
    if (run->resume && !run->dry_run && is_leader(run) && holds_work(job->home)) {
        TRY(recall_damage(job->home, job->source, error));
    }
    while (true) {
        TRY(source_prepare(job->source, job->wanted, error));
        if (!job->source->has_met_damage) {
            TRY(attempt(job, error));
        }
        if (!job->source->has_met_damage) {
            return SEAHEAT_OK;
        }
        TRY(journal_abandon(job->log, error));
        TRY(job->reopen(job->context, error));
    }
}
