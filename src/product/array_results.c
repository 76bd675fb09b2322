#include "product/array_results.h"

#include <stdlib.h>
#include <string.h>

#include "product/annual.h"
#include "product/daily.h"
#include "product/events.h"

/* Opens a sink whose contents are described, and shows its variables to the caller. */
static seaheat_status add_part(findings *self, seaheat_part part, sink *place, seaheat_error *error)
{
    product_table *contents = &place->contents;
    TRY(sink_open_memory(place, error));
    seaheat_variable *shown =
        arena_array(&contents->memory, (size_t)contents->variable_count, sizeof *shown);
    if (!shown) {
        return OUT_OF_MEMORY(error);
    }
    for (int i = 0; i < contents->variable_count; i++) {
        const product_variable *own = &contents->variables[i];
        shown[i] = (seaheat_variable){
            .part = part,
            .name = own->name,
            .long_name = own->long_name,
            .units = own->units ? own->units : "",
            .is_whole = is_whole_type(own->type),
            .is_trend = part == SEAHEAT_ANNUAL && !own->has_steps,
            .count = variable_steps(contents, i) * grid_cells(&contents->cells),
            .values = place->arrays[i],
        };
        self->variables[self->shown.variable_count++] = &shown[i];
    }
    return SEAHEAT_OK;
}

seaheat_status findings_create(const detection *job, int parts, findings **made,
                               seaheat_error *error)
{
    findings *self = *made = calloc(1, sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    self->shown =
        (seaheat_detection){.first_day = public_day(job->source->calendar, job->first_day),
                            .days = detection_days(job),
                            .years = (size_t)job->years,
                            .percentile = job->percentile,
                            .variables = self->variables,
                            .ice_margin = applied_ice_margin(job)};
    if (parts & SEAHEAT_ANNUAL) {
        describe_annual(&self->annual.contents, job);
        TRY(add_part(self, SEAHEAT_ANNUAL, &self->annual, error));
    }
    if (parts & SEAHEAT_DAILY) {
        describe_daily(&self->daily.contents, job);
        TRY(add_part(self, SEAHEAT_DAILY, &self->daily, error));
    }
    return SEAHEAT_OK;
}

seaheat_status findings_add_events(findings *self, const detection *job, seaheat_error *error)
{
    describe_events(&self->events.contents, job, self->shown.events);
    return add_part(self, SEAHEAT_EVENTS, &self->events, error);
}

const double *seaheat_detection_values(const seaheat_detection *found, seaheat_part part,
                                       const char *name)
{
    for (size_t i = 0; i < found->variable_count; i++) {
        const seaheat_variable *next = found->variables[i];
        if (next->part == part && strcmp(next->name, name) == 0) {
            return next->values;
        }
    }
    return NULL;
}

void seaheat_detection_free(seaheat_detection *found)
{
    findings *self = (findings *)found;
    if (self) {
        sink_close(&self->events);
        sink_close(&self->annual);
        sink_close(&self->daily);
        free(self);
    }
}
