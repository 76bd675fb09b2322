#include "jobs/curve_steps.h"

#include "base/machine.h"
#include "base/ranks.h"
#include "pass/card/plan.h"
#include "pass/curves/settings.h"
#include "pass/job_text.h"
#include "pass/reporting.h"

seaheat_status survey_for_curves(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    slot_choice *slots = &self->pass.recipe.slots;
    day_source *source = base->source;
    TRY(choose_slots(&self->settings, source->facts->calendar, slots, error));
    expect_cards(source, (double)slots->pool_count / MAX_SLOTS, self->pass.recipe.backend);
    base->wanted = filter_for_slots(slots, &self->settings);
    TRY(source_survey(source, &base->wanted, error));
    TRY(settle_baseline(&self->settings, source, &base->run, error));
    base->wanted = filter_for_slots(slots, &self->settings);
    return SEAHEAT_OK;
}

static seaheat_status check_output(curve_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    const slot_choice *slots = &self->pass.recipe.slots;
    self->contents = (curve_contents){&base->output, &self->settings, base->source->facts,
                                      slots->written, slots->written_count};
    base->report.bytes_written = curve_needs(&self->contents).stored;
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

static seaheat_status plan_pass(curve_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    curve_pass *pass = &self->pass;
    if (!base->asked.is_on_array) {
        TRY(plan_curves_on_cards(pass, &self->memory, error));
    }
    TRY(choose_backend(&pass->recipe, base->source, &pass->sea, &base->report, error));
    return pass->plan.cards     ? SEAHEAT_OK
           : base->source->card ? plan_resident_curves(pass, &self->memory, error)
                                : plan_curves(pass, &self->memory, error);
}

seaheat_status attempt_curves(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    TRY(check_output(self, error));
    if (base->log && !base->run.dry_run) {
        const job_identity identity = {base->source, &base->output, .settings = &self->settings};
        TRY(journal_open(base->log, &base->stagings, identify_job(&identity), &base->run, error));
    }
    curve_pass *pass = &self->pass;
    pass->source = base->source;
    pass->recipe.isa = base->isa;
    pass->result = &self->curves;
    pass->log = base->log;
    TRY(find_job_sea(base, &self->memory, &pass->sea, error));
    base->report.catalog_seconds = seconds_now() - base->start;
    TRY(open_job_sinks(base, error));
    TRY(settle_recipe(&pass->recipe, &self->settings, base->source, NULL, &self->memory,
                      &base->report, error));
    TRY(plan_pass(self, error));
    lend_spare_memory(&pass->plan, &base->run, &self->curves);
    return base->run.dry_run ? SEAHEAT_OK : run_curves(pass, &self->totals, error);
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
    report_pass(&base->run, base->source, &pass->plan, &self->totals, report);
    if (pass->recipe.backend) {
        const engine_totals backend = engine_total(pass->recipe.backend);
        report->transfer_seconds = backend.transfer_seconds / report->threads;
        report->compute_seconds += backend.compute_seconds / report->threads;
    }
}

void close_curves(job_state *base)
{
    curve_job *self = (curve_job *)base;
    sink_close(&self->curves);
    engine_close(self->pass.recipe.backend);
    self->pass.recipe.backend = NULL;
    arena_free(&self->memory);
}
