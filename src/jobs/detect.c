/* Detection in files or in an array. */
#include <math.h>

#include "backend/engine.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/ranks.h"
#include "jobs/array_jobs.h"
#include "jobs/climatology.h"
#include "pass/curves/settings.h"
#include "pass/curves/slot_choice.h"
#include "pass/events/fit.h"
#include "pass/events/pass.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"
#include "pass/events/scout.h"
#include "pass/job_text.h"
#include "pass/preloading.h"
#include "pass/reporting.h"
#include "product/annual.h"
#include "product/daily.h"
#include "source/archive/archive.h"
#include "source/array/array.h"

enum {
    GUESSED_EVENTS = 3 /* in a cell and year, for a dry run */
};

typedef struct {
    job_state base; /* whose report is at first that of the climatology made on the way */
    const seaheat_detect_options *asked_rules;
    const seaheat_climatology_options *asked_settings;
    const seaheat_curves *asked_curves;
    seaheat_detect_options rules;
    seaheat_climatology_options settings;
    seaheat_curves given;
    int parts;
    detection task;
    findings *found; /* once a job on an array has succeeded */

    double catalog_seconds;
    double preloading_seconds;
    pass_totals preloading;
    uint64_t imagined_bytes; /* that would be resident, but for a dry run */

    /* What is made afresh when the job starts over. */
    detection_results results;
    curve_source curves;
    arena memory;
    event_pass pass;
    detection_totals totals;
    entry_list tiles; /* of all ranks and runs, once they are done */
} detect_job;

/* ---- Opening ------------------------------------------------------------------------------- */

static seaheat_status import_for_array(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    TRY(array_rules_import(&self->rules, self->asked_rules, self->parts, error));
    seaheat_curves_init(&self->given, sizeof self->given);
    self->task = (detection){.rules = &self->rules};
    return options_import(&self->given, sizeof self->given, self->asked_curves, error);
}

static seaheat_status import_for_files(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    const seaheat_detect_options *rules = &self->rules;
    TRY(settings_import(&self->settings, self->asked_settings, SEAHEAT_LAYOUT_CF, error));
    TRY(rules_import(&self->rules, self->asked_rules, &base->run, error));
    self->settings.percentile_count = 1;
    self->parts = (rules->events ? SEAHEAT_EVENTS : 0) | (rules->annual ? SEAHEAT_ANNUAL : 0) |
                  (rules->daily ? SEAHEAT_DAILY : 0);
    self->task = (detection){.output = &base->output,
                             .rules = rules,
                             .made = rules->climatology ? NULL : &self->settings};
    return SEAHEAT_OK;
}

static seaheat_status open_for_array(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    TRY(curves_take(&self->curves, &self->given, base->source, self->rules.percentile, error));
    TRY(array_reach_device(base->source, base->plugin_folder, &self->given, error));
    return check_array_backend(base->source, error);
}

static seaheat_status open_for_files(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    TRY(destinations_open(&self->results.places, &self->rules, &base->run, error));
    base->stages = self->results.places.all;
    return self->task.made
               ? SEAHEAT_OK
               : curves_open(&self->curves, self->rules.climatology, self->rules.percentile, error);
}

static void close_attempt(job_state *base)
{
    detect_job *self = (detect_job *)base;
    arena_free(&self->memory);
    curves_close(&self->curves);
    results_close(&self->results);
}

/* The searched days, and those of a climatology that is made on the way. */
static seaheat_status list_wanted_days(detect_job *self, seaheat_error *error)
{
    day_filter wanted = no_day();
    if (self->task.made) {
        slot_choice slots;
        TRY(choose_slots(&self->settings, self->task.source->calendar, &slots, error));
        wanted = filter_for_slots(&slots, &self->settings);
    }
    self->base.wanted = with_days(wanted, self->task.searched);
    return SEAHEAT_OK;
}

static seaheat_status survey(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    detection *task = &self->task;
    if (!base->asked.is_on_array) {
        TRY(archive_open(base->asked.input, &base->run, false, &base->source, error));
    }
    day_source *source = base->source;
    task->source = source->facts;
    task->percentile = task->made ? self->settings.percentiles[0] : self->curves.percentile;
    TRY(ask_for_period(task, error));
    if (self->rules.has_period && !task->made) {
        const scout parts = {source,      &self->curves, &self->results.places,
                             self->parts, base->isa,     &base->run};
        TRY(scout_period(&parts, task, error));
    }
    TRY(list_wanted_days(self, error));
    TRY(source->calls->survey(source, &base->wanted, error));
    TRY(settle_period(task, &base->run, error));
    if (task->made) {
        TRY(settle_baseline(&self->settings, source, &base->run, error));
    }
    return list_wanted_days(self, error);
}

