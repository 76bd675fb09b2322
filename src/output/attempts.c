#include "output/attempts.h"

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
            TRY(job->attempt(job->context, error));
        }
        if (!archive_met_damage(job->source)) {
            return SEAHEAT_OK;
        }
        TRY(journal_retire(job->log, error));
        TRY(job->reopen(job->context, error));
    }
}
