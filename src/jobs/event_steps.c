#include "jobs/event_steps.h"

#include "base/machine.h"
#include "base/ranks.h"
#include "base/text.h"
#include "pass/baselines/rules.h"
#include "pass/card/plan.h"
#include "pass/curves/settings.h"
#include "pass/events/fit.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"
#include "pass/events/scout.h"
#include "pass/job_text.h"
#include "pass/reporting.h"
#include "pass/space/rules.h"
#include "product/annual.h"
#include "product/daily.h"
#include "product/event_writer.h"
#include "source/array/device.h"

enum {
    GUESSED_EVENTS = 3 /* in a cell and year, before they are found */
};

/* The searched days, and those of a climatology that is made on the way. */
static seaheat_status list_wanted_days(event_job *self, seaheat_error *error)
{
    day_filter wanted = no_day();
    if (self->task.made) {
        slot_choice *slots = &self->recipe.slots;
        TRY(choose_slots(&self->settings, self->task.source->calendar, slots, error));
        wanted = filter_for_slots(slots, &self->settings);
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
    const bool is_picked = isnan(self->rules.threshold) || isnan(self->rules.percentile);
    task->percentile = task->made  ? self->settings.percentiles[0]
                       : is_picked ? self->curves.percentile
                                   : self->rules.percentile;
    task->traits = self->curves.traits;
    task->wants_series = self->parts & SEAHEAT_SERIES;
    if (task->wants_series && (source->card || !(self->parts & SEAHEAT_DAILY))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "SEAHEAT_SERIES needs SEAHEAT_DAILY, and an array in host memory");
    }
    TRY(ask_for_period(task, error));
    if (self->updating) {
        TRY(find_restart(self->updating, task, source, self->results.places.paths[TO_STATE],
                         &base->run, error));
    }
    if (self->rules.has_period && !task->made && !self->rules.ranks_events && !task->kept_days) {
        const scout parts = {source,      &self->curves, &self->results.places,
                             self->parts, base->isa,     &base->run};
        const int far_end = task->searched.last;
        TRY(scout_period(&parts, task, error));
        task->searched.last = self->parts & SEAHEAT_LATEST ? far_end : task->searched.last;
    } else if (!base->asked.is_on_array && !self->updating) {
        expect_cards(source, 1, self->recipe.backend);
    }
    TRY(list_wanted_days(self, error));
    TRY(source_survey(source, &base->wanted, error));
    TRY(settle_period(task, &base->run, error));
    TRY(self->updating && !task->kept_days ? note_inputs(self->updating, source, error)
                                           : SEAHEAT_OK);
    if (task->made) {
        TRY(settle_baseline(&self->settings, source, &base->run, error));
        TRY(check_moving_period(task, source, error));
        task->traits = traits_of(&self->settings);
    }
    return list_wanted_days(self, error);
}

job_identity identity_of(const event_job *self)
{
    const job_state *base = &self->base;
    const detection *task = &self->task;
    return (job_identity){base->source,        &base->output,  task->made,
                          &self->curves.saved, &self->rules,   task->percentile,
                          task->first_day,     task->last_day, task->coral};
}

seaheat_status open_journal(const event_job *self, seaheat_error *error)
{
    const job_state *base = &self->base;
    const job_identity identity = identity_of(self);
    return journal_open(base->log, &base->stagings, identify_job(&identity), &base->run, error);
}

static seaheat_status settle_curves(event_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    detection *task = &self->task;
    if (!task->made) {
        TRY(curves_match(&self->curves, task, &base->run, error));
        task->curve_units = self->curves.units;
        return SEAHEAT_OK;
    }
    curve_recipe *recipe = &self->recipe;
    const slot_choice *slots = &recipe->slots;
    recipe->isa = base->isa;
    TRY(settle_recipe(recipe, &self->settings, base->source, &task->searched, &self->memory,
                      &base->report, error));
    self->saved_curves = (curve_contents){&base->output, &self->settings, task->source,
                                          slots->written, slots->written_count};
    return curves_expect(&self->curves, slots->written, slots->written_count, task, &base->run,
                         error);
}

