/* seaheat_detect: the job from its options to its report. */
#include <stdio.h>

#include "base/listener.h"
#include "base/machine.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/ranks.h"
#include "jobs/climatology.h"
#include "output/output_options.h"
#include "pass/attempts.h"
#include "pass/curves/agenda.h"
#include "pass/curves/settings.h"
#include "pass/events/destinations.h"
#include "pass/events/fit.h"
#include "pass/events/pipeline.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"
#include "pass/events/scout.h"
#include "pass/events/spill_index.h"
#include "pass/holding.h"
#include "pass/job_text.h"
#include "pass/reporting.h"
#include "source/archive/archive.h"

enum {
    GUESSED_EVENTS = 3 /* in a cell and year, for a dry run */
};

typedef struct {
    seaheat_run_options run;
    listener heard;
    seaheat_output_options output;
    seaheat_climatology_options settings;
    seaheat_detect_options rules;
    seaheat_report report; /* at first, that of the climatology made on the way */
    double start;
    double catalog_seconds;
    double holding_seconds;
    team_totals holding;
    double finish_seconds;
    uint64_t imagined_bytes; /* that would be resident, but for a dry run */

    const instruction_set *isa;
    day_source *source;
    day_filter wanted;
    detection task;

    /* What is made afresh when the job starts over. */
    destinations places;
    journal log;
    curve_source curves;
    arena memory;
    detection_plan plan;
    spill events;
    sink annual;
    sink daily;
    detection_totals totals;
    entry_list tiles; /* of all ranks and runs, once they are done */
} job;

/* The searched days, and those of a climatology that is made on the way. */
static seaheat_status list_wanted_days(job *self, seaheat_error *error)
{
    self->wanted = no_day();
    if (self->task.made) {
        agenda slots;
        TRY(make_agenda(&self->settings, self->task.source->calendar, &slots, error));
        self->wanted = agenda_filter(&slots, &self->settings);
    }
    self->wanted = with_days(self->wanted, self->task.searched);
    return SEAHEAT_OK;
}

static seaheat_status open_input(job *self, const seaheat_input_options *input,
                                 seaheat_error *error)
{
    TRY(archive_open(input, &self->run, false, &self->source, error));
    self->task.source = self->source->facts;
    TRY(ask_for_period(&self->task, error));
    if (self->rules.has_period && !self->task.made) {
        const scout parts = {self->source, &self->curves, &self->places, self->isa, &self->run};
        TRY(scout_period(&parts, &self->task, error));
    }
    TRY(list_wanted_days(self, error));
    TRY(self->source->calls->survey(self->source, &self->wanted, error));
    TRY(settle_period(&self->task, &self->run, error));
    if (self->task.made) {
        TRY(settle_baseline(&self->settings, self->source, &self->run, error));
    }
    return list_wanted_days(self, error);
}

static seaheat_status begin_attempt(job *self, seaheat_error *error)
{
    TRY(destinations_open(&self->places, &self->rules, &self->run, error));
    if (self->task.made) {
        self->task.percentile = self->settings.percentiles[0];
        return SEAHEAT_OK;
    }
    TRY(curves_open(&self->curves, self->rules.climatology, self->rules.percentile, error));
    self->task.percentile = curves_percentile(&self->curves);
    return SEAHEAT_OK;
}

static void end_attempt(job *self)
{
    sink_close(&self->daily);
    sink_close(&self->annual);
    spill_close(&self->events);
    arena_free(&self->memory);
    curves_close(&self->curves);
    journal_close(&self->log);
    destinations_close(&self->places);
}

static seaheat_status check_outputs(const job *self, seaheat_error *error)
{
    const char *daily = self->rules.daily;
    const size_t cells = grid_cells(self->task.source->grid);
    if (is_csv_path(daily) && cells > 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: CSV holds one series, but the input has %zu cells; pass --point or "
                    "--area-mean, or write a .nc file",
                    daily, cells);
    }
    return destinations_protect(&self->places, self->source,
                                self->task.made ? NULL : &self->curves.saved, error);
}

