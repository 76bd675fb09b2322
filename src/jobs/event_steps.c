#include "jobs/event_steps.h"

#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "jobs/curve_steps.h"
#include "pass/curves/settings.h"
#include "pass/events/fit.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"
#include "pass/events/scout.h"
#include "pass/job_text.h"
#include "pass/preloading.h"
#include "pass/reporting.h"
#include "source/array/workspace.h"

enum {
    GUESSED_EVENTS = 3 /* in a cell and year, for a dry run */
};

/* The searched days, and those of a climatology that is made on the way. */
static seaheat_status list_wanted_days(event_job *self, seaheat_error *error)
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

seaheat_status survey_for_events(job_state *base, seaheat_error *error)
{
    event_job *self = (event_job *)base;
    detection *task = &self->task;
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
    TRY(source_survey(source, &base->wanted, error));
    TRY(settle_period(task, &base->run, error));
    if (task->made) {
        TRY(settle_baseline(&self->settings, source, &base->run, error));
    }
    return list_wanted_days(self, error);
}

/* ---- A climatology that is made on the way ------------------------------------------------- */

/* It reads the days once more. */
static seaheat_status hold_input(event_job *self, seaheat_error *error)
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
static seaheat_status refuse_memory(const event_job *self, seaheat_error *error)
{
    seaheat_run_options rehearsal = self->base.run;
    rehearsal.dry_run = true;
    rehearsal.message = NULL;
    seaheat_report outcome;
    make_curves_for(&self->base, &self->settings, &rehearsal, NULL, &outcome, error);
    const uint64_t needed =
        size_max(self->pass.plan.process_bytes, outcome.planned_memory_bytes + LIBRARY_BYTES);
    return refuse_memory_limit(&self->base.run, needed, error);
}

static seaheat_status make_curves(event_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    staging *scratch = self->results.places.scratch;
    TRY(make_curves_for(base, &self->settings, &base->run, scratch, &base->report, error));
    if (base->run.dry_run) {
        return SEAHEAT_OK;
    }
    TRY(curves_open(&self->curves, scratch->outputs.files->path, NAN, error));
    return curves_match(&self->curves, &self->task, &base->run, error);
}

/* ---- An attempt ---------------------------------------------------------------------------- */

static seaheat_status open_journal(const event_job *self, seaheat_error *error)
{
    const job_state *base = &self->base;
    const detection *task = &self->task;
    const job_identity identity = {base->source,        &base->output, task->made,
                                   &self->curves.saved, &self->rules,  task->percentile,
                                   task->first_day,     task->last_day};
    return journal_open(base->log, &base->stagings, identify_job(&identity), &base->run, error);
}

static seaheat_status plan_pass(event_job *self, seaheat_error *error)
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
    const event_job *self = context;
    const job_state *base = &self->base;
    return is_leader(&base->run)
               ? check_fit(&self->curves, &self->task, base->source, &base->run, error)
               : SEAHEAT_OK;
}

seaheat_status attempt_events(job_state *base, seaheat_error *error)
{
    event_job *self = (event_job *)base;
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
    TRY(open_job_sinks(base, error));
    if (task->made) {
        TRY(make_curves(self, error));
    }
    if (!runs || source->has_met_damage) {
        return SEAHEAT_OK;
    }
    lend_spare_memory(&self->pass.plan, &base->run, &self->results.annual_files);
    lend_spare_memory(&self->pass.plan, &base->run, &self->results.daily_files);
    TRY(run_detection(&self->pass, &self->totals, error));
    base->has_values = self->totals.pass.has_values;
    return source->has_met_damage ? SEAHEAT_OK : check_reach(task, self->totals.reach, error);
}

void report_events(job_state *base)
{
    const event_job *self = (event_job *)base;
    seaheat_report *report = &base->report;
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

void close_events(job_state *base)
{
    event_job *self = (event_job *)base;
    arena_free(&self->memory);
    curves_close(&self->curves);
    results_close(&self->results);
}
