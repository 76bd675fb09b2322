/* The jobs on a caller's array. */
#include "base/options.h"
#include "jobs/curve_steps.h"
#include "jobs/event_steps.h"
#include "pass/baselines/rules.h"
#include "pass/curves/settings.h"
#include "pass/events/rules.h"
#include "product/curves.h"
#include "source/array/device.h"

/* ---- Climatology --------------------------------------------------------------------------- */

typedef struct {
    curve_job curves;
    const seaheat_curves *asked_arrays;
    seaheat_curves arrays;
} array_curve_job;

static seaheat_status import_settings(job_state *base, seaheat_error *error)
{
    array_curve_job *self = (array_curve_job *)base;
    seaheat_climatology_options *settings = &self->curves.settings;
    TRY(settings_import(settings, self->curves.asked_settings, SEAHEAT_LAYOUT_CF, error));
    TRY(refuse_yearly_curves(settings, "a climatology", error));
    TRY(options_import(&self->arrays, sizeof self->arrays, self->asked_arrays, error));
    self->arrays.percentile_count = settings->percentile_count;
    return array_reach_device(base->source, &self->arrays, error);
}

static seaheat_status open_engine(job_state *base, seaheat_error *error)
{
    engine **backend = &((curve_job *)base)->pass.recipe.backend;
    return base->source->card ? SEAHEAT_OK : engine_open(&base->run, backend, error);
}

static seaheat_status open_arrays(job_state *base, seaheat_error *error)
{
    array_curve_job *self = (array_curve_job *)base;
    TRY(check_curve_room(&self->arrays, &self->curves.contents, error));
    return open_curve_arrays(&self->curves.curves, &self->curves.contents, &self->arrays, error);
}

static void report_arrays(job_state *base)
{
    array_curve_job *self = (array_curve_job *)base;
    report_curves(base);
    describe_array_curves(&self->arrays, &self->curves.contents);
    const product_table *table = &self->curves.curves.contents;
    for (int i = 0; i < table->variable_count; i++) {
        snprintf(self->arrays.variable_names[i], sizeof self->arrays.variable_names[i], "%s",
                 table->variables[i].name);
        snprintf(self->arrays.long_names[i], sizeof self->arrays.long_names[i], "%s",
                 table->variables[i].long_name);
    }
}

seaheat_status seaheat_array_climatology(const seaheat_array *array,
                                         const seaheat_climatology_options *options,
                                         seaheat_curves *climatology,
                                         const seaheat_run_options *run, seaheat_report *report,
                                         seaheat_error *error)
{
    static const job_steps steps = {import_settings, open_engine, survey_for_curves,
                                    attempt_curves,  open_arrays, finish_curves,
                                    report_arrays,   close_curves};
    array_curve_job self = {
        .curves.base = {{run, report, .is_on_array = true, array},
                        &steps,
                        .if_empty =
                            "every value of the result is missing: the cells are all land or short "
                            "of --min-samples"},
        .curves.asked_settings = options,
        .asked_arrays = climatology,
    };
    TRY(run_job(&self.curves.base, error));
    if (climatology) {
        options_export(climatology, climatology->size, &self.arrays, sizeof self.arrays);
    }
    return SEAHEAT_OK;
}

/* ---- Detection ----------------------------------------------------------------------------- */

typedef struct {
    event_job events;
    const seaheat_curves *asked_curves;
    seaheat_curves given;
} array_event_job;

static seaheat_status import_rules(job_state *base, seaheat_error *error)
{
    array_event_job *self = (array_event_job *)base;
    event_job *events = &self->events;
    TRY(array_rules_import(&events->rules, events->asked_rules, events->parts, error));
    seaheat_curves_init(&self->given, sizeof self->given);
    events->task = (detection){.rules = &events->rules};
    return options_import(&self->given, sizeof self->given, self->asked_curves, error);
}

static seaheat_status take_curves(job_state *base, seaheat_error *error)
{
    array_event_job *self = (array_event_job *)base;
    TRY(curves_take(&self->events.curves, &self->given, base->source,
                    needed_percentile(&self->events.rules), error));
    TRY(array_reach_device(base->source, &self->given, error));
    return check_array_backend(base->source, error);
}

seaheat_status seaheat_array_detect(const seaheat_array *array, const seaheat_curves *climatology,
                                    const seaheat_detect_options *options, int parts,
                                    const seaheat_run_options *run, seaheat_detection **found,
                                    seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {import_rules, take_curves,   survey_for_events, attempt_events,
                                    open_memory,  finish_memory, report_memory,     close_events};
    array_event_job self = {
        .events.base = {{run, report, .is_on_array = true, array},
                        &steps,
                        .if_empty = "no day has both a value and a threshold"},
        .events.asked_rules = options,
        .events.parts = parts,
        .asked_curves = climatology,
    };
    const seaheat_status status = run_job(&self.events.base, error);
    *found = self.events.found;
    return status;
}

static seaheat_status import_search(job_state *base, seaheat_error *error)
{
    event_job *self = (event_job *)base;
    TRY(settings_import(&self->settings, self->asked_settings, SEAHEAT_LAYOUT_CF, error));
    TRY(array_rules_import(&self->rules, self->asked_rules, self->parts, error));
    TRY(refuse_picked_threshold(&self->rules, error));
    self->settings.percentile_count = 1;
    self->task = (detection){.rules = &self->rules, .made = &self->settings};
    return array_reach_device(base->source, &(seaheat_curves){0}, error);
}

static seaheat_status open_search(job_state *base, seaheat_error *error)
{
    engine **backend = &((event_job *)base)->recipe.backend;
    return base->source->card ? SEAHEAT_OK : engine_open(&base->run, backend, error);
}

seaheat_status seaheat_array_search(const seaheat_array *array,
                                    const seaheat_climatology_options *climatology,
                                    const seaheat_detect_options *options, int parts,
                                    const seaheat_run_options *run, seaheat_detection **found,
                                    seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {import_search, open_search,   survey_for_events, attempt_events,
                                    open_memory,   finish_memory, report_memory,     close_events};
    event_job self = {
        .base = {{run, report, .is_on_array = true, array},
                 &steps,
                 .if_empty = "no day has both a value and a threshold: the cells are all land or "
                             "short of --min-samples"},
        .asked_rules = options,
        .asked_settings = climatology,
        .parts = parts,
    };
    const seaheat_status status = run_job(&self.base, error);
    *found = self.found;
    return status;
}
