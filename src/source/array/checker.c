#include "source/array/checker.h"

#include <float.h>

#include "backend/odd_samples.h"
#include "base/numbers.h"
#include "source/screen.h"

enum {
    PROBED_DAYS = 16
};

static const size_t no_cell = SIZE_MAX;

/* The three lists lie in one block. */
static size_t list_bytes(size_t days)
{
    return (2 * days + PROBED_DAYS) * sizeof(int32_t);
}

seaheat_status checking_open(array_source *source, seaheat_error *error)
{
    const size_t days = source->array.days;
    checking *self = arena_array(&source->base.memory, 1, sizeof *self);
    int32_t *rows = arena_array(&source->base.memory, list_bytes(days), 1);
    if (!self || !rows) {
        return OUT_OF_MEMORY(error);
    }
    *self = (checking){.source = source,
                       .all = {rows, days},
                       .taken = {rows + days, 0},
                       .probed = {rows + 2 * days, 0},
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .first = {.cell = no_cell}};
    for (size_t day = 0; day < days; day++) {
        rows[day] = source->rows[day].row;
        if (day_index(&source->base, source->rows[day].day) >= 0) {
            self->taken.rows[self->taken.count++] = rows[day];
        }
    }
    for (size_t i = 0; i < PROBED_DAYS && can_have_zero_land(&source->facts); i++) {
        self->probed.rows[self->probed.count++] = rows[i * (days - 1) / (PROBED_DAYS - 1)];
    }
    source->checks = self;
    return SEAHEAT_OK;
}

static seaheat_status refuse(const checking *self, seaheat_error *error)
{
    const array_source *source = self->source;
    const source_facts *facts = &source->facts;
    const dated_row *when = source->rows;
    while (when->row != self->first.row) {
        when++;
    }
    const short_text place = short_print(
        "on %s in cell %zu", day_text(facts->calendar, when->day).text, self->first.cell);
    const impossible_value found = {self->first.value, "a value", facts->units, facts->is_water,
                                    place.text};
    error_set(error, "%s: ", facts->input->paths[0]);
    return refuse_impossible(&found, error);
}

seaheat_status checking_conclude(const checking *self, const seaheat_run_options *run,
                                 seaheat_error *error)
{
    const dropped_values *dropped = &self->dropped;
    if (self->first.cell != no_cell) {
        return refuse(self, error);
    }

    warn_of_markers(run, "the array", dropped);
    if (dropped->zero_land_cells > 0) {
        tell(run, SEAHEAT_NOTE, "%zu %s 0 on every day, and taken for land",
             (size_t)dropped->zero_land_cells,
             dropped->zero_land_cells == 1 ? "cell is" : "cells are");
    }
    return SEAHEAT_OK;
}

/* ---- One thread's bands -------------------------------------------------------------------- */

static seaheat_status lower_alarm(const checker *self, seaheat_error *error)
{
    static const int32_t lowered = 0;
    return workspace_send(self->place, self->in_workspace.alarm, &lowered, sizeof lowered, error);
}

static seaheat_status take_alarm(checker *self, bool *was_raised, seaheat_error *error)
{
    TRY(workspace_fetch(self->place, &self->alarm, self->in_workspace.alarm, sizeof self->alarm,
                        error));
    *was_raised = self->alarm != 0;
    return *was_raised ? lower_alarm(self, error) : SEAHEAT_OK;
}

size_t checker_bytes(const array_source *source, size_t band_cells)
{
    const size_t days = source->array.days;
    return band_cells * (sizeof(cell_audit) + sizeof(bool)) + days * sizeof(double) +
           sizeof(int32_t) + list_bytes(days);
}