static void describe_pass(event_job *self, sea_map sea)
{
    job_state *base = &self->base;
    self->pass = (event_pass){
        .search = &self->task,
        .source = base->source,
        .curves = &self->curves,
        .isa = base->isa,
        .parts = self->parts,
        .recipe = self->task.made ? &self->recipe : NULL,
        .sea = sea,
        .updating = self->updating,
        .may_use_scratch = base->log,
        .starts_over = base->attempts > 1,
        .other_sink_bytes =
            self->rules.save_climatology ? curve_needs(&self->saved_curves).resident : 0,
        .results = &self->results,
        .log = base->log,
    };
}

/* Short of the whole job, a device gains nothing: the host has each band in its cache, and is done
 * with its curves before a device would have it. */
static seaheat_status choose_hardware(event_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    engine *backend = self->recipe.backend;
    if (!is_daily_series(&self->task) && !base->asked.is_on_array && !self->updating) {
        TRY(plan_detection_on_cards(&self->pass, backend, &self->memory, error));
    }
    engine_settle(backend, false, NULL);
    if (self->task.made) {
        return choose_backend(&self->recipe, base->source, &self->pass.sea, &base->report, error);
    }
    if (engine_uses_devices(backend) && !self->pass.plan.cards) {
        return FAIL(
            error, SEAHEAT_ERROR_USAGE,
            "with a saved climatology, --backend must name a device on all ranks or on none");
    }
    const engine_choice choice = engine_chosen(backend);
    announce_choice(&choice, &base->run, &base->report);
    return SEAHEAT_OK;
}

static uint64_t guessed_events(const detection *task)
{
    return task->coral ? 0
                       : GUESSED_EVENTS * grid_cells(task->source->grid) * (uint64_t)task->years;
}

static uint64_t days_aside_bytes(const event_job *self)
{
    return cube_scratch_bytes(&self->pass) * (uint64_t)rank_count(&self->base.run);
}

output_needs disk_needs(const event_job *self, uint64_t events)
{
    const detection *task = &self->task;
    const output_needs annual = annual_needs(task);
    const uint64_t listed = self->rules.events ? events : 0;
    return (output_needs){
        .stored = listed * stored_event_bytes(task) + annual.stored + daily_needs(task).stored +
                  space_bytes(task, self->parts) +
                  (self->rules.save_climatology ? curve_needs(&self->saved_curves).stored : 0),
        .scratch = days_aside_bytes(self) + listed * spooled_event_bytes(task) +
                   curves_copy_bytes(&self->curves) + annual.scratch};
}

/* The job can do without them, so they must not take the room of what it cannot do without. */
static bool lacks_room_for_days(const event_job *self)
{
    const destinations *places = &self->results.places;
    if (!places->scratch || days_aside_bytes(self) == 0) {
        return false;
    }
    const output_needs needs = disk_needs(self, guessed_events(&self->task));
    const uint64_t bytes = needs.scratch + (scratch_shares_a_disk(places) ? needs.stored : 0);
    return staging_check_space(places->scratch, bytes, NULL) != SEAHEAT_OK;
}

static seaheat_status plan_pass(event_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    const seaheat_run_options *run = &base->run;
    sea_map sea = {0};
    /* A cell that had values only on the kept days is sea too. */
    TRY(self->task.kept_days ? SEAHEAT_OK : find_job_sea(base, &self->memory, &sea, error));
    describe_pass(self, sea);
    TRY(self->recipe.backend ? choose_hardware(self, error) : SEAHEAT_OK);
    if (self->pass.plan.cards) {
        return SEAHEAT_OK;
    }
    TRY(plan_detection(&self->pass, &self->memory, error));
    bool is_full = lacks_room_for_days(self);
    TRY(ranks_any(run, &is_full, error));
    if (!is_full) {
        return SEAHEAT_OK;
    }
    tell(run, SEAHEAT_NOTE,
         "the scratch folder lacks room for %s of days, so the input is read several times; more "
         "--memory or another --scratch would be faster",
         size_text(days_aside_bytes(self)).text);
    self->pass.may_use_scratch = false;
    return plan_detection(&self->pass, &self->memory, error);
}

