/* seaheat_array_detect: the job from its options to its report. */
#include <stdlib.h>
#include <string.h>

#include "backend/engine.h"
#include "base/listener.h"
#include "base/machine.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/options.h"
#include "jobs/array_jobs.h"
#include "pass/events/curve_scale.h"
#include "pass/events/device_searcher.h"
#include "pass/events/host_searcher.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"
#include "pass/events/trend.h"
#include "product/belonging.h"
#include "product/curve_units.h"
#include "source/array/limits.h"

/* A band's rows are long enough to be copied quickly, unless that takes more than these bytes. */
#define BAND_CELLS (4 * STRIP_CELLS)
#define BAND_BYTES (32 * MIB)

/* Several bands at once keep a device busy, and their threads share the storing of the results. */
#define DEVICE_BAND_CELLS (256 * STRIP_CELLS)
#define DEVICE_THREADS 16

static const char curves_name[] = "the climatology";

typedef struct {
    const char *plugin_folder;
    seaheat_run_options run;
    listener heard;
    seaheat_detect_options rules;
    seaheat_curves saved;
    seaheat_report report;
    arena memory;
    array_source source;
    device card;
    search work;
    findings *result;
} job;

static seaheat_status check_request(const job *self, seaheat_error *error)
{
    const seaheat_detect_options *rules = &self->rules;
    if (rules->climatology || rules->events || rules->annual || rules->daily || rules->scratch) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the options name a file, but detection on an array reads and writes none");
    }
    if (self->work.parts == 0 ||
        (self->work.parts & ~(SEAHEAT_EVENTS | SEAHEAT_ANNUAL | SEAHEAT_DAILY))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "ask for the events, the annual or the daily part");
    }
    if (!self->source.array.device_backend && strcmp(self->run.backend, "auto") != 0 &&
        strcmp(self->run.backend, "cpu") != 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--backend is %s, but detection on an array in host memory runs on the CPU; "
                    "leave it out",
                    self->run.backend);
    }
    return check_rules(rules, error);
}

static seaheat_status pick_curves(job *self, seaheat_error *error)
{
    const seaheat_curves *saved = &self->saved;
    const double wanted = self->rules.percentile;
    if (saved->slots < 1 || saved->slots > MAX_SLOTS || saved->percentile_count < 1 ||
        saved->percentile_count > SEAHEAT_MAX_PERCENTILES || !saved->mean) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the curves need from 1 to %d slots, a mean, and from 1 to %d percentiles",
                    MAX_SLOTS, SEAHEAT_MAX_PERCENTILES);
    }
    for (size_t i = 0; i < saved->percentile_count; i++) {
        const double percentile = saved->percentiles[i];
        if (saved->thresholds[i] && percentile >= 0 && percentile <= 100 &&
            (isnan(wanted) || fabs(percentile - wanted) < 1e-7)) {
            self->work.job.percentile = percentile;
            self->work.curves[MEAN_CURVE] = saved->mean;
            self->work.curves[THRESHOLD_CURVE] = saved->thresholds[i];
            return SEAHEAT_OK;
        }
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT, "the climatology has no threshold at %s",
                isnan(wanted) ? "any percentile" : short_print("percentile %g", wanted).text);
}

static seaheat_status check_likeness(job *self, seaheat_error *error)
{
    const archive_facts *facts = &self->source.facts;
    calendar_kind calendar = facts->calendar;
    if (self->saved.calendar && !calendar_from_name(self->saved.calendar, &calendar)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: its calendar, \"%s\", is not one of CF's",
                    curves_name, self->saved.calendar);
    }
    TRY(check_saved_calendar(curves_name, calendar, facts, error));
    TRY(check_array_belonging(curves_name, &self->saved, facts, error));
    double telling = NAN;
    if (facts->is_water) {
        TRY(find_telling_mean(self->work.card, self->saved.mean,
                              self->saved.slots * self->source.array.cells, &self->run, &telling,
                              error));
    }
    return match_units(curves_name, self->saved.units, telling, facts, &self->work.job.curve_units,
                       error);
}

static seaheat_status match_slots(job *self, seaheat_error *error)
{
    const calendar_kind calendar = self->source.facts.calendar;
    saved_slots *slots = &self->work.slots;
    list_slots(calendar, false, &slots->table);
    for (int i = 0; i < MAX_SLOTS; i++) {
        slots->days[i] = -1;
    }
    for (size_t i = 0; i < self->saved.slots; i++) {
        const seaheat_month_day when = self->saved.days[i];
        const int index = find_slot(&slots->table, when.month, when.day);
        if (index < 0 || slots->days[index] >= 0) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "the climatology has the day %02d-%02d more often than a year of the "
                        "array's %s calendar",
                        when.month, when.day, calendar_name(calendar));
        }
        slots->days[index] = (int)i;
    }
    return check_saved_slots(slots, curves_name, self->saved.slots, &self->work.job, &self->run,
                             error);
}

