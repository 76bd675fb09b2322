/* seaheat_array_climatology: the job from its options to its report. */
#include <stdlib.h>
#include <string.h>

#include "base/listener.h"
#include "base/machine.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/options.h"
#include "jobs/array_jobs.h"
#include "pass/curves/reducer.h"
#include "pass/curves/settings.h"
#include "source/array/limits.h"

enum {
    BATCH_POOLS = 110,          /* enough that the columns which batches share cost little */
    CPU_BAND_CELLS = 512,       /* few enough that smoothing stays in the cache */
    DEVICE_BAND_CELLS = 1 << 18 /* enough to fill a large card several times over */
};

typedef struct {
    const char *plugin_folder;
    seaheat_run_options run;
    listener heard;
    seaheat_climatology_options settings;
    seaheat_curves result;
    seaheat_report report;
    arena memory;
    array_source source;
    device card;
    course work;
} job;

void seaheat_curves_init(seaheat_curves *climatology, size_t size)
{
    const seaheat_curves defaults = {.level = NAN};
    options_export(climatology, size, &defaults, sizeof defaults);
}

static seaheat_status list_picks(job *self, const day_filter *wanted, seaheat_error *error)
{
    course *work = &self->work;
    const int years = work->job.years;
    const size_t count = (size_t)work->slots.column_count * (size_t)years;
    int32_t *picks = arena_array(&self->memory, count, sizeof *picks);
    if (!picks) {
        return OUT_OF_MEMORY(error);
    }
    work->picks = picks;
    for (int column = 0; column < work->slots.column_count; column++) {
        for (int year = 0; year < years; year++) {
            const int day = column_day(&work->slots, column, wanted->first_year + year);
            const bool is_wanted = day >= wanted->first && day <= wanted->last;
            *picks++ = is_wanted ? source_row(&self->source, day) : -1;
        }
    }
    return checking_open(&work->checks, &self->source, work->picks, count, &self->memory, error);
}

static seaheat_status reach_values(job *self, seaheat_error *error)
{
    if (self->source.array.device_backend) {
        TRY(reach_device(self->plugin_folder, &self->source.array, &self->result, &self->run,
                         &self->card, error));
        self->work.card = &self->card;
    }
    if (!self->run.dry_run) {
        TRY(settle_limits(&self->source, self->work.card, &self->run, error));
    }
    const archive_facts *facts = &self->source.facts;
    self->result.units = facts->units && *facts->units ? facts->units : scale_name(facts->scale);
    self->result.name = facts->names.name;
    self->result.standard_name = facts->names.standard_name;
    self->result.long_name = facts->names.long_name;
    self->result.level = facts->level;
    self->result.quantity = facts->is_water ? SEAHEAT_QUANTITY_WATER : SEAHEAT_QUANTITY_OTHER;
    return SEAHEAT_OK;
}

static seaheat_status set_course(job *self, seaheat_error *error)
{
    course *work = &self->work;

    work->source = &self->source;
    work->result = &self->result;
    TRY(isa_find(self->run.isa, &work->isa, error));
    TRY(make_agenda(&self->settings, self->source.facts.calendar, &work->slots, error));
    TRY(settle_baseline(&self->settings, &self->source.base, &self->run, error));
    settle_needs(&work->slots, &self->settings, &self->source.base, &self->run);
    make_batches(&work->slots, BATCH_POOLS, &work->batches);
    return SEAHEAT_OK;
}

static seaheat_status take_days(job *self, seaheat_error *error)
{
    course *work = &self->work;
    work->job = reduction_for(&self->settings, self->source.facts.encoding);
    const day_filter wanted = agenda_filter(&work->slots, &self->settings);
    TRY(choose_days(&self->source.base, &wanted, error));
    warn_of_days(&self->source.base);
    return list_picks(self, &wanted, error);
}

static seaheat_status check_room(const job *self, seaheat_error *error)
{
    const seaheat_curves *result = &self->result;
    bool has_arrays = result->mean;
    for (size_t i = 0; i < self->settings.percentile_count; i++) {
        has_arrays = has_arrays && result->thresholds[i];
    }
    if (!has_arrays) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the curves need an array for the mean, and one for each percentile");
    }
    if (result->slots < (size_t)self->work.slots.written_count) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the curves have room for %zu slots, but this job writes %d", result->slots,
                    self->work.slots.written_count);
    }
    return SEAHEAT_OK;
}

static void describe_result(job *self)
{
    const agenda *slots = &self->work.slots;
    seaheat_curves *result = &self->result;
    result->slots = (size_t)slots->written_count;
    for (int i = 0; i < slots->written_count; i++) {
        result->days[i] = (seaheat_month_day){slots->written[i].month, slots->written[i].day};
    }
    result->percentile_count = self->settings.percentile_count;
    memcpy(result->percentiles, self->settings.percentiles, sizeof result->percentiles);
    result->calendar = calendar_name(slots->calendar);
    self->report.slots = result->slots;
    self->report.first_year = self->settings.first_year;
    self->report.last_year = self->settings.last_year;
}

