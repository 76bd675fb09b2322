#include "jobs/curve_steps.h"

#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/curves/settings.h"
#include "pass/job_text.h"
#include "pass/reporting.h"
#include "source/array/workspace.h"

seaheat_status survey_for_curves(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    slot_choice *slots = &self->pass.slots;
    day_source *source = base->source;
    TRY(choose_slots(&self->settings, source->facts->calendar, slots, error));
    base->wanted = filter_for_slots(slots, &self->settings);
    TRY(source_survey(source, &base->wanted, error));
    TRY(settle_baseline(&self->settings, source, &base->run, error));
    base->wanted = filter_for_slots(slots, &self->settings);
    return SEAHEAT_OK;
}

static seaheat_status check_output(curve_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    const slot_choice *slots = &self->pass.slots;
    self->contents = (curve_contents){&base->output, &self->settings, base->source->facts,
                                      slots->written, slots->written_count};
    base->report.bytes_written = curve_bytes(&self->contents);
    return check_curve_output(&self->contents, base->source, error);
}

seaheat_status open_curves_in_files(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    const double start = seconds_now();
    TRY(open_curve_files(&self->curves, &self->contents, base->stagings.items[0], error));
    base->report.write_seconds += seconds_now() - start;
    return SEAHEAT_OK;
}

static seaheat_status choose_backend(curve_pass *pass, seaheat_report *report, seaheat_error *error)
{
    if (pass->source->card) {
        report_device(pass->source->card, report);
        return SEAHEAT_OK;
    }
    const size_t cells =
        divide_up(grid_cells(pass->source->facts->grid), (size_t)rank_count(pass->run));
    engine_choice choice;
    TRY(engine_choose(pass->backend, &pass->job, cells, pass->slots.pool_count, &choice, error));
    if (choice.reason) {
        tell(pass->run, SEAHEAT_NOTE, "using the %s back end: %s", choice.backend, choice.reason);
    }
    report_choice(&choice, report);
    pass->band_cells = choice.band_cells;
    return SEAHEAT_OK;
}

static seaheat_status compute(curve_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    curve_pass *pass = &self->pass;
    pass->source = base->source;
    pass->run = &base->run;
    pass->wanted = base->wanted;
    pass->job = reduction_for(&self->settings, base->source->facts->encoding);
    pass->isa = base->isa;
    pass->result = &self->curves;
    pass->log = base->log;
    settle_needs(&pass->slots, &self->settings, base->source, &base->run);
    base->report.catalog_seconds = seconds_now() - base->start;
    TRY(open_job_sinks(base, error));
    TRY(choose_backend(pass, &base->report, error));
    TRY(plan_curves(pass, &self->memory, error));
    lend_spare_memory(&pass->plan, &base->run, &self->curves);
    return base->run.dry_run ? SEAHEAT_OK : run_curves(pass, &self->totals, error);
}

seaheat_status attempt_curves(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    TRY(check_output(self, error));
    if (base->log && !base->run.dry_run) {
        const job_identity identity = {base->source, &base->output, .settings = &self->settings};
        TRY(journal_open(base->log, &base->stagings, identify_job(&identity), &base->run, error));
    }
    return compute(self, error);
}

seaheat_status finish_curves(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    base->has_values = self->totals.has_values;
    return sink_finish(&self->curves, &base->run, error);
}

void report_curves(job_state *base)
{
    curve_job *self = (curve_job *)base;
    const curve_pass *pass = &self->pass;
    seaheat_report *report = &base->report;
    report->first_year = self->settings.first_year;
    report->last_year = self->settings.last_year;
    report->slots = (size_t)pass->slots.written_count;
    report_pass(&base->run, base->source, &pass->plan, &self->totals, report);
    if (pass->backend) {
        const engine_totals backend = engine_total(pass->backend);
        report->transfer_seconds = backend.transfer_seconds / report->threads;
        report->compute_seconds += backend.compute_seconds / report->threads;
    }
}

void close_curves(job_state *base)
{
    curve_job *self = (curve_job *)base;
    sink_close(&self->curves);
    engine_close(self->pass.backend);
    self->pass.backend = NULL;
    arena_free(&self->memory);
}

static seaheat_status run_part(curve_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    TRY(engine_open(&base->run, &self->pass.backend, error));
    TRY(choose_slots(&self->settings, base->source->facts->calendar, &self->pass.slots, error));
    base->wanted = filter_for_slots(&self->pass.slots, &self->settings);
    TRY(check_output(self, error));
    TRY(compute(self, error));
    if (!base->run.dry_run) {
        TRY(sink_finish(&self->curves, &base->run, error));
        TRY(ranks_wait(&base->run, error));
    }
    report_curves(base);
    return SEAHEAT_OK;
}

seaheat_status make_curves_for(const job_state *owner, const seaheat_climatology_options *settings,
                               const seaheat_run_options *run, staging *place,
                               seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {.open_sinks = open_curves_in_files};
    curve_job self = {.base = {.steps = &steps,
                               .run = *run,
                               .isa = owner->isa,
                               .log = owner->log,
                               .start = seconds_now(),
                               .source = owner->source,
                               .stagings = {.items = {place}}},
                      .settings = *settings};
    seaheat_output_options_init(&self.base.output, sizeof self.base.output);
    const seaheat_status status = run_part(&self, error);
    close_curves(&self.base);
    *report = self.base.report;
    report->planned_memory_bytes = self.pass.plan.process_bytes; /* even if it does not fit */
    return status;
}
