/* seaheat_climatology: the job from its options to its report. */
#include "jobs/climatology.h"

#include <stdio.h>

#include "base/listener.h"
#include "base/machine.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/ranks.h"
#include "output/output_options.h"
#include "pass/attempts.h"
#include "pass/curves/pipeline.h"
#include "pass/curves/settings.h"
#include "pass/job_text.h"
#include "pass/reporting.h"
#include "source/archive/archive.h"

typedef struct {
    seaheat_run_options run;
    listener heard;
    seaheat_output_options output;
    seaheat_climatology_options settings;
    seaheat_report report;
    double start;

    engine *backend;
    engine_choice choice;
    staging *stage;
    journal *log;
    day_source *source;
    curve_contents contents;
    sink curves;
    arena memory;

    agenda slots;
    day_filter wanted;
    reduction reduction;
    plan plan;
    pipeline_totals totals;
} job;

static seaheat_status open_stage(job *self, seaheat_error *error)
{
    const output_kind kind = self->output.layout == SEAHEAT_LAYOUT_CF ? OUTPUT_FILE : OUTPUT_FOLDER;
    return staging_open(self->output.path, kind, &self->run, &self->stage, error);
}

static seaheat_status open_input(job *self, const seaheat_input_options *input,
                                 seaheat_error *error)
{
    const bool latitude_first = self->output.layout == SEAHEAT_LAYOUT_MCC2026;
    TRY(archive_open(input, &self->run, latitude_first, &self->source, error));
    TRY(make_agenda(&self->settings, self->source->facts->calendar, &self->slots, error));
    self->wanted = agenda_filter(&self->slots, &self->settings);
    TRY(self->source->calls->survey(self->source, &self->wanted, error));
    TRY(settle_baseline(&self->settings, self->source, &self->run, error));
    self->wanted = agenda_filter(&self->slots, &self->settings);
    return SEAHEAT_OK;
}

static seaheat_status choose_backend(job *self, seaheat_error *error)
{
    const archive_facts *facts = self->source->facts;
    self->reduction = reduction_for(&self->settings, facts->encoding);
    const size_t cells = divide_up(grid_cells(facts->grid), (size_t)rank_count(&self->run));
    TRY(engine_choose(self->backend, &self->reduction, cells, self->slots.pool_count, &self->choice,
                      error));
    if (self->choice.reason) {
        tell(&self->run, SEAHEAT_NOTE, "using the %s back end: %s", self->choice.backend,
             self->choice.reason);
    }
    return SEAHEAT_OK;
}

static void warn_if_cramped(const job *self, plan_terms terms, const plan_shape *shape,
                            uint64_t in_use)
{
    const double noticeable = 5; /* seconds */
    plan_shape roomy;
    terms.memory_bytes = 8 * terms.memory_bytes + GIB;
    if (shape->seconds > noticeable && choose_shape(&terms, &roomy) &&
        shape->seconds > 2 * roomy.seconds) {
        tell(&self->run, SEAHEAT_WARNING,
             "the memory limit of %s makes this job about %.0f times slower than --memory %s would",
             size_text(self->run.memory_bytes).text, shape->seconds / roomy.seconds,
             size_text(in_use + roomy.memory_bytes + 4 * MIB).text);
    }
}

static seaheat_status plan_job(job *self, seaheat_error *error)
{
    plan_room room;
    TRY(find_room(&self->run, 0, &room, error));
    const plan_terms terms = {
        .slots = &self->slots,
        .job = &self->reduction,
        .wanted = &self->wanted,
        .source = self->source,
        .backend = self->backend,
        .band_cells = self->choice.band_cells,
        .ranks = rank_count(&self->run),
        .threads = room.threads,
        .memory_bytes = room.spare,
    };
    plan_shape shape;
    if (!choose_shape(&terms, &shape)) {
        self->report.planned_memory_bytes = room.in_use + shape.memory_bytes;
        return refuse_memory_limit(&self->run, self->report.planned_memory_bytes, error);
    }
    warn_if_cramped(self, terms, &shape, room.in_use);
    /* Ranks with other back ends may have chosen otherwise. */
    TRY(ranks_broadcast(&self->run, &shape, sizeof shape, error));
    self->report.planned_memory_bytes = room.in_use + shape.memory_bytes;
    return make_plan(&terms, &shape, &self->memory, &self->plan, error);
}