static seaheat_status list_days(search *work, arena *memory, seaheat_error *error)
{
    const detection *task = &work->job;
    int32_t *picks = arena_array(memory, searched_days(task), sizeof *picks);
    work->picks = picks;
    work->places = list_places(task, memory);
    work->quantiles = list_quantiles(work->parts & SEAHEAT_ANNUAL ? task->years : 0, memory);
    if (!picks || !work->places || !work->quantiles) {
        return OUT_OF_MEMORY(error);
    }
    for (int day = task->searched.first; day <= task->searched.last; day++) {
        *picks++ = source_row(work->source, day);
    }
    return checking_open(&work->checks, work->source, work->picks, searched_days(task), memory,
                         error);
}

static void cut_for_host(search *work)
{
    work->band_cells = size_min(BAND_CELLS, round_up(work->source->array.cells, STRIP_CELLS));
    while (work->band_cells > STRIP_CELLS && host_searcher_bytes(work) > BAND_BYTES) {
        work->band_cells -= STRIP_CELLS;
    }
}

static void cut_for_device(search *work, seaheat_run_options *run)
{
    const size_t room = device_room(work->card);
    const size_t threads = size_min((size_t)run->threads, DEVICE_THREADS);
    work->band_cells = size_min(
        DEVICE_BAND_CELLS, round_up(divide_up(work->source->array.cells, threads), STRIP_CELLS));
    while (work->band_cells > STRIP_CELLS && threads * device_searcher_bytes(work) > room) {
        work->band_cells -= STRIP_CELLS;
    }
    run->threads = (int)size_min(threads, size_max(room / device_searcher_bytes(work), 1));
}

/* Lowers run->threads to those that it has use and room for. */
static seaheat_status plan_search(search *work, seaheat_run_options *run, arena *memory,
                                  seaheat_error *error)
{
    TRY(list_days(work, memory, error));
    if (work->card) {
        cut_for_device(work, run);
    } else {
        cut_for_host(work);
    }
    work->progress.total = divide_up(work->source->array.cells, work->band_cells);
    work->reaches = arena_array(memory, work->progress.total, sizeof *work->reaches);
    if (!work->reaches) {
        return OUT_OF_MEMORY(error);
    }
    run->threads = (int)size_min((size_t)run->threads, work->progress.total);
    return fit_threads(
        run, 0, work->card ? device_searcher_host_bytes(work) : host_searcher_bytes(work), error);
}

static seaheat_status run_search(search *work, const seaheat_run_options *run, seaheat_error *error)
{
    return run_threads(run, &work->progress, run->threads,
                       work->card ? search_on_device : search_on_host, work, error);
}

static seaheat_status find_in_array(void *context, const detection *trial, day_span *reach,
                                    seaheat_error *error)
{
    job *self = context;
    seaheat_run_options run = self->run;
    search work = self->work;
    work.job = *trial;
    work.parts = 0;
    work.result = &(findings){0};
    work.progress.name = "following events";
    TRY(plan_search(&work, &run, &self->memory, error));
    TRY(run_search(&work, &run, error));
    for (size_t i = 0; i < work.progress.total; i++) {
        *reach = joined_spans(*reach, work.reaches[i]);
    }
    return SEAHEAT_OK;
}

static seaheat_status choose_site(job *self, seaheat_error *error)
{
    const seaheat_array *array = &self->source.array;
    if (!array->device_backend) {
        report_choice(&(engine_choice){.backend = "cpu", .isa = self->work.isa->name},
                      &self->report);
        return SEAHEAT_OK;
    }
    TRY(reach_device(self->plugin_folder, array, &self->saved, &self->run, &self->card, error));
    self->work.card = &self->card;
    report_device(&self->card, &self->report);
    return SEAHEAT_OK;
}

static seaheat_status take_days(job *self, seaheat_error *error)
{
    detection *task = &self->work.job;
    if (self->run.dry_run) {
        task->searched = least_search(task);
    } else {
        TRY(narrow_search(task, find_in_array, self, error));
    }
    const day_filter wanted = with_days(no_day(), task->searched);
    TRY(choose_days(&self->source.base, &wanted, error));
    warn_of_days(&self->source.base);
    return SEAHEAT_OK;
}

static seaheat_status put_band(void *context, size_t number, int thread, seaheat_error *error)
{
    (void)thread;
    const job *self = context;
    event_list *list = &self->work.lists[number];
    double values[256];
    for (size_t done = 0; done < list->count; done += COUNT_OF(values)) {
        TRY(put_events(&self->result->events, self->source.facts.grid, list->first + done,
                       list->events + done, size_min(COUNT_OF(values), list->count - done), values,
                       error));
    }
    free(list->events);
    list->events = NULL;
    return SEAHEAT_OK;
}

