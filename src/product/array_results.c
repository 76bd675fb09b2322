#include "product/array_results.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static seaheat_status add_variable(findings *self, const detection *job, seaheat_part part,
                                   statistic is, bool is_trend, size_t count, double **values,
                                   seaheat_error *error)
{
    arena *memory = &self->memory;
    seaheat_variable *added = arena_array(memory, 1, sizeof *added);
    *values = arena_pages(memory, size_max(count, 1) * sizeof(double));
    if (!added || !*values) {
        return FAIL(error, SEAHEAT_ERROR_MEMORY, "cannot allocate %s for the result's \"%s\"",
                    size_text(count * sizeof(double)).text, is.name);
    }
    *added = (seaheat_variable){
        .part = part,
        .name = arena_print(memory, "%s", is.name),
        .long_name = arena_print(memory, "%s", is.long_name),
        .units = arena_print(memory, "%s", units_of(job, is.kind, is_trend).message),
        .is_whole = is_whole(is.kind) && !is_trend,
        .is_trend = is_trend,
        .count = count,
        .values = *values,
    };
    self->variables[self->shown.variable_count++] = added;
    return added->name && added->long_name && added->units ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status add_annual(findings *self, const detection *job, int which,
                                 seaheat_error *error)
{
    const size_t cells = grid_cells(job->source->grid);
    const statistic yearly = *annual_statistic(which);
    TRY(add_variable(self, job, SEAHEAT_ANNUAL, yearly, false, (size_t)job->years * cells,
                     &self->annual[which][0], error));
    for (int layer = 0; layer < TREND_LAYERS && has_trend(which); layer++) {
        const short_text name = trend_name(which, layer);
        const short_text long_name = trend_long_name(which, layer);
        TRY(add_variable(self, job, SEAHEAT_ANNUAL,
                         (statistic){name.text, long_name.text, yearly.kind}, true, cells,
                         &self->annual[which][1 + layer], error));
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
    for (int which = 0; which < ANNUAL_VARIABLES && (parts & SEAHEAT_ANNUAL); which++) {
        TRY(add_annual(self, job, which, error));
    }
    for (int which = 0; which < DAILY_VARIABLES && (parts & SEAHEAT_DAILY); which++) {
        TRY(add_variable(self, job, SEAHEAT_DAILY, daily_statistic(job, which), false,
                         detection_days(job) * grid_cells(job->source->grid), &self->daily[which],
                         error));
    }
    return SEAHEAT_OK;
}

seaheat_status findings_add_events(findings *self, const detection *job, seaheat_error *error)
{
    const statistic cell = {"cell", CELL_LONG_NAME, NUMBER};
    const size_t count = self->shown.events;
    TRY(add_variable(self, job, SEAHEAT_EVENTS, cell, false, count, &self->event_cells, error));
    for (size_t column = 0; column < EVENT_COLUMNS; column++) {
        TRY(add_variable(self, job, SEAHEAT_EVENTS, *event_column(column), false, count,
                         &self->event_columns[column], error));
    }
    return SEAHEAT_OK;
}

void findings_put_event(const findings *self, size_t index, const event *row)
{
    self->event_cells[index] = (double)row->cell;
    for (size_t column = 0; column < EVENT_COLUMNS; column++) {
        self->event_columns[column][index] = column_value(row, column);
    }
}

static seaheat_status put_layer(const void *context, annual_variable which, int layer,
                                const cell_span *cells, double *values, seaheat_error *error)
{
    (void)error;
    const findings *self = context;
    const size_t years = self->shown.years;
    double *to = (size_t)layer < years
                     ? self->annual[which][0] + (size_t)layer * rectangle_cells(&cells->tile)
                     : self->annual[which][1 + (size_t)layer - years];
    memcpy(to + cells->first, values, cells->count * sizeof *values);
    return SEAHEAT_OK;
}

annual_sink findings_annual_sink(const findings *self)
{
    return (annual_sink){put_layer, self};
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
        arena_free(&self->memory);
        free(self);
    }
}