static seaheat_status check_saved_values(void *context, seaheat_error *error)
{
    const event_job *self = context;
    const job_state *base = &self->base;
    if (!is_leader(&base->run)) {
        return SEAHEAT_OK;
    }
    TRY(check_fit(&self->curves, &self->task, base->source, &base->run, error));
    return check_regions_have_curves(&self->curves, &self->task, base->source, &base->run, error);
}

seaheat_status pass_by_cell(event_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    detection *task = &self->task;
    const day_source *source = base->source;
    const bool runs = !base->run.dry_run;
    if (runs && base->log) {
        TRY(open_journal(self, error));
    }
    base->report.catalog_seconds = seconds_now() - base->start;
    TRY(plan_pass(self, error));
    if (runs && uses_saved_curves(self)) {
        TRY(leader_first(&base->run, check_saved_values, self, error));
    }
    TRY(open_job_sinks(base, error));
    if (!runs || source->has_met_damage) {
        return SEAHEAT_OK;
    }
    lend_spare_memory(&self->pass.plan, &base->run, &self->results.annual_files);
    lend_spare_memory(&self->pass.plan, &base->run, &self->results.daily_files);
    lend_spare_memory(&self->pass.plan, &base->run, &self->results.curves);
    if (base->log) {
        self->results.events.room = spare_memory(&self->pass.plan, &base->run);
    }
    TRY(run_detection(&self->pass, &self->totals, error));
    base->has_values = self->totals.pass.has_values || task->kept_days > 0;
    return source->has_met_damage || task->coral ? SEAHEAT_OK
                                                 : check_reach(task, self->totals.reach, error);
}

seaheat_status attempt_events(job_state *base, seaheat_error *error)
{
    event_job *self = (event_job *)base;
    const detection *task = &self->task;
    TRY(destinations_check(&self->results.places, base->source,
                           task->made ? NULL : &self->curves.saved, error));
    TRY(check_criteria(task, &base->run, error));
    TRY(settle_areas(&self->task, self->parts, base->source, &self->memory, error));
    TRY(settle_curves(self, error));
    if (self->parts & SEAHEAT_LATEST) {
        check_latest_day(&self->curves, task, &base->run);
    }
    if (self->updating) {
        const job_identity identity = identity_of(self);
        TRY(check_old_settings(self->updating, &identity, error));
        choose_next_restart(self->updating, task, base->source);
        TRY(load_cells(self->updating, task, error));
    }
    TRY(pass_by_cell(self, error));
    if (self->totals.pass.omits_sea && !base->source->has_met_damage) {
        tell(&base->run, SEAHEAT_WARNING,
             "%s: some cells have values but no area, and weigh nothing in coverage and tracks",
             task->source->input->paths[0]);
    }
    return SEAHEAT_OK;
}

void report_events(job_state *base)
{
    const event_job *self = (event_job *)base;
    seaheat_report *report = &base->report;
    const detection *task = &self->task;
    report->first_day = public_day(task->source->calendar, task->first_day);
    report->last_day = public_day(task->source->calendar, task->last_day);
    report->percentile = task->percentile;
    if (task->made && task->made->moving_years > 0) {
        report->slots = 0;
        report->first_year = report->last_year = 0;
    }
    if (base->run.dry_run) {
        report->events = guessed_events(task);
    }
    if (base->source->card) {
        report_device(base->source->card, report);
    } else if (!self->recipe.backend) {
        report_choice(&(engine_choice){.backend = "cpu", .isa = base->isa->name}, report);
    }
    report_pass(&base->run, base->source, &self->pass.plan, &self->totals.pass, report);
    if (task->made && self->recipe.backend) {
        report->transfer_seconds =
            engine_total(self->recipe.backend).transfer_seconds / report->threads;
    }
}

void close_events(job_state *base)
{
    event_job *self = (event_job *)base;
    arena_free(&self->memory);
    engine_close(self->recipe.backend);
    self->recipe.backend = NULL;
    curves_close(&self->curves);
    results_close(&self->results);
    if (self->updating) {
        shelf_close(&self->updating->store);
    }
}