static seaheat_status list_events(job *self, seaheat_error *error)
{
    const size_t bands = self->work.progress.total;
    event_list *lists = self->work.lists;
    for (size_t i = 1; i < bands; i++) {
        lists[i].first = lists[i - 1].first + lists[i - 1].count;
    }
    TRY(findings_add_events(self->result, &self->work.job, error));
    return parallel_for(&self->run, "listing events", bands, put_band, self, error);
}

static seaheat_status detect(job *self, seaheat_error *error)
{
    search *work = &self->work;
    TRY(findings_create(&work->job, self->work.parts, &self->result, error));
    work->result = self->result;
    if (self->work.parts & SEAHEAT_EVENTS) {
        work->lists = arena_array(&self->memory, work->progress.total, sizeof *work->lists);
        if (!work->lists) {
            return OUT_OF_MEMORY(error);
        }
    }
    work->progress.name = "detection";
    TRY(run_search(work, &self->run, error));
    TRY(checking_conclude(&work->checks, &self->run, &self->report, error));
    self->result->shown.events = work->event_count;
    if (!work->has_values) {
        tell(&self->run, SEAHEAT_WARNING, "no day has both a value and a threshold");
    }
    return work->lists ? list_events(self, error) : SEAHEAT_OK;
}

static void report_work(job *self)
{
    const detection *task = &self->work.job;
    seaheat_report *report = &self->report;
    report->threads = self->run.threads;
    report->first_day = public_day(task->source->calendar, task->first_day);
    report->last_day = public_day(task->source->calendar, task->last_day);
    report->percentile = task->percentile;
    report->events = self->work.event_count;
}

static seaheat_status run_job(job *self, seaheat_error *error)
{
    self->work.source = &self->source;
    self->work.job = (detection){.rules = &self->rules, .source = &self->source.facts};
    TRY(check_request(self, error));
    TRY(isa_find(self->run.isa, &self->work.isa, error));
    TRY(pick_curves(self, error));
    TRY(choose_site(self, error));
    TRY(settle_limits(&self->source, self->work.card, &self->run, error));
    TRY(check_likeness(self, error));
    TRY(ask_for_period(&self->work.job, error));
    TRY(settle_period(&self->work.job, &self->run, error));
    TRY(match_slots(self, error));
    TRY(take_days(self, error));
    TRY(plan_search(&self->work, &self->run, &self->memory, error));
    if (!self->run.dry_run) {
        TRY(detect(self, error));
    }
    report_work(self);
    self->report.warnings = self->heard.warnings;
    return heed_warnings(&self->run, error);
}

static seaheat_status import_options(job *self, const seaheat_array *array,
                                     const seaheat_curves *saved,
                                     const seaheat_detect_options *options,
                                     const seaheat_run_options *run, seaheat_error *error)
{
    seaheat_detect_options_init(&self->rules, sizeof self->rules);
    TRY(run_options_import(&self->run, run, error));
    listen_to(&self->heard, &self->run);
    TRY(options_import(&self->rules, sizeof self->rules, options, error));
    seaheat_curves_init(&self->saved, sizeof self->saved);
    TRY(options_import(&self->saved, sizeof self->saved, saved, error));
    return source_open(&self->source, array, &self->run, &self->memory, error);
}

seaheat_status array_detect_in(const char *plugin_folder, const seaheat_array *array,
                               const seaheat_curves *climatology,
                               const seaheat_detect_options *options, int parts,
                               const seaheat_run_options *run, seaheat_detection **found,
                               seaheat_report *report, seaheat_error *error)
{
    const double start = seconds_now();
    *found = NULL;
    TRY(options_check(report, sizeof *report, error));
    job *self = calloc(1, sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    self->plugin_folder = plugin_folder;
    self->work.parts = parts;
    seaheat_status status = import_options(self, array, climatology, options, run, error);
    if (status == SEAHEAT_OK) {
        status = run_job(self, error);
    }
    seaheat_detection *shown = self->result ? &self->result->shown : NULL;
    if (status == SEAHEAT_OK) {
        *found = shown;
        source_report(&self->source, start, &self->report, report);
    } else {
        seaheat_detection_free(shown);
    }
    for (size_t i = 0; self->work.lists && i < self->work.progress.total; i++) {
        free(self->work.lists[i].events);
    }
    arena_free(&self->source.base.memory);
    arena_free(&self->memory);
    free(self);
    return status;
}

seaheat_status seaheat_array_detect(const seaheat_array *array, const seaheat_curves *climatology,
                                    const seaheat_detect_options *options, int parts,
                                    const seaheat_run_options *run, seaheat_detection **found,
                                    seaheat_report *report, seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    char folder[PATH_MAX];
    default_plugin_folder(folder);
    return array_detect_in(folder, array, climatology, options, parts, run, found, report, error);
}