/* A climatology that is made on the way reads the days once more. */
static seaheat_status hold_input(job *self, seaheat_error *error)
{
    if (!self->task.made) {
        return SEAHEAT_OK;
    }
    const double start = seconds_now();
    uint64_t bytes;
    TRY(hold_days(self->source, &bytes, &self->holding, error));
    self->holding_seconds = seconds_now() - start;
    self->imagined_bytes = self->run.dry_run ? bytes : 0;
    self->run.memory_bytes -= self->imagined_bytes;
    return SEAHEAT_OK;
}

static seaheat_status open_journal(job *self, seaheat_error *error)
{
    const detection *task = &self->task;
    const job_identity identity = {self->source,        &self->output, task->made,
                                   &self->curves.saved, &self->rules,  task->percentile,
                                   task->first_day,     task->last_day};
    return journal_open(&self->log, &self->places.all, label_job(&identity), &self->run, error);
}

static seaheat_status open_writers(void *context, seaheat_error *error)
{
    job *self = context;
    const destinations *places = &self->places;
    if (self->rules.events) {
        TRY(spill_open(&self->events, places->scratch, self->log.author, error));
    }
    if (self->rules.annual) {
        TRY(open_annual_files(&self->annual, &self->task, places->stages[TO_ANNUAL],
                              places->stages[TO_TRENDS], places->scratch, error));
    }
    if (self->rules.daily) {
        TRY(open_daily_files(&self->daily, &self->task, places->stages[TO_DAILY], error));
    }
    return self->task.made || places->annex
               ? SEAHEAT_OK
               : curves_copy(&self->curves, places->scratch, &self->run, error);
}

static seaheat_status make_curves(job *self, seaheat_error *error)
{
    staging *scratch = self->places.scratch;
    TRY(stage_climatology(self->source, &self->settings, &self->run, scratch, &self->log,
                          &self->report, error));
    if (self->run.dry_run) {
        return SEAHEAT_OK;
    }
    TRY(curves_open(&self->curves, staging_first_file(scratch), NAN, error));
    return curves_match(&self->curves, &self->task, &self->run, error);
}

/* The scout saw other values only if they depend on which days are read. */
static seaheat_status check_reach(const job *self, seaheat_error *error)
{
    const detection *task = &self->task;
    const day_range needed = bearing_days(task, self->totals.reach);
    if (needed.first >= task->searched.first && needed.last <= task->searched.last) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: an event reaches further beyond the period than a first reading showed; leave "
                "out --period",
                task->source->input->paths[0]);
}

static seaheat_status detect(job *self, seaheat_error *error)
{
    const detection_pipeline parts = {
        .job = &self->task,
        .plan = &self->plan,
        .source = self->source,
        .curves = &self->curves,
        .isa = self->isa,
        .log = &self->log,
        .events = self->rules.events ? &self->events : NULL,
        .annual = self->rules.annual ? &self->annual : NULL,
        .daily = self->rules.daily ? &self->daily : NULL,
    };

    TRY(run_detection(&parts, &self->run, &self->totals, error));
    return self->source->has_met_damage ? SEAHEAT_OK : check_reach(self, error);
}

/* A refusal names the memory that will do for the climatology too. */
static seaheat_status plan_stages(job *self, seaheat_error *error)
{
    const detection_shape *shape = &self->plan.shape;
    const seaheat_status status = plan_detection(&self->task, self->source, &self->curves,
                                                 &self->run, &self->memory, &self->plan, error);
    if (status != SEAHEAT_ERROR_MEMORY || shape->threads > 0 || !self->task.made) {
        return status;
    }
    seaheat_run_options rehearsal = self->run;
    rehearsal.dry_run = true;
    rehearsal.message = NULL;
    seaheat_report outcome;
    stage_climatology(self->source, &self->settings, &rehearsal, NULL, &self->log, &outcome, error);
    return refuse_memory_limit(
        &self->run, size_max(shape->memory_bytes, outcome.planned_memory_bytes + LIBRARY_BYTES),
        error);
}