/* ---- A climatology that is made on the way ------------------------------------------------- */

/* It reads the days once more. */
static seaheat_status hold_input(detect_job *self, seaheat_error *error)
{
    seaheat_run_options *run = &self->base.run;
    const double start = seconds_now();
    uint64_t bytes;
    TRY(hold_days(self->base.source, &bytes, &self->preloading, error));
    self->preloading_seconds = seconds_now() - start;
    self->imagined_bytes = run->dry_run ? bytes : 0;
    run->memory_bytes -= self->imagined_bytes;
    return SEAHEAT_OK;
}

/* Names the memory that will do for the climatology too. */
static seaheat_status refuse_memory(const detect_job *self, seaheat_error *error)
{
    seaheat_run_options rehearsal = self->base.run;
    rehearsal.dry_run = true;
    rehearsal.message = NULL;
    seaheat_report outcome;
    stage_climatology(&self->base, &self->settings, &rehearsal, NULL, &outcome, error);
    const uint64_t needed =
        size_max(self->pass.plan.process_bytes, outcome.planned_memory_bytes + LIBRARY_BYTES);
    return refuse_memory_limit(&self->base.run, needed, error);
}

static seaheat_status make_curves(detect_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    staging *scratch = self->results.places.scratch;
    TRY(stage_climatology(base, &self->settings, &base->run, scratch, &base->report, error));
    if (base->run.dry_run) {
        return SEAHEAT_OK;
    }
    TRY(curves_open(&self->curves, staging_first_file(scratch), NAN, error));
    return curves_match(&self->curves, &self->task, &base->run, error);
}

/* ---- An attempt ---------------------------------------------------------------------------- */

static seaheat_status open_journal(const detect_job *self, seaheat_error *error)
{
    const job_state *base = &self->base;
    const detection *task = &self->task;
    const job_identity identity = {base->source,        &base->output, task->made,
                                   &self->curves.saved, &self->rules,  task->percentile,
                                   task->first_day,     task->last_day};
    return journal_open(base->log, &base->stages, identify_job(&identity), &base->run, error);
}

static seaheat_status plan_pass(detect_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    self->pass = (event_pass){&self->task, base->source,     &base->run,     &self->curves,
                              self->parts, .isa = base->isa, &self->results, base->log};
    const seaheat_status status = plan_detection(&self->pass, &self->memory, error);
    const bool is_too_large = status == SEAHEAT_ERROR_MEMORY && self->pass.plan.shape.threads == 0;
    return is_too_large && self->task.made ? refuse_memory(self, error) : status;
}

static seaheat_status check_saved_values(void *context, seaheat_error *error)
{
    const detect_job *self = context;
    const job_state *base = &self->base;
    return is_leader(&base->run)
               ? check_fit(&self->curves, &self->task, base->source, &base->run, error)
               : SEAHEAT_OK;
}

static seaheat_status open_results(void *context, seaheat_error *error)
{
    detect_job *self = context;
    const destinations *places = &self->results.places;
    if (self->base.asked.is_on_array) {
        return results_open_memory(&self->results, &self->task, self->parts, &self->pass.plan,
                                   error);
    }
    TRY(results_open_files(&self->results, &self->task, self->base.log->author, error));
    return self->task.made || places->annex
               ? SEAHEAT_OK
               : curves_copy(&self->curves, places->scratch, &self->base.run, error);
}

static seaheat_status attempt(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    detection *task = &self->task;
    const day_source *source = base->source;
    const bool runs = !base->run.dry_run;
    TRY(destinations_check(&self->results.places, source, task->made ? NULL : &self->curves.saved,
                           error));
    if (!task->made) {
        TRY(curves_match(&self->curves, task, &base->run, error));
        task->curve_units = self->curves.units;
    }
    if (runs && base->log) {
        TRY(open_journal(self, error));
    }
    self->catalog_seconds = seconds_now() - base->start;
    if (task->made) {
        TRY(hold_input(self, error));
    }
    if (source->has_met_damage) {
        return SEAHEAT_OK;
    }
    TRY(plan_pass(self, error));
    if (runs && !task->made) {
        TRY(leader_first(&base->run, check_saved_values, self, error));
    }
    if (runs) {
        TRY(leader_first(&base->run, open_results, self, error));
    }
    if (task->made) {
        TRY(make_curves(self, error));
    }
    if (!runs || source->has_met_damage) {
        return SEAHEAT_OK;
    }
    TRY(run_detection(&self->pass, &self->totals, error));
    base->has_values = self->totals.pass.has_values;
    return source->has_met_damage ? SEAHEAT_OK : check_reach(task, self->totals.reach, error);
}

