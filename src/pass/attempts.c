#include "pass/attempts.h"

#include "source/archive/unchanged.h"

/* An input that changes while it is read may pass for a bad one. */
static seaheat_status attempt(const job_attempts *job, seaheat_error *error)
{
    const seaheat_status status = job->attempt(job->context, error);
    if (status == SEAHEAT_ERROR_INPUT || status == SEAHEAT_ERROR_DAMAGED) {
        TRY(archive_check_unchanged(job->source, error));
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
        TRY(archive_prepare(job->source, job->wanted, error));
        if (!archive_met_damage(job->source)) {
            TRY(attempt(job, error));
        }
        if (!archive_met_damage(job->source)) {
            return SEAHEAT_OK;
        }
        TRY(journal_abandon(job->log, error));
        TRY(job->reopen(job->context, error));
    }
}