static seaheat_status check_saved_values(void *context, seaheat_error *error)
{
    job *self = context;
    return is_leader(&self->run)
               ? check_fit(&self->curves, &self->task, self->source, &self->run, error)
               : SEAHEAT_OK;
}

static seaheat_status attempt(void *context, seaheat_error *error)
{
    job *self = context;
    TRY(check_outputs(self, error));
    if (!self->task.made) {
        TRY(curves_match(&self->curves, &self->task, &self->run, error));
        self->task.curve_units = self->curves.units;
    }
    if (!self->run.dry_run) {
        TRY(open_journal(self, error));
    }
    self->catalog_seconds = seconds_now() - self->start;
    TRY(hold_input(self, error));
    if (self->source->has_met_damage) {
        return SEAHEAT_OK;
    }
    TRY(plan_stages(self, error));
    if (!self->task.made && !self->run.dry_run) {
        TRY(leader_first(&self->run, check_saved_values, self, error));
    }
    if (!self->run.dry_run) {
        TRY(leader_first(&self->run, open_writers, self, error));
    }
    if (self->task.made) {
        TRY(make_curves(self, error));
    }
    return self->run.dry_run || self->source->has_met_damage ? SEAHEAT_OK : detect(self, error);
}

static seaheat_status reopen(void *context, seaheat_error *error)
{
    end_attempt(context);
    return begin_attempt(context, error);
}

static seaheat_status list_events(job *self, seaheat_error *error)
{
    spill_index index = {0};
    seaheat_status status =
        spill_index_open(&index, self->places.scratch, self->task.source->grid, self->tiles, error);
    if (status == SEAHEAT_OK) {
        const event_source source = spilled_events(&index);
        status =
            write_events(&self->task, self->places.stages[TO_EVENTS], &source, &self->run, error);
    }
    spill_index_close(&index);
    return status;
}

static seaheat_status finish_writers(void *context, seaheat_error *error)
{
    job *self = context;
    TRY(scratch_flush(&self->events.file, error));
    spill_close(&self->events);
    if (self->rules.events && is_leader(&self->run)) {
        TRY(list_events(self, error));
        return_freed_memory();
    }
    TRY(sink_finish(&self->annual, &self->run, error));
    return_freed_memory();
    return sink_finish(&self->daily, &self->run, error);
}

static seaheat_status commit(job *self, seaheat_error *error)
{
    const double start = seconds_now();
    TRY(journal_list(&self->log, &self->tiles, error));
    TRY(leader_last(&self->run, finish_writers, self, error));
    TRY(journal_retire(&self->log, error));
    TRY(self->source->calls->conclude(self->source, error));
    if (!self->totals.has_values) {
        tell(&self->run, SEAHEAT_WARNING,
             "no day has both a value and a threshold: the cells are all land, masked or short of "
             "--min-samples");
    }
    TRY(heed_warnings(&self->run, error));
    TRY(destinations_commit(&self->places, &self->run, error));
    self->finish_seconds = seconds_now() - start;
    return SEAHEAT_OK;
}

static void report_work(const job *self, seaheat_report *report)
{
    const detection *task = &self->task;
    const seaheat_detect_options *rules = &self->rules;
    const uint64_t read_for_curves =
        task->made && self->run.dry_run ? report->bytes_read - self->source->bytes_read : 0;
    report_input(self->source, report);
    report->first_day = public_day(task->source->calendar, task->first_day);
    report->last_day = public_day(task->source->calendar, task->last_day);
    report->percentile = task->percentile;
    for (size_t i = 0; i < self->tiles.count; i++) {
        report->events += self->tiles.items[i].events;
    }
    if (self->run.dry_run) {
        report->events = GUESSED_EVENTS * report->cells * (uint64_t)task->years;
        report->bytes_read += read_for_curves + bytes_to_read(self->source, &self->plan.teams.tiles,
                                                              self->plan.reads);
    }
    report->scratch_bytes =
        (task->made ? report->bytes_written : curves_copy_bytes(&self->curves)) +
        (rules->events ? report->events * sizeof(event) : 0) + annual_needs(task).scratch;
    report->bytes_written = (rules->events ? report->events * stored_event_bytes(task) : 0) +
                            annual_needs(task).stored + daily_needs(task).stored;
}

