#include "jobs/job.h"

#include "backend/engine.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/ranks.h"
#include "output/output_options.h"
#include "pass/reporting.h"
#include "pass/sea_survey.h"

static seaheat_status import_options(job_state *self, seaheat_error *error)
{
    const job_request *asked = &self->asked;
    TRY(asked->is_on_array ? run_options_import(&self->run, asked->run, error)
                           : shared_run_options_import(&self->run, asked->run, error));
    listen_to(&self->heard, &self->run);
    TRY(options_check(asked->report, sizeof *asked->report, error));
    TRY(output_options_import(&self->output, asked->output, error));
    if (asked->is_on_array) {
        TRY(array_open(asked->array, &self->run, &self->source, error));
    }
    TRY(self->steps->import(self, error));
    return isa_find(self->run.isa, &self->isa, error);
}

/* Files that change while they are read may pass for bad ones. */
static seaheat_status attempt(job_state *self, seaheat_error *error)
{
    const day_source *source = self->source;
    self->attempts++;
    const seaheat_status status = self->steps->attempt(self, error);
    if (status == SEAHEAT_ERROR_INPUT || status == SEAHEAT_ERROR_DAMAGED) {
        TRY(source_check_unchanged(source, error));
    }
    return status;
}

static seaheat_status run_attempts(job_state *self, seaheat_error *error)
{
    const seaheat_run_options *run = &self->run;
    staging *home = self->stagings.items[0];
    /* Without work no identity is compared, and so nothing shows that the files are still the same.
     */
    if (home && run->resume && !run->dry_run && is_leader(run) && holds_work(home)) {
        TRY(recall_damage(home, self->source, error));
    }
    while (true) {
        TRY(source_prepare(self->source, &self->wanted, error));
        if (!self->source->has_met_damage) {
            TRY(attempt(self, error));
        }
        if (!self->source->has_met_damage) {
            return SEAHEAT_OK;
        }
        TRY(journal_abandon(self->log, error));
        journal_close(self->log);
        self->steps->close(self);
        TRY(self->steps->open(self, error));
    }
}

/* A value on land makes the job start over, so it must not come twice or cost finished work. */
seaheat_status find_job_sea(job_state *self, arena *memory, sea_map *sea, seaheat_error *error)
{
    *sea = (sea_map){0};
    const bool is_fresh = self->attempts == 1 && self->log && self->log->earlier.count == 0;
    return is_fresh ? survey_sea(self->source, memory, sea, error) : SEAHEAT_OK;
}

static seaheat_status call_open_sinks(void *context, seaheat_error *error)
{
    job_state *self = context;
    return self->steps->open_sinks(self, error);
}

seaheat_status open_job_sinks(job_state *self, seaheat_error *error)
{
    return self->run.dry_run ? SEAHEAT_OK : leader_first(&self->run, call_open_sinks, self, error);
}

static seaheat_status commit(job_state *self, seaheat_error *error)
{
    const double start = seconds_now();
    TRY(self->steps->finish(self, error));
    if (self->log) {
        TRY(journal_retire(self->log, error));
    }
    TRY(source_conclude(self->source, error));
    if (!self->has_values) {
        tell(&self->run, SEAHEAT_WARNING, "%s", self->if_empty);
    }
    TRY(heed_warnings(&self->run, error));
    /* Of several stagings, the first has only working files. */
    for (size_t i = self->stagings.count > 1; i < self->stagings.count; i++) {
        self->report.bytes_written_mapped += self->stagings.items[i]->mapped_bytes;
        TRY(staging_commit(self->stagings.items[i], &self->run, error));
    }
    self->report.write_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

/* Threads that wait for the disk leave their cores idle, and a few ask too little of it. More are
 * not for those who chose the number, or whose cores are dealt out or feed a device. */
static void add_threads_for_a_cold_disk(job_state *self)
{
    enum {
        PER_CORE = 3,
        ENOUGH = 8
    };
    seaheat_run_options *run = &self->run;
    const bool is_chosen = self->asked.run && self->asked.run->threads > 0;
    if (!is_chosen && run->threads < ENOUGH && run->granted_cores == 0 && rank_count(run) == 1 &&
        !is_device_backend(run->backend) && source_is_cold(self->source)) {
        run->threads = (int)size_min(PER_CORE * (size_t)run->threads, ENOUGH);
    }
}

static seaheat_status take_steps(job_state *self, seaheat_error *error)
{
    TRY(import_options(self, error));
    TRY(self->steps->open(self, error));
    if (!self->source) {
        const bool latitude_first = self->output.layout == SEAHEAT_LAYOUT_MCC2026;
        TRY(archive_open(self->asked.input, &self->run, latitude_first, &self->source, error));
        add_threads_for_a_cold_disk(self);
    }
    TRY(self->steps->survey(self, error));
    TRY(run_attempts(self, error));
    TRY(self->run.dry_run ? heed_warnings(&self->run, error) : commit(self, error));
    self->report.warnings = self->heard.warnings;
    report_input(self->source, &self->report);
    self->steps->report(self);
    return report_ranks(&self->run, &self->report, error);
}

seaheat_status run_job(job_state *self, seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    self->log = self->asked.is_on_array ? NULL : &self->own_log;
    self->start = seconds_now();

    const seaheat_status own_status = take_steps(self, error);
    const seaheat_status status = journal_conclude(&self->own_log, &self->run, own_status, error);
    journal_close(&self->own_log);
    self->steps->close(self);
    source_close(self->source);

    seaheat_report *theirs = self->asked.report;
    if (status == SEAHEAT_OK && theirs) {
        self->report.total_seconds = seconds_now() - self->start;
        options_export(theirs, theirs->size, &self->report, sizeof self->report);
    }
    return status;
}
