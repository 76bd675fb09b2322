#include "pass/events/results.h"

#include <malloc.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/space/outputs.h"
#include "product/annual.h"
#include "product/daily.h"
#include "product/event_writer.h"

void return_freed_memory(const detection *search)
{
    if (search->output) {
        malloc_trim(0);
    }
}

static seaheat_status open_events(detection_results *self, const detection *search, journal *log,
                                  seaheat_error *error)
{
    describe_events(&self->event_columns, search, 0);
    TRY(ALLOCATED(!self->event_columns.is_out_of_memory, error));
    return spool_open(&self->events, log, error);
}

seaheat_status results_open_files(detection_results *self, const detection *search,
                                  const curve_contents *saved, journal *log, seaheat_error *error)
{
    staging *const *stagings = self->places.stagings;
    self->annual = &self->annual_files;
    self->daily = &self->daily_files;
    self->latest = &self->latest_files;
    if (stagings[TO_LATEST]) {
        describe_latest_map(&self->latest_files.contents, search);
        TRY(sink_open_netcdf(&self->latest_files, stagings[TO_LATEST], true, error));
    }
    if (stagings[TO_EVENTS]) {
        TRY(open_events(self, search, log, error));
    }
    if (stagings[TO_ANNUAL]) {
        TRY(open_annual_files(&self->annual_files, search, stagings[TO_ANNUAL], stagings[TO_TRENDS],
                              self->places.scratch, error));
    }
    if (stagings[TO_CURVES]) {
        TRY(open_curve_files(&self->curves, saved, stagings[TO_CURVES], error));
    }
    return stagings[TO_DAILY]
               ? open_daily_files(&self->daily_files, search, stagings[TO_DAILY], error)
               : SEAHEAT_OK;
}

seaheat_status results_finish_files(detection_results *self, const detection *search,
                                    const journal *log, seaheat_error *error)
{
    if (search->rules->daily && is_leader(log->run)) {
        TRY(write_cell_areas(self->daily, search, error));
    }
    sink *sinks[] = {&self->curves, &self->daily_files, &self->latest_files, &self->annual_files};
    for (size_t i = 0; i < COUNT_OF(sinks); i++) {
        TRY(sink_finish(sinks[i], log->run, error));
        return_freed_memory(search);
    }
    staging *table = self->places.stagings[TO_EVENTS];
    if (!table) {
        return SEAHEAT_OK;
    }
    TRY(spool_gather(&self->events, log->earlier, log->run, error));
    return write_events(search, &self->events, table, log->run, error);
}

seaheat_status results_open_memory(detection_results *self, const detection *search, int parts,
                                   seaheat_error *error)
{
    TRY(array_results_create(search, parts, &self->found, error));
    self->annual = &self->found->annual;
    self->daily = &self->found->daily;
    self->latest = &self->found->latest;
    TRY(parts & SEAHEAT_DAILY ? write_cell_areas(self->daily, search, error) : SEAHEAT_OK);
    return parts & SEAHEAT_EVENTS ? open_events(self, search, NULL, error) : SEAHEAT_OK;
}

seaheat_status results_finish_memory(detection_results *self, const detection *search,
                                     uint64_t events, const seaheat_run_options *run,
                                     seaheat_error *error)
{
    self->found->shown.events = events;
    if (self->event_columns.variable_count == 0) {
        return SEAHEAT_OK;
    }
    TRY(spool_gather(&self->events, (entry_list){0}, run, error));
    TRY(array_results_add_events(self->found, search, error));
    return hand_over_events(search, &self->events, &self->found->events, run, error);
}

seaheat_status results_open_space(detection_results *self, const detection *search, int parts,
                                  const seaheat_run_options *run, seaheat_error *error)
{
    TRY(parts & SEAHEAT_COVERAGE ? coverage_open(&self->cover, search, error) : SEAHEAT_OK);
    return parts & TRACKING_PARTS ? run_store_open(&self->runs, detection_days(search),
                                                   self->places.scratch, run, error)
                                  : SEAHEAT_OK;
}

seaheat_status results_finish_space(detection_results *self, const detection *search, int parts,
                                    const seaheat_run_options *run, seaheat_report *report,
                                    seaheat_error *error)
{
    const space_outputs outputs = {search, parts, run, &self->places, self->found};
    if (parts & SEAHEAT_COVERAGE) {
        TRY(gather_coverage(&self->cover, run, error));
        TRY(write_coverage(&outputs, &self->cover, error));
    }
    if (!(parts & TRACKING_PARTS)) {
        return SEAHEAT_OK;
    }
    return_freed_memory(search);
    TRY(gather_runs(&self->runs, run, error));
    return write_tracking(&outputs, stored_runs(&self->runs), report, error);
}

void results_close(detection_results *self)
{
    seaheat_detection_free(self->found ? &self->found->shown : NULL);
    sink_close(&self->curves);
    sink_close(&self->daily_files);
    sink_close(&self->latest_files);
    sink_close(&self->annual_files);
    coverage_close(&self->cover);
    run_store_close(&self->runs);
    arena_free(&self->event_columns.memory);
    spool_close(&self->events);
    destinations_close(&self->places);
    *self = (detection_results){0};
}
