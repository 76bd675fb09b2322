/* The climatology of files or of an array. */
#include "jobs/climatology.h"

#include "base/machine.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/ranks.h"
#include "jobs/array_jobs.h"
#include "pass/curves/pass.h"
#include "pass/curves/settings.h"
#include "pass/job_text.h"
#include "pass/reporting.h"
#include "product/array_curves.h"
#include "source/archive/archive.h"
#include "source/array/array.h"

typedef struct {
    job_state base;
    const seaheat_climatology_options *asked_settings;
    const seaheat_curves *asked_arrays;
    seaheat_climatology_options settings;
    seaheat_curves arrays;
    bool is_blocked; /* the input's storage */

    curve_contents contents;
    sink curves;
    arena memory;
    curve_pass pass;
    pass_totals totals;
} climatology_job;

static seaheat_status import(job_state *base, seaheat_error *error)
{
    climatology_job *self = (climatology_job *)base;
    TRY(check_table_options(&base->output, error));
    TRY(settings_import(&self->settings, self->asked_settings, base->output.layout, error));
    if (!base->asked.is_on_array) {
        return SEAHEAT_OK;
    }
    TRY(options_import(&self->arrays, sizeof self->arrays, self->asked_arrays, error));
    self->arrays.percentile_count = self->settings.percentile_count;
    return array_reach_device(base->source, base->plugin_folder, &self->arrays, error);
}

static seaheat_status open_output(job_state *base, seaheat_error *error)
{
    climatology_job *self = (climatology_job *)base;
    const seaheat_output_options *output = &base->output;
    if (!base->source || !base->source->card) {
        TRY(engine_open_in(base->plugin_folder, &base->run, &self->pass.backend, error));
    }
    if (base->asked.is_on_array || (base->run.dry_run && !output->path)) {
        return SEAHEAT_OK;
    }
    base->stages = (job_stages){.count = 1, .output = output->path};
    const output_kind kind = output->layout == SEAHEAT_LAYOUT_CF ? OUTPUT_FILE : OUTPUT_FOLDER;
    return staging_open(output->path, kind, &base->run, &base->stages.items[0], error);
}

static seaheat_status survey(job_state *base, seaheat_error *error)
{
    climatology_job *self = (climatology_job *)base;
    slot_choice *slots = &self->pass.slots;
    if (!base->asked.is_on_array) {
        const bool latitude_first = base->output.layout == SEAHEAT_LAYOUT_MCC2026;
        TRY(archive_open(base->asked.input, &base->run, latitude_first, &base->source, error));
    }
    day_source *source = base->source;
    TRY(choose_slots(&self->settings, source->facts->calendar, slots, error));
    base->wanted = filter_for_slots(slots, &self->settings);
    TRY(source->calls->survey(source, &base->wanted, error));
    TRY(settle_baseline(&self->settings, source, &base->run, error));
    base->wanted = filter_for_slots(slots, &self->settings);
    return SEAHEAT_OK;
}

static seaheat_status check_output(climatology_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    const slot_choice *slots = &self->pass.slots;
    self->contents = (curve_contents){&base->output, &self->settings, base->source->facts,
                                      slots->written, slots->written_count};
    base->report.bytes_written = curve_bytes(&self->contents);
    return check_curve_output(&self->contents, base->source, error);
}

static seaheat_status open_sink(void *context, seaheat_error *error)
{
    climatology_job *self = context;
    if (self->base.asked.is_on_array) {
        TRY(check_curve_room(&self->arrays, &self->contents, error));
        return open_curve_arrays(&self->curves, &self->contents, &self->arrays, error);
    }
    const double start = seconds_now();
    TRY(open_curve_files(&self->curves, &self->contents, self->base.stages.items[0], error));
    self->base.report.write_seconds += seconds_now() - start;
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

static seaheat_status compute(climatology_job *self, seaheat_error *error)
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
    if (!base->run.dry_run) {
        TRY(leader_first(&base->run, open_sink, self, error));
    }
    TRY(choose_backend(pass, &base->report, error));
    TRY(plan_curves(pass, &self->memory, error));
    return base->run.dry_run ? SEAHEAT_OK : run_curves(pass, &self->totals, error);
}

static seaheat_status attempt(job_state *base, seaheat_error *error)
{
    climatology_job *self = (climatology_job *)base;
    TRY(check_output(self, error));
    if (base->log && !base->run.dry_run) {
        const job_identity identity = {base->source, &base->output, .settings = &self->settings};
        TRY(journal_open(base->log, &base->stages, identify_job(&identity), &base->run, error));
    }
    return compute(self, error);
}