static void report_running(const job *self, seaheat_report *report)
{
    const detection_shape *shape = &self->plan.shape;
    if (!self->task.made) {
        snprintf(report->backend, sizeof report->backend, "cpu");
        snprintf(report->isa, sizeof report->isa, "%s", self->isa->name);
    }
    report_teams(&self->plan.teams, report);
    report->bytes_exchanged += self->holding.bytes_sent + self->totals.teams.bytes_sent;
    report->batch_slots = (int)shape->batch_days;
    if (shape->memory_bytes > report->planned_memory_bytes) {
        report->planned_memory_bytes = shape->memory_bytes;
    }
    report->planned_memory_bytes += self->imagined_bytes;

    report->catalog_seconds = self->catalog_seconds;
    report->read_seconds +=
        (self->totals.teams.read_seconds + self->totals.curve_seconds) / shape->threads +
        self->holding_seconds;
    report->compute_seconds += self->totals.compute_seconds / shape->threads;
    report->write_seconds += self->totals.write_seconds / shape->threads + self->finish_seconds;
}

static seaheat_status run_job(job *self, const seaheat_input_options *input, seaheat_error *error)
{
    TRY(begin_attempt(self, error));
    TRY(open_input(self, input, error));
    const job_attempts work = {
        self->source, &self->wanted, self->places.scratch, &self->log, attempt, reopen, self};
    TRY(run_attempts(&work, &self->run, error));
    TRY(self->run.dry_run ? heed_warnings(&self->run, error) : commit(self, error));
    self->report.warnings = self->heard.warnings;
    report_work(self, &self->report);
    report_running(self, &self->report);
    return report_ranks(&self->run, &self->report, error);
}

static seaheat_status import_options(job *self, const seaheat_climatology_options *climatology,
                                     const seaheat_detect_options *options,
                                     const seaheat_output_options *output,
                                     const seaheat_run_options *run, const seaheat_report *report,
                                     seaheat_error *error)
{
    TRY(shared_run_options_import(&self->run, run, error));
    listen_to(&self->heard, &self->run);
    TRY(options_check(report, sizeof *report, error));
    TRY(output_options_import(&self->output, output, error));
    TRY(settings_import(&self->settings, climatology, SEAHEAT_LAYOUT_CF, error));
    TRY(rules_import(&self->rules, options, &self->run, error));
    self->settings.percentile_count = 1;
    self->task = (detection){.output = &self->output,
                             .rules = &self->rules,
                             .made = self->rules.climatology ? NULL : &self->settings};
    return isa_find(self->run.isa, &self->isa, error);
}

seaheat_status seaheat_detect(const seaheat_input_options *input,
                              const seaheat_climatology_options *climatology,
                              const seaheat_detect_options *options,
                              const seaheat_output_options *output, const seaheat_run_options *run,
                              seaheat_report *report, seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    job self = {.start = seconds_now()};
    seaheat_status status = import_options(&self, climatology, options, output, run, report, error);
    if (status == SEAHEAT_OK) {
        status = run_job(&self, input, error);
    }
    status = journal_conclude(&self.log, &self.run, status, error);
    end_attempt(&self);
    source_close(self.source);
    if (status == SEAHEAT_OK && report) {
        self.report.total_seconds = seconds_now() - self.start;
        options_export(report, report->size, &self.report, sizeof self.report);
    }
    return status;
}