/* Bands of about equal size, each of up to `most_cells` and within `room` bytes if it can be. */
static void cut_bands(course *work, size_t most_cells, size_t room)
{
    const size_t cells = work->source->array.cells;
    do {
        const size_t bands = divide_up(cells, most_cells);
        work->band_cells = round_up(divide_up(cells, bands), CELL_ALIGNMENT);
        most_cells = work->band_cells / 2;
    } while (reducer_bytes(work) > room && work->band_cells > CELL_ALIGNMENT);
    work->progress.name = "climatology";
    work->progress.total = divide_up(cells, work->band_cells);
}

static seaheat_status plan_on_host(job *self, seaheat_error *error)
{
    course *work = &self->work;
    seaheat_run_options *run = &self->run;
    const size_t cells = self->source.array.cells;
    engine_choice choice;
    TRY(engine_open_in(self->plugin_folder, run, &work->backend, error));
    TRY(engine_choose(work->backend, &work->job, cells, work->slots.pool_count, &choice, error));
    report_choice(&choice, &self->report);
    const size_t threads = (size_t)run->threads;
    const uint64_t in_use = memory_in_use(run);
    const size_t liked =
        choice.device_count > 0 ? choice.band_cells : size_min(choice.band_cells, CPU_BAND_CELLS);
    cut_bands(work, size_min(liked, divide_up(cells, threads)),
              run->memory_bytes > in_use ? (run->memory_bytes - in_use) / threads : 0);
    run->threads = (int)size_min(threads, work->progress.total);
    return fit_threads(run, 0, reducer_bytes(work), error);
}

static seaheat_status plan_on_device(job *self, seaheat_error *error)
{
    course *work = &self->work;
    TRY(plan_sweeps(&work->job, &self->memory, &work->sweeps, error));
    cut_bands(work, DEVICE_BAND_CELLS, device_room(work->card));
    self->run.threads = 1;
    report_device(work->card, &self->report);
    return SEAHEAT_OK;
}

static void warn_if_empty(const job *self)
{
    const size_t count = self->result.slots * self->source.array.cells;
    size_t missing = 0;
    while (missing < count && isnan(self->result.mean[missing])) {
        missing++;
    }
    if (missing == count) {
        tell(&self->run, SEAHEAT_WARNING,
             "every value of the result is missing: the cells are all land or short of "
             "--min-samples");
    }
}

static seaheat_status run_job(job *self, seaheat_error *error)
{
    course *work = &self->work;
    TRY(set_course(self, error));
    if (!self->run.dry_run) {
        TRY(check_room(self, error));
    }
    describe_result(self);
    TRY(reach_values(self, error));
    TRY(take_days(self, error));
    TRY(self->source.array.device_backend ? plan_on_device(self, error)
                                          : plan_on_host(self, error));
    self->report.threads = self->run.threads;
    if (self->run.dry_run) {
        return SEAHEAT_OK;
    }
    TRY(run_threads(&self->run, &work->progress, self->run.threads, reduce_bands, work, error));
    TRY(checking_conclude(&work->checks, &self->run, &self->report, error));
    if (!work->card) {
        warn_if_empty(self);
    }
    self->report.warnings = self->heard.warnings;
    return heed_warnings(&self->run, error);
}

static seaheat_status import_options(job *self, const seaheat_array *array,
                                     const seaheat_climatology_options *options,
                                     const seaheat_curves *result, const seaheat_run_options *run,
                                     seaheat_error *error)
{
    TRY(run_options_import(&self->run, run, error));
    listen_to(&self->heard, &self->run);
    TRY(settings_import(&self->settings, options, SEAHEAT_LAYOUT_CF, error));
    TRY(options_import(&self->result, sizeof self->result, result, error));
    return source_open(&self->source, array, &self->run, &self->memory, error);
}

seaheat_status array_climatology_in(const char *plugin_folder, const seaheat_array *array,
                                    const seaheat_climatology_options *options,
                                    seaheat_curves *climatology, const seaheat_run_options *run,
                                    seaheat_report *report, seaheat_error *error)
{
    const double start = seconds_now();
    TRY(options_check(report, sizeof *report, error));
    job *self = calloc(1, sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    self->plugin_folder = plugin_folder;
    seaheat_status status = import_options(self, array, options, climatology, run, error);
    if (status == SEAHEAT_OK) {
        status = run_job(self, error);
    }
    engine_close(self->work.backend);
    if (status == SEAHEAT_OK && climatology) {
        options_export(climatology, climatology->size, &self->result, sizeof self->result);
    }
    if (status == SEAHEAT_OK) {
        source_report(&self->source, start, &self->report, report);
    }
    arena_free(&self->source.base.memory);
    arena_free(&self->memory);
    free(self);
    return status;
}

seaheat_status seaheat_array_climatology(const seaheat_array *array,
                                         const seaheat_climatology_options *options,
                                         seaheat_curves *climatology,
                                         const seaheat_run_options *run, seaheat_report *report,
                                         seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    char folder[PATH_MAX];
    default_plugin_folder(folder);
    return array_climatology_in(folder, array, options, climatology, run, report, error);
}