/* ---- Ending -------------------------------------------------------------------------------- */

static seaheat_status finish_for_array(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    base->report.events = self->totals.events;
    return results_finish_memory(&self->results, &self->task, self->totals.events, &base->run,
                                 error);
}

static seaheat_status finish_files(void *context, seaheat_error *error)
{
    detect_job *self = context;
    return results_finish_files(&self->results, &self->task, self->tiles, &self->base.run, error);
}

static seaheat_status finish_for_files(job_state *base, seaheat_error *error)
{
    detect_job *self = (detect_job *)base;
    TRY(journal_list(base->log, &self->tiles, error));
    for (size_t i = 0; i < self->tiles.count; i++) {
        base->report.events += self->tiles.items[i].events;
    }
    return leader_last(&base->run, finish_files, self, error);
}

static void report_work(const detect_job *self, seaheat_report *report)
{
    const job_state *base = &self->base;
    const detection *task = &self->task;
    report->first_day = public_day(task->source->calendar, task->first_day);
    report->last_day = public_day(task->source->calendar, task->last_day);
    report->percentile = task->percentile;
    report->catalog_seconds = self->catalog_seconds;
    if (base->run.dry_run) {
        report->events = GUESSED_EVENTS * report->cells * (uint64_t)task->years;
    }
    if (base->source->card) {
        report_device(base->source->card, report);
    } else if (!task->made) {
        report_choice(&(engine_choice){.backend = "cpu", .isa = base->isa->name}, report);
    }
    report_pass(&base->run, base->source, &self->pass.plan, &self->totals.pass, report);
}

static void report_for_array(job_state *base)
{
    detect_job *self = (detect_job *)base;
    report_work(self, &base->report);
    self->found = self->results.found;
    self->results.found = NULL;
}

static void report_for_files(job_state *base)
{
    const detect_job *self = (detect_job *)base;
    const detection *task = &self->task;
    seaheat_report *report = &base->report;
    report_work(self, report);
    const uint64_t listed = self->rules.events ? report->events : 0;
    report->scratch_bytes =
        (task->made ? report->bytes_written : curves_copy_bytes(&self->curves)) +
        listed * sizeof(event) + annual_needs(task).scratch;
    report->bytes_written =
        listed * stored_event_bytes(task) + annual_needs(task).stored + daily_needs(task).stored;
    report->bytes_exchanged += self->preloading.bytes_sent;
    report->planned_memory_bytes += self->imagined_bytes;
    report->read_seconds += self->preloading_seconds;
}

seaheat_status seaheat_detect(const seaheat_input_options *input,
                              const seaheat_climatology_options *climatology,
                              const seaheat_detect_options *options,
                              const seaheat_output_options *output, const seaheat_run_options *run,
                              seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {import_for_files, open_for_files,   survey,       attempt,
                                    finish_for_files, report_for_files, close_attempt};
    detect_job self = {
        .base.asked = {run, report, input, .output = output},
        .base.if_empty = "no day has both a value and a threshold: the cells are all land, masked "
                         "or short of --min-samples",
        .asked_rules = options,
        .asked_settings = climatology,
    };
    return run_job(&self.base, &steps, error);
}

seaheat_status array_detect_in(const char *plugin_folder, const seaheat_array *array,
                               const seaheat_curves *climatology,
                               const seaheat_detect_options *options, int parts,
                               const seaheat_run_options *run, seaheat_detection **found,
                               seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {import_for_array, open_for_array,   survey,       attempt,
                                    finish_for_array, report_for_array, close_attempt};
    detect_job self = {
        .base.asked = {run, report, .is_on_array = true, array, plugin_folder},
        .base.if_empty = "no day has both a value and a threshold",
        .asked_rules = options,
        .asked_curves = climatology,
        .parts = parts,
    };
    const seaheat_status status = run_job(&self.base, &steps, error);
    *found = self.found ? &self.found->shown : NULL;
    return status;
}

seaheat_status seaheat_array_detect(const seaheat_array *array, const seaheat_curves *climatology,
                                    const seaheat_detect_options *options, int parts,
                                    const seaheat_run_options *run, seaheat_detection **found,
                                    seaheat_report *report, seaheat_error *error)
{
    return array_detect_in(NULL, array, climatology, options, parts, run, found, report, error);
}
