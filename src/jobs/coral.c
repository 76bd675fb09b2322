/* Coral stress, in files or in an array: the pass of detection, with other work on each band. */
#include <string.h>

#include "base/options.h"
#include "jobs/event_steps.h"
#include "pass/events/coral/rules.h"
#include "pass/events/rules.h"
#include "product/belonging.h"

typedef struct {
    event_job events;
    const seaheat_coral_options *asked;
    seaheat_coral_options options;
} coral_job;

static const char if_empty[] =
    "no day has a HotSpot: the cells are all land or masked, or lack a maximum monthly mean";

static seaheat_status import(job_state *base, seaheat_error *error)
{
    coral_job *self = (coral_job *)base;
    event_job *events = &self->events;
    if (names_other_backend(&base->run)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--backend is %s, but coral stress runs on the CPU; leave it out",
                    base->run.backend);
    }
    if (base->asked.is_on_array) {
        TRY(array_rules_import(&events->rules, events->asked_rules, events->parts, error));
    } else {
        const seaheat_detect_options *asked = events->asked_rules;
        if (!base->run.dry_run && !(asked && (asked->annual || asked->daily))) {
            return FAIL(error, SEAHEAT_ERROR_USAGE,
                        "no output is named; pass --annual FILE or --daily FILE");
        }
        TRY(rules_import(&events->rules, asked, &base->run, error));
        events->parts = named_parts(&events->rules);
    }
    base->output.layout = SEAHEAT_LAYOUT_CF;
    events->task = (detection){.output = base->asked.is_on_array ? NULL : &base->output,
                               .rules = &events->rules,
                               .coral = &self->options,
                               .percentile = NAN};
    return coral_rules_import(&self->options, self->asked, &events->rules, events->parts, error);
}

static seaheat_status refuse_card(job_state *base, seaheat_error *error)
{
    return base->source->card
               ? FAIL(error, SEAHEAT_ERROR_USAGE,
                      "coral stress runs on the CPU; copy the array to host memory first")
               : SEAHEAT_OK;
}

/* The whole record is surveyed, since its first days have no Degree Heating Weeks. */
static seaheat_status survey(job_state *base, seaheat_error *error)
{
    detection *task = &((event_job *)base)->task;
    task->source = base->source->facts;
    TRY(ask_for_period(task, error));
    base->wanted = with_days(no_day(), task->searched);
    TRY(source_survey(base->source, &base->wanted, error));
    TRY(settle_period(task, &base->run, error));
    TRY(settle_coral_days(task, &base->run, error));
    base->wanted = with_days(no_day(), task->searched);
    return SEAHEAT_OK;
}

static seaheat_status load_maxima(coral_job *self, seaheat_error *error)
{
    event_job *events = &self->events;
    const day_source *source = events->base.source;
    double *values;
    TRY(curves_open_maxima(&events->curves, self->options.mmm_file, error));
    TRY(destinations_check(&events->results.places, source, &events->curves.saved, error));
    TRY(curves_read_maxima(&events->curves, source, &events->memory, &values, error));
    TRY(inherit_settings(events, error));
    curves_close(&events->curves);
    self->options.mmm_values = values;
    self->options.mmm_count = grid_cells(source->facts->grid);
    return SEAHEAT_OK;
}

static seaheat_status take_maxima(coral_job *self, seaheat_error *error)
{
    static const char name[] = "the maximum monthly mean";
    event_job *events = &self->events;
    seaheat_coral_options *options = &self->options;
    TRY(destinations_check(&events->results.places, events->base.source, NULL, error));
    if (!options->mmm_origin || !options->mmm_values) {
        return SEAHEAT_OK;
    }
    seaheat_curves origin;
    unit_change units;
    double *values;
    seaheat_curves_init(&origin, sizeof origin);
    TRY(options_import(&origin, sizeof origin, options->mmm_origin, error));
    TRY(check_array_belonging(name, &origin, events->task.source, error));
    TRY(find_maxima_units(name, origin.units, &units, error));
    TRY(ALLOCATE(&events->memory, values, options->mmm_count, error));
    memcpy(values, self->asked->mmm_values, options->mmm_count * sizeof *values);
    convert_values(units, values, options->mmm_count);
    options->mmm_values = values;
    return SEAHEAT_OK;
}

static seaheat_status attempt(job_state *base, seaheat_error *error)
{
    coral_job *self = (coral_job *)base;
    event_job *events = &self->events;
    TRY(self->options.mmm_file ? load_maxima(self, error) : take_maxima(self, error));
    TRY(check_coral_input(&events->task, error));
    if (fits_maxima(&self->options)) {
        base->report.first_year = self->options.first_year;
        base->report.last_year = self->options.last_year;
    }
    TRY(pass_by_cell(events, error));
    if (base->has_values && events->totals.pass.omits_sea && !base->source->has_met_damage) {
        tell(&base->run, SEAHEAT_WARNING,
             "some cells have values but no maximum monthly mean, and so no results: %s",
             fits_maxima(&self->options)
                 ? "one of their calendar months has under 10 years of 15 values in the baseline"
                 : "the given one is missing there");
    }
    return SEAHEAT_OK;
}

seaheat_status seaheat_coral(const seaheat_input_options *input, const seaheat_coral_options *coral,
                             const seaheat_detect_options *options,
                             const seaheat_output_options *output, const seaheat_run_options *run,
                             seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {import,     stage_files,  survey,       attempt,
                                    open_files, finish_files, report_files, close_events};
    coral_job self = {
        .events.base = {{run, report, input, .output = output}, &steps, .if_empty = if_empty},
        .events.asked_rules = options,
        .asked = coral};
    return run_job(&self.events.base, error);
}

seaheat_status seaheat_array_coral(const seaheat_array *array, const seaheat_coral_options *coral,
                                   const seaheat_detect_options *options, int parts,
                                   const seaheat_run_options *run, seaheat_detection **found,
                                   seaheat_report *report, seaheat_error *error)
{
    static const job_steps steps = {import,      refuse_card,   survey,        attempt,
                                    open_memory, finish_memory, report_memory, close_events};
    coral_job self = {
        .events.base = {{run, report, .is_on_array = true, array}, &steps, .if_empty = if_empty},
        .events.asked_rules = options,
        .events.parts = parts,
        .asked = coral};
    const seaheat_status status = run_job(&self.events.base, error);
    *found = self.events.found;
    return status;
}