/* In one block, since a device is slow to give each. */
static seaheat_status equip_workspace(checker *self, size_t band_cells, seaheat_error *error)
{
    const checking *job = self->job;
    const size_t days = job->all.count;
    void *block;
    TRY(workspace_allocate(self->place, MEMORY_DEVICE, checker_bytes(job->source, band_cells),
                           &block, error));
    self->in_workspace.audits = block;
    self->in_workspace.column = self->in_workspace.audits + band_cells;
    self->in_workspace.alarm = (int32_t *)((double *)self->in_workspace.column + days);
    int32_t *lists = self->in_workspace.alarm + 1;
    self->in_workspace.all = lists;
    self->in_workspace.taken = lists + (job->taken.rows - job->all.rows);
    self->in_workspace.probed = lists + (job->probed.rows - job->all.rows);
    self->in_workspace.is_land = (bool *)lists + list_bytes(days);
    TRY(workspace_send(self->place, lists, job->all.rows, list_bytes(days), error));
    return lower_alarm(self, error);
}

seaheat_status checker_open(checker *self, checking *job, workspace *place, size_t band_cells,
                            seaheat_error *error)
{
    *self = (checker){.job = job,
                      .place = place,
                      .is_land = arena_pages(&place->memory, band_cells * sizeof(bool)),
                      .audits = arena_pages(&place->memory, band_cells * sizeof(cell_audit)),
                      .column = arena_pages(&place->memory, job->all.count * sizeof(double))};
    if (!self->is_land || !self->audits || !self->column) {
        return OUT_OF_MEMORY(error);
    }
    return equip_workspace(self, band_cells, error);
}

static gathering band_rows(const checker *self, const int32_t *picks, size_t rows)
{
    gathering samples = array_gathering(self->job->source, self->first_cell, self->cells);
    samples.picks = picks;
    samples.rows = rows;
    samples.alarm = self->in_workspace.alarm;
    return samples;
}

static seaheat_status audit_band(checker *self, const int32_t *picks, size_t rows,
                                 bool *has_all_zero, seaheat_error *error)
{
    const array_source *source = self->job->source;
    const double zero = convert_temperature(0, SCALE_CELSIUS, source->facts.scale);
    /* Packing with an offset stores it as nearly as it can, and so does a float. */
    const double step = source->stored.type == SAMPLE_INT16 ? fabs(source->stored.scale) : 0;
    const double slack = step / 2 + zero * FLT_EPSILON;
    const auditing job = {band_rows(self, picks, rows), zero, slack, self->in_workspace.audits};
    TRY(workspace_audit(self->place, &job, error));
    return take_alarm(self, has_all_zero, error);
}

static seaheat_status fetch_audits(const checker *self, seaheat_error *error)
{
    return workspace_fetch(self->place, self->audits, self->in_workspace.audits,
                           self->cells * sizeof *self->audits, error);
}

/* Only cells that the probe has found stay, so that neighbours in a band make no difference. */
static seaheat_status confirm_land(checker *self, seaheat_error *error)
{
    checking *job = self->job;
    TRY(fetch_audits(self, error));
    for (size_t cell = 0; cell < self->cells; cell++) {
        self->is_land[cell] = is_all_zero(&self->audits[cell]);
    }
    TRY(audit_band(self, self->in_workspace.all, job->all.count, &self->has_land, error));
    TRY(fetch_audits(self, error));
    size_t count = 0;
    for (size_t cell = 0; cell < self->cells; cell++) {
        self->is_land[cell] = self->is_land[cell] && is_all_zero(&self->audits[cell]);
        count += self->is_land[cell];
    }
    pthread_mutex_lock(&job->lock);
    job->dropped.zero_land_cells += count;
    pthread_mutex_unlock(&job->lock);
    return workspace_send(self->place, self->in_workspace.is_land, self->is_land,
                          self->cells * sizeof *self->is_land, error);
}

seaheat_status checker_begin(checker *self, size_t first_cell, size_t cells, seaheat_error *error)
{
    self->first_cell = first_cell;
    self->cells = cells;
    self->has_land = false;
    bool may_have_land = false;
    if (self->job->probed.count > 0) {
        TRY(audit_band(self, self->in_workspace.probed, self->job->probed.count, &may_have_land,
                       error));
    }
    return may_have_land ? confirm_land(self, error) : SEAHEAT_OK;
}

