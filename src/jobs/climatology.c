/* The climatology of files. */
#include "jobs/climatology.h"

#include "jobs/curve_steps.h"
#include "pass/baselines/rules.h"
#include "pass/curves/settings.h"

typedef struct {
    curve_job curves;
    job_outline outline;
} climatology_job;

static seaheat_status import(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    TRY(check_table_options(&base->output, error));
    TRY(settings_import(&self->settings, self->asked_settings, base->output.layout, error));
    return refuse_yearly_curves(&self->settings, "a climatology", error);
}

static seaheat_status open_output(job_state *base, seaheat_error *error)
{
    curve_job *self = (curve_job *)base;
    const seaheat_output_options *output = &base->output;
    TRY(engine_open(&base->run, &self->pass.recipe.backend, error));
    if (base->run.dry_run && !output->path) {
        return SEAHEAT_OK;
    }
    base->stagings = (job_stagings){.count = 1, .output = output->path};
    const output_kind kind = output->layout == SEAHEAT_LAYOUT_CF ? OUTPUT_FILE : OUTPUT_FOLDER;
    return staging_open(output->path, kind, &base->run, &base->stagings.items[0], error);
}

static void report_outline(job_state *base)
{
    climatology_job *self = (climatology_job *)base;
    const curve_pass *pass = &self->curves.pass;
    report_curves(base);
    self->outline = (job_outline){pass->work, pass->plan.shape, pass->recipe.order,
                                  base->source->facts->storage.is_blocked, base->output};
}

static void close_output(job_state *base)
{
    close_curves(base);
    staging_close(base->stagings.items[0]);
    base->stagings = (job_stagings){0};
}

seaheat_status outline_climatology(const seaheat_input_options *input,
                                   const seaheat_climatology_options *options,
                                   const seaheat_output_options *output,
                                   const seaheat_run_options *run, seaheat_report *report,
                                   job_outline *outline, seaheat_error *error)
{
    static const job_steps steps = {import,         open_output,          survey_for_curves,
                                    attempt_curves, open_curves_in_files, finish_curves,
                                    report_outline, close_output};
    climatology_job self = {
        .curves.base = {{run, report, input, .output = output},
                        &steps,
                        .if_empty =
                            "every value of the result is missing: the cells are all land, masked, "
                            "under ice or short of --min-samples"},
        .curves.asked_settings = options,
    };
    const seaheat_status status = run_job(&self.curves.base, error);
    *outline = self.outline;
    return status;
}

seaheat_status seaheat_climatology(const seaheat_input_options *input,
                                   const seaheat_climatology_options *options,
                                   const seaheat_output_options *output,
                                   const seaheat_run_options *run, seaheat_report *report,
                                   seaheat_error *error)
{
    job_outline unused;
    return outline_climatology(input, options, output, run, report, &unused, error);
}