static seaheat_status finish_sink(void *context, seaheat_error *error)
{
    climatology_job *self = context;
    return sink_finish(&self->curves, &self->base.run, error);
}

static seaheat_status finish(job_state *base, seaheat_error *error)
{
    base->has_values = ((climatology_job *)base)->totals.has_values;
    return leader_last(&base->run, finish_sink, base, error);
}

static void report_work(job_state *base)
{
    climatology_job *self = (climatology_job *)base;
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
    describe_array_curves(&self->arrays, &self->contents);
    self->is_blocked = base->source->facts->storage.is_blocked;
}

static void close_pass(climatology_job *self)
{
    sink_close(&self->curves);
    engine_close(self->pass.backend);
    self->pass.backend = NULL;
    arena_free(&self->memory);
}

static void close_output(job_state *base)
{
    close_pass((climatology_job *)base);
    staging_close(base->stages.items[0]);
    base->stages = (job_stages){0};
}

static const job_steps steps = {import, open_output, survey,      attempt,
                                finish, report_work, close_output};

seaheat_status outline_climatology(const seaheat_input_options *input,
                                   const seaheat_climatology_options *options,
                                   const seaheat_output_options *output,
                                   const seaheat_run_options *run, seaheat_report *report,
                                   job_outline *outline, seaheat_error *error)
{
    climatology_job self = {
        .base.asked = {run, report, input, .output = output},
        .base.if_empty = "every value of the result is missing: the cells are all land, masked, "
                         "under ice or short of --min-samples",
        .asked_settings = options,
    };
    TRY(run_job(&self.base, &steps, error));
    *outline = (job_outline){self.pass.work, self.pass.job, self.is_blocked, self.base.output};
    return SEAHEAT_OK;
}

seaheat_status seaheat_climatology(const seaheat_input_options *input,
                                   const seaheat_climatology_options *options,
                                   const seaheat_output_options *output,
                                   const seaheat_run_options *run, seaheat_report *report,
                                   seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    job_outline unused;
    return outline_climatology(input, options, output, run, report, &unused, error);
}

seaheat_status array_climatology_in(const char *plugin_folder, const seaheat_array *array,
                                    const seaheat_climatology_options *options,
                                    seaheat_curves *climatology, const seaheat_run_options *run,
                                    seaheat_report *report, seaheat_error *error)
{
    climatology_job self = {
        .base.asked = {run, report, .is_on_array = true, array, plugin_folder},
        .base.if_empty = "every value of the result is missing: the cells are all land or short "
                         "of --min-samples",
        .asked_settings = options,
        .asked_arrays = climatology,
    };
    TRY(run_job(&self.base, &steps, error));
    if (climatology) {
        options_export(climatology, climatology->size, &self.arrays, sizeof self.arrays);
    }
    return SEAHEAT_OK;
}

seaheat_status seaheat_array_climatology(const seaheat_array *array,
                                         const seaheat_climatology_options *options,
                                         seaheat_curves *climatology,
                                         const seaheat_run_options *run, seaheat_report *report,
                                         seaheat_error *error)
{
    return array_climatology_in(NULL, array, options, climatology, run, report, error);
}

static seaheat_status run_part(climatology_job *self, seaheat_error *error)
{
    job_state *base = &self->base;
    TRY(engine_open(&base->run, &self->pass.backend, error));
    TRY(choose_slots(&self->settings, base->source->facts->calendar, &self->pass.slots, error));
    base->wanted = filter_for_slots(&self->pass.slots, &self->settings);
    TRY(check_output(self, error));
    TRY(compute(self, error));
    if (!base->run.dry_run) {
        TRY(finish_sink(self, error));
        TRY(ranks_wait(&base->run, error));
    }
    report_work(base);
    return SEAHEAT_OK;
}

seaheat_status stage_climatology(const job_state *owner,
                                 const seaheat_climatology_options *settings,
                                 const seaheat_run_options *run, staging *place,
                                 seaheat_report *report, seaheat_error *error)
{
    climatology_job self = {.base = {.run = *run,
                                     .isa = owner->isa,
                                     .log = owner->log,
                                     .start = seconds_now(),
                                     .source = owner->source,
                                     .stages = {.items = {place}}},
                            .settings = *settings};
    seaheat_output_options_init(&self.base.output, sizeof self.base.output);
    const seaheat_status status = run_part(&self, error);
    close_pass(&self);
    *report = self.base.report;
    report->planned_memory_bytes = self.pass.plan.process_bytes; /* even if it does not fit */
    return status;
}
