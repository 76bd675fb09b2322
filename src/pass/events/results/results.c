#include "pass/events/results/results.h"

#include <malloc.h>

#include "base/ranks.h"
#include "pass/events/results/spill_index.h"
#include "product/annual.h"
#include "product/daily.h"

void return_freed_memory(const detection *job)
{
    if (job->output) {
        malloc_trim(0);
    }
}

seaheat_status results_open_files(detection_results *self, const detection *job, uint32_t author,
                                  seaheat_error *error)
{
    staging *const *stagings = self->places.stagings;
    staging *scratch = self->places.scratch;
    self->annual = &self->annual_files;
    self->daily = &self->daily_files;
    if (stagings[TO_EVENTS]) {
        TRY(spill_open(&self->spilled, scratch, author, error));
    }
    if (stagings[TO_ANNUAL]) {
        TRY(open_annual_files(&self->annual_files, job, stagings[TO_ANNUAL], stagings[TO_TRENDS],
                              scratch, error));
    }
    return stagings[TO_DAILY] ? open_daily_files(&self->daily_files, job, stagings[TO_DAILY], error)
                              : SEAHEAT_OK;
}

static seaheat_status write_spilled(const destinations *places, const detection *job,
                                    entry_list tiles, const seaheat_run_options *run,
                                    seaheat_error *error)
{
    spill_index index = {0};
    seaheat_status status =
        spill_index_open(&index, places->scratch, job->source->grid, tiles, error);
    if (status == SEAHEAT_OK) {
        const event_source source = spilled_events(&index);
        status = write_events(job, places->stagings[TO_EVENTS], &source, run, error);
    }
    spill_index_close(&index);
    return status;
}

seaheat_status results_finish_files(detection_results *self, const detection *job, entry_list tiles,
                                    const seaheat_run_options *run, seaheat_error *error)
{
    TRY(scratch_flush(&self->spilled.file, error));
    spill_close(&self->spilled);
    TRY(sink_finish(&self->daily_files, run, error));
    TRY(sink_finish(&self->annual_files, run, error));
    return_freed_memory(job);
    TRY(ranks_wait(run, error));
    return self->places.stagings[TO_EVENTS] && is_leader(run)
               ? write_spilled(&self->places, job, tiles, run, error)
               : SEAHEAT_OK;
}

seaheat_status results_open_memory(detection_results *self, const detection *job, int parts,
                                   const pass_plan *plan, seaheat_error *error)
{
    TRY(array_results_create(job, parts, &self->found, error));
    self->annual = &self->found->annual;
    self->daily = &self->found->daily;
    return parts & SEAHEAT_EVENTS ? lists_create(&self->lists, tile_count(&plan->tiles), error)
                                  : SEAHEAT_OK;
}

seaheat_status results_finish_memory(detection_results *self, const detection *job, uint64_t events,
                                     const seaheat_run_options *run, seaheat_error *error)
{
    self->found->shown.events = events;
    if (self->lists.count == 0) {
        return SEAHEAT_OK;
    }
    TRY(array_results_add_events(self->found, job, error));
    return lists_write(&self->lists, job->source->grid, &self->found->events, run, error);
}

void results_close(detection_results *self)
{
    lists_free(&self->lists);
    seaheat_detection_free(self->found ? &self->found->shown : NULL);
    sink_close(&self->daily_files);
    sink_close(&self->annual_files);
    spill_close(&self->spilled);
    destinations_close(&self->places);
    *self = (detection_results){0};
}
