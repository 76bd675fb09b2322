/* Detection in files. */
#include "jobs/event_steps.h"
#include "pass/baselines/rules.h"
#include "pass/curves/settings.h"
#include "pass/events/rules.h"

static seaheat_status import(job_state *base, seaheat_error *error)
{
    event_job *self = (event_job *)base;
    const seaheat_detect_options *rules = &self->rules;
    TRY(settings_import(&self->settings, self->asked_settings, SEAHEAT_LAYOUT_CF, error));
    TRY(rules_import(&self->rules, self->asked_rules, &base->run, error));
    if (rules->climatology && needs_whole_records(&self->settings)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the options choose a baseline method, but --climatology names a saved one; "
                    "give only one of the two");
    }
    if (rules->save_climatology) {
        TRY(refuse_yearly_curves(&self->settings, "--save-climatology", error));
    }
    self->settings.percentile_count = 1;
    base->output.layout = SEAHEAT_LAYOUT_CF;
    self->parts = named_parts(rules);
    self->updating = rules->updates && self->parts ? self->updating : NULL;
    self->task = (detection){.output = &base->output,
                             .rules = rules,
                             .made = rules->climatology ? NULL : &self->settings};
    return SEAHEAT_OK;
}

static seaheat_status open_outputs(job_state *base, seaheat_error *error)
{
    event_job *self = (event_job *)base;
    TRY(stage_files(base, error));
    TRY(engine_open(&base->run, &self->recipe.backend, error));
    return self->task.made ? SEAHEAT_OK
                           : curves_open(&self->curves, self->rules.climatology,
                                         needed_percentile(&self->rules), error);
}

seaheat_status seaheat_detect(const seaheat_input_options *input,
                              const seaheat_climatology_options *climatology,
                              const seaheat_detect_options *options,
                              const seaheat_output_options *output, const seaheat_run_options *run,
                              seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {import,     open_outputs, survey_for_events, attempt_events,
                                    open_files, finish_files, report_files,      close_events};
    update state = {0};
    event_job self = {
        .base = {{run, report, input, .output = output},
                 &steps,
                 .if_empty =
                     "no day has both a value and a threshold: the cells are all land, masked "
                     "or short of --min-samples"},
        .asked_rules = options,
        .asked_settings = climatology,
        .updating = &state,
    };
    const seaheat_status status = run_job(&self.base, error);
    update_close(&state);
    return status;
}