seaheat_status checker_gather(const checker *self, const int32_t *picks, size_t rows, void *to,
                              size_t to_stride, seaheat_error *error)
{
    gathering samples = band_rows(self, picks, rows);
    samples.to = to;
    samples.to_stride = to_stride;
    samples.is_land = self->has_land ? self->in_workspace.is_land : NULL;
    return workspace_gather(self->place, &samples, error);
}

typedef struct {
    dropped_values dropped;
    stray_value first;
} band_oddities;

static bool take_as_marker(const checker *self, marker_list *markers, double value)
{
    for (size_t i = 0; i < markers->count; i++) {
        if (markers->values[i] == value) {
            return true;
        }
    }
    const sample_encoding *encoding = &self->job->source->stored;
    const bool is_marker = encoding->type == SAMPLE_INT16
                               ? is_packed_marker(value, encoding->scale, encoding->offset)
                               : is_usual_marker(value);
    if (is_marker) {
        note_marker(markers, value);
    }
    return is_marker;
}

static seaheat_status read_through(const checker *self, size_t cell, band_oddities *found,
                                   seaheat_error *error)
{
    const row_list *taken = &self->job->taken;
    gathering column = array_gathering(self->job->source, self->first_cell + cell, 1);
    column.picks = self->in_workspace.taken;
    column.rows = taken->count;
    column.to = self->in_workspace.column;
    column.to_stride = 1;
    TRY(workspace_gather(self->place, &column, error));
    TRY(workspace_fetch(self->place, self->column, column.to, taken->count * column.width, error));
    for (size_t i = 0; i < taken->count; i++) {
        const char *sample = (const char *)self->column + i * column.width;
        const double value = sample_value(&column.limits.declared, sample, 0);
        if (is_odd_value(&column.limits, sample, value) &&
            !take_as_marker(self, &found->dropped.markers, value)) {
            found->first = (stray_value){value, self->first_cell + cell, taken->rows[i]};
            break;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status judge_cell(const checker *self, size_t cell, band_oddities *found,
                                 seaheat_error *error)
{
    const cell_audit *own = &self->audits[cell];
    if (own->odd_count == 0 || (self->has_land && self->is_land[cell])) {
        return SEAHEAT_OK;
    }
    found->dropped.marker_values += (uint64_t)own->odd_count;
    const bool has_only_markers =
        !own->has_third_odd_value &&
        take_as_marker(self, &found->dropped.markers, own->odd_values[0]) &&
        take_as_marker(self, &found->dropped.markers, own->odd_values[1]);
    return has_only_markers ? SEAHEAT_OK : read_through(self, cell, found, error);
}

static void add_oddities(checking *job, const band_oddities *found)
{
    dropped_values *dropped = &job->dropped;
    pthread_mutex_lock(&job->lock);
    dropped->marker_values += found->dropped.marker_values;
    add_markers(&dropped->markers, &found->dropped.markers);
    if (found->first.cell < job->first.cell) {
        job->first = found->first;
    }
    pthread_mutex_unlock(&job->lock);
}

seaheat_status checker_end(checker *self, seaheat_error *error)
{
    bool has_odd;
    TRY(take_alarm(self, &has_odd, error));
    if (!has_odd) {
        return SEAHEAT_OK;
    }
    bool unused;
    TRY(audit_band(self, self->in_workspace.taken, self->job->taken.count, &unused, error));
    TRY(fetch_audits(self, error));
    band_oddities found = {.first = {.cell = no_cell}};
    for (size_t cell = 0; cell < self->cells && found.first.cell == no_cell; cell++) {
        TRY(judge_cell(self, cell, &found, error));
    }
    add_oddities(self->job, &found);
    return SEAHEAT_OK;
}
