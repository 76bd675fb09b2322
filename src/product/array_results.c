#include "product/array_results.h"

#include <stdlib.h>
#include <string.h>

#include "product/annual.h"
#include "product/daily.h"
#include "product/events.h"
#include "product/seasons.h"
#include "product/space.h"

static seaheat_status show_part(array_results *self, seaheat_part part, sink *place,
                                const char *const *texts, seaheat_error *error)
{
    product_table *contents = &place->contents;
    seaheat_variable *shown;
    TRY(ALLOCATE(&contents->memory, shown, (size_t)contents->variable_count, error));
    for (int i = 0; i < contents->variable_count; i++) {
        const product_variable *own = &contents->variables[i];
        shown[i] = (seaheat_variable){
            .part = part,
            .name = own->name,
            .long_name = own->long_name,
            .units = own->units ? own->units : "",
            .is_whole = is_whole_type(own->type),
            .is_trend = contents->steps > 0 && !own->has_steps,
            .count = variable_steps(contents, i) * grid_cells(&contents->cells),
            .values = place->arrays[i],
            .texts = own->type == NC_STRING ? texts : NULL,
        };
        self->variables[self->shown.variable_count++] = &shown[i];
    }
    return SEAHEAT_OK;
}

/* Opens a sink whose contents are described. */
static seaheat_status add_part(array_results *self, seaheat_part part, sink *place,
                               seaheat_error *error)
{
    TRY(sink_open_memory(place, error));
    return show_part(self, part, place, NULL, error);
}

seaheat_status array_results_adopt(array_results *self, seaheat_part part, sink *place,
                                   const char *const *texts, seaheat_error *error)
{
    sink *own = &self->adopted[self->adopted_count++];
    *own = *place;
    *place = (sink){0};
    return show_part(self, part, own, texts, error);
}

seaheat_status array_results_create(const detection *search, int parts, array_results **made,
                                    seaheat_error *error)
{
    array_results *self = *made = calloc(1, sizeof *self);
    TRY(ALLOCATED(self, error));
    self->shown =
        (seaheat_detection){.first_day = public_day(search->source->calendar, search->first_day),
                            .days = detection_days(search),
                            .years = (size_t)search->years,
                            .percentile = search->percentile,
                            .variables = self->variables,
                            .ice_margin = applied_ice_margin(search),
                            .first_year = search->first_year,
                            .latest_day = search->source->last_day - search->first_day};
    if (parts & SEAHEAT_ANNUAL) {
        describe_annual(&self->annual.contents, search);
        self->shown.year_bounds = list_year_bounds(search, &self->annual.contents.memory);
        TRY(ALLOCATED(self->shown.year_bounds, error));
        TRY(add_part(self, SEAHEAT_ANNUAL, &self->annual, error));
    }
    if (parts & SEAHEAT_DAILY) {
        describe_daily(&self->daily.contents, search);
        TRY(add_part(self, SEAHEAT_DAILY, &self->daily, error));
    }
    if (parts & SEAHEAT_LATEST) {
        describe_latest_map(&self->latest.contents, search);
        TRY(add_part(self, SEAHEAT_LATEST, &self->latest, error));
    }
    return SEAHEAT_OK;
}

seaheat_status array_results_add_events(array_results *self, const detection *search,
                                        seaheat_error *error)
{
    describe_events(&self->events.contents, search, self->shown.events);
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
    array_results *self = (array_results *)found;
    if (self) {
        sink_close(&self->events);
        sink_close(&self->annual);
        sink_close(&self->daily);
        sink_close(&self->latest);
        for (size_t i = 0; i < self->adopted_count; i++) {
            sink_close(&self->adopted[i]);
        }
        free(self);
    }
}