static seaheat_status check_output(job *self, seaheat_error *error)
{
    self->contents = (curve_contents){&self->output, &self->settings, self->source->facts,
                                      self->slots.written, self->slots.written_count};
    self->report.bytes_written = curve_bytes(&self->contents);
    return check_curve_output(&self->contents, self->source, error);
}

static seaheat_status open_writer(void *context, seaheat_error *error)
{
    job *self = context;
    const double start = seconds_now();
    TRY(open_curve_files(&self->curves, &self->contents, self->stage, error));
    self->report.write_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

static seaheat_status finish_writer(void *context, seaheat_error *error)
{
    job *self = context;
    return sink_finish(&self->curves, &self->run, error);
}

static seaheat_status compute(job *self, seaheat_error *error)
{

    settle_needs(&self->slots, &self->settings, self->source, &self->run);
    self->report.catalog_seconds = seconds_now() - self->start;
    if (!self->run.dry_run) {
        TRY(leader_first(&self->run, open_writer, self, error));
    }
    TRY(choose_backend(self, error));
    TRY(plan_job(self, error));
    if (self->run.dry_run) {
        return SEAHEAT_OK;
    }
    pipeline parts = {&self->plan,     &self->slots,  &self->reduction,
                      self->source,    self->backend, .result = &self->curves,
                      .log = self->log};
    TRY(isa_find(self->run.isa, &parts.isa, error));
    return run_pipeline(&parts, &self->run, &self->totals, error);
}

static void release_output(job *self)
{
    sink_close(&self->curves);
    staging_close(self->stage);
    engine_close(self->backend);
    self->stage = NULL;
    self->backend = NULL;
}

static seaheat_status open_output(job *self, seaheat_error *error)
{
    TRY(engine_open(&self->run, &self->backend, error));
    return self->run.dry_run && !self->output.path ? SEAHEAT_OK : open_stage(self, error);
}

static seaheat_status commit(job *self, seaheat_error *error)
{
    const double start = seconds_now();
    TRY(leader_last(&self->run, finish_writer, self, error));
    TRY(journal_retire(self->log, error));
    TRY(self->source->calls->conclude(self->source, error));
    if (!self->totals.has_values) {
        tell(&self->run, SEAHEAT_WARNING,
             "every value of the result is missing: the cells are all land, masked, under ice or "
             "short of --min-samples");
    }
    TRY(heed_warnings(&self->run, error));
    TRY(staging_commit(self->stage, &self->run, error));
    self->report.write_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

static void report_work(const job *self, seaheat_report *report)
{
    const plan *course = &self->plan;
    report_input(self->source, report);
    report->first_year = self->settings.first_year;
    report->last_year = self->settings.last_year;
    report->slots = (size_t)self->slots.written_count;
    if (self->run.dry_run) {
        report->bytes_read += bytes_to_read(self->source, &course->teams.tiles, course->reads);
    }
}

static void report_running(const job *self, seaheat_report *report)
{
    report_choice(&self->choice, report);
    report_teams(&self->plan.teams, report);
    report->batch_slots = self->plan.shape.batch_pools;
    report->bytes_exchanged = self->totals.teams.bytes_sent;

    const engine_totals backend = engine_total(self->backend);
    report->read_seconds = self->totals.teams.read_seconds / report->threads;
    report->transfer_seconds = backend.transfer_seconds / report->threads;
    report->compute_seconds =
        (backend.compute_seconds + self->totals.finish_seconds) / report->threads;
    report->write_seconds += self->totals.write_seconds / report->threads;
}

static seaheat_status attempt(void *context, seaheat_error *error)
{
    job *self = context;
    TRY(check_output(self, error));
    if (!self->run.dry_run) {
        const job_stages stages = {{self->stage}, 1, self->output.path};
        const job_identity identity = {self->source, &self->output, .settings = &self->settings};
        TRY(journal_open(self->log, &stages, label_job(&identity), &self->run, error));
    }
    return compute(self, error);
}

static seaheat_status reopen(void *context, seaheat_error *error)
{
    job *self = context;
    journal_close(self->log);
    release_output(self);
    return open_output(self, error);
}

static seaheat_status run_job(job *self, const seaheat_input_options *input, seaheat_error *error)
{
    TRY(open_output(self, error));
    TRY(open_input(self, input, error));
    const job_attempts work = {self->source, &self->wanted, self->stage, self->log,
                               attempt,      reopen,        self};
    TRY(run_attempts(&work, &self->run, error));
    TRY(self->run.dry_run ? heed_warnings(&self->run, error) : commit(self, error));
    self->report.warnings = self->heard.warnings;
    report_work(self, &self->report);
    report_running(self, &self->report);
    return report_ranks(&self->run, &self->report, error);
}

static seaheat_status import_options(job *self, const seaheat_climatology_options *options,
                                     const seaheat_output_options *output,
                                     const seaheat_run_options *run, const seaheat_report *report,
                                     seaheat_error *error)
{
    TRY(shared_run_options_import(&self->run, run, error));
    listen_to(&self->heard, &self->run);
    TRY(options_check(report, sizeof *report, error));
    TRY(output_options_import(&self->output, output, error));
    TRY(check_table_options(&self->output, error));
    return settings_import(&self->settings, options, self->output.layout, error);
}

seaheat_status outline_climatology(const seaheat_input_options *input,
                                   const seaheat_climatology_options *options,
                                   const seaheat_output_options *output,
                                   const seaheat_run_options *run, seaheat_report *report,
                                   job_outline *outline, seaheat_error *error)
{
    journal log = {0};
    job self = {.start = seconds_now(), .log = &log};
    seaheat_status status = import_options(&self, options, output, run, report, error);
    if (status == SEAHEAT_OK) {
        status = run_job(&self, input, error);
    }
    status = journal_conclude(&log, &self.run, status, error);
    if (status == SEAHEAT_OK) {
        *outline = (job_outline){self.plan.shape.work, self.reduction,
                                 self.source->facts->storage.is_blocked, self.output};
    }
    journal_close(&log);
    release_output(&self);
    source_close(self.source);
    arena_free(&self.memory);
    if (status == SEAHEAT_OK && report) {
        self.report.total_seconds = seconds_now() - self.start;
        options_export(report, report->size, &self.report, sizeof self.report);
    }
    return status;
}

seaheat_status seaheat_climatology(const seaheat_input_options *input,
                                   const seaheat_climatology_options *options,
                                   const seaheat_output_options *output,
                                   const seaheat_run_options *run, seaheat_report *report,
                                   seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    job_outline unused;
    return outline_climatology(input, options, output, run, report, &unused, error);
}

static seaheat_status run_part(job *self, seaheat_error *error)
{
    TRY(engine_open(&self->run, &self->backend, error));
    TRY(make_agenda(&self->settings, self->source->facts->calendar, &self->slots, error));
    self->wanted = agenda_filter(&self->slots, &self->settings);
    TRY(check_output(self, error));
    TRY(compute(self, error));
    if (!self->run.dry_run) {
        TRY(finish_writer(self, error));
        TRY(ranks_wait(&self->run, error));
    }
    report_work(self, &self->report);
    report_running(self, &self->report);
    return SEAHEAT_OK;
}

seaheat_status stage_climatology(day_source *source, const seaheat_climatology_options *settings,
                                 const seaheat_run_options *run, staging *place, journal *log,
                                 seaheat_report *report, seaheat_error *error)
{
    job self = {.run = *run,
                .settings = *settings,
                .start = seconds_now(),
                .stage = place,
                .log = log,
                .source = source};
    seaheat_output_options_init(&self.output, sizeof self.output);
    const seaheat_status status = run_part(&self, error);
    self.stage = NULL; /* it stays the caller's */
    release_output(&self);
    arena_free(&self.memory);
    *report = self.report;
    return status;
}
