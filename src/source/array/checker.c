#include "source/array/checker.h"

#include "backend/odd_samples.h"
#include "base/numbers.h"
#include "source/archive/walk.h"

enum {
    POLLED_CELLS = 1 << 15 /* at a time */
};

int32_t array_row(const day_source *source, int day)
{
    const timeline *record = &((const archive *)source)->record;
    return day_index(source, day) < 0 ? -1 : (int32_t)day_from(record, day)->steps->index;
}

/* For those cells. The rows and where they go are left open. */
static gathering array_cells(const archive *source, size_t first_cell, size_t cells)
{
    const seaheat_array *array = source->catalog.array;
    const source_file *file = source->catalog.main_file;
    const sample_encoding encoding = array_encoding(array);
    const uint64_t any_nan = ~(uint64_t)0;
    gathering samples = {
        .from = array->values,
        .row_stride = array->day_stride,
        .cell_stride = array->cell_stride,
        .width = sample_bytes(encoding.type),
        .filler = encoding.type == SAMPLE_INT16 ? (uint16_t)(int16_t)encoding.marker : any_nan,
        .cells = cells,
        .limits = limits_of(&encoding, possible_in(source, file)),
    };
    samples.from = place_of(&samples, samples.width, 0, first_cell);
    return samples;
}

/* ---- The scale ----------------------------------------------------------------------------- */

typedef struct {
    const archive *source;
    scale_poll *poll;
} scale_search;

static seaheat_status search_scale(workspace *place, void *context, const stage *progress,
                                   seaheat_error *error)
{
    static const int32_t first_row = 0;
    const scale_search *self = context;
    const seaheat_array *array = self->source->catalog.array;
    const void *picks;
    void *on_device;
    double *fetched;
    TRY(workspace_share(place, &first_row, sizeof first_row, &picks, error));
    TRY(workspace_allocate(place, MEMORY_DEVICE, POLLED_CELLS * sizeof(double), &on_device, error));
    TRY(ALLOCATE(&place->memory, fetched, POLLED_CELLS, error));
    const size_t pieces = divide_up(array->cells, POLLED_CELLS);
    for (size_t i = 0;
         i < array->days * pieces && !has_enough_votes(self->poll) && !progress->stopping; i++) {
        const size_t first = i % pieces * POLLED_CELLS;
        gathering piece =
            array_cells(self->source, first, size_min(POLLED_CELLS, array->cells - first));
        piece.from = place_of(&piece, piece.width, (int32_t)(i / pieces), 0);
        piece.picks = picks;
        piece.rows = 1;
        piece.to = on_device;
        TRY(workspace_gather(place, &piece, error));
        TRY(workspace_fetch(place, fetched, on_device, piece.cells * piece.width, error));
        for (size_t cell = 0; cell < piece.cells && !has_enough_votes(self->poll); cell++) {
            cast_vote(self->poll, sample_value(&piece.limits.declared, fetched, cell));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status poll_on_device(const archive *self, scale_poll *poll, seaheat_error *error)
{
    return work_on_device(self->base.card, self->base.run, "finding the units", search_scale,
                          &(scale_search){self, poll}, error);
}

/* ---- One thread's bands -------------------------------------------------------------------- */

static archive *archive_of(const checker *self)
{
    return (archive *)self->source;
}

static seaheat_status lower_alarm(const checker *self, seaheat_error *error)
{
    static const int32_t lowered = 0;
    return workspace_send(self->place, self->on_device.alarm, &lowered, sizeof lowered, error);
}

static seaheat_status take_alarm(checker *self, bool *was_raised, seaheat_error *error)
{
    TRY(workspace_fetch(self->place, &self->alarm, self->on_device.alarm, sizeof self->alarm,
                        error));
    *was_raised = self->alarm != 0;
    return *was_raised ? lower_alarm(self, error) : SEAHEAT_OK;
}

size_t checker_bytes(const day_source *source, size_t band_cells)
{
    const size_t days = ((const archive *)source)->record.day_count;
    return band_cells * (sizeof(cell_audit) + sizeof(bool)) + days * sizeof(double) +
           (1 + MOST_BLANK_STEPS + days) * sizeof(int32_t);
}

static seaheat_status send_rows(const checker *self, seaheat_error *error)
{
    const timeline *record = &archive_of(self)->record;
    const size_t days = record->day_count;
    int32_t *rows;
    TRY(ALLOCATE(&self->place->memory, rows, MOST_BLANK_STEPS + days, error));
    for (size_t i = 0; i < MOST_BLANK_STEPS; i++) {
        rows[i] = (int32_t)(i * leap_through(days) % days);
    }
    int32_t *chosen = rows + MOST_BLANK_STEPS;
    int32_t *others = chosen + self->source->facts->days;
    for (const record_day *day = record->days; day < record->days + days; day++) {
        *(day_index(self->source, day->day) < 0 ? others++ : chosen++) = (int32_t)day->steps->index;
    }
    return workspace_send(self->place, self->on_device.probed, rows,
                          (MOST_BLANK_STEPS + days) * sizeof *rows, error);
}

seaheat_status checker_open(checker *self, day_source *source, workspace *place, size_t band_cells,
                            seaheat_error *error)
{
    const size_t days = ((const archive *)source)->record.day_count;
    *self = (checker){.source = source,
                      .place = place,
                      .is_land = arena_pages(&place->memory, band_cells * sizeof(bool)),
                      .audits = arena_pages(&place->memory, band_cells * sizeof(cell_audit)),
                      .column = arena_pages(&place->memory, days * sizeof(double))};
    TRY(ALLOCATED(self->is_land && self->audits && self->column, error));
    void *block;
    TRY(workspace_allocate(place, MEMORY_DEVICE, checker_bytes(source, band_cells), &block, error));
    self->on_device.audits = block;
    self->on_device.column = self->on_device.audits + band_cells;
    self->on_device.alarm = (int32_t *)((double *)self->on_device.column + days);
    self->on_device.probed = self->on_device.alarm + 1;
    self->on_device.rows = self->on_device.probed + MOST_BLANK_STEPS;
    self->on_device.is_land = (bool *)(self->on_device.rows + days);
    TRY(send_rows(self, error));
    return lower_alarm(self, error);
}

static gathering band_rows(const checker *self, const int32_t *picks, size_t rows)
{
    gathering samples = array_cells(archive_of(self), self->first_cell, self->cells);
    samples.picks = picks;
    samples.rows = rows;
    samples.alarm = self->on_device.alarm;
    return samples;
}

static seaheat_status audit_band(checker *self, const int32_t *picks, size_t rows,
                                 bool *has_all_zero, seaheat_error *error)
{
    const land_value zero = zero_in(archive_of(self), archive_of(self)->catalog.main_file);
    const auditing audit = {band_rows(self, picks, rows), zero.value, zero.slack,
                            self->on_device.audits};
    TRY(self->place->card->calls->audit(self->place->work, &audit, error));
    return take_alarm(self, has_all_zero, error);
}

static seaheat_status fetch_audits(const checker *self, seaheat_error *error)
{
    return workspace_fetch(self->place, self->audits, self->on_device.audits,
                           self->cells * sizeof *self->audits, error);
}

/* Only cells that the probe has found stay, so that neighbours in a band make no difference. */
static seaheat_status confirm_land(checker *self, seaheat_error *error)
{
    archive *source = archive_of(self);
    TRY(fetch_audits(self, error));
    for (size_t cell = 0; cell < self->cells; cell++) {
        self->is_land[cell] = is_all_zero(&self->audits[cell]);
    }
    TRY(audit_band(self, self->on_device.rows, source->record.day_count, &self->has_land, error));
    TRY(fetch_audits(self, error));
    size_t count = 0;
    for (size_t cell = 0; cell < self->cells; cell++) {
        self->is_land[cell] = self->is_land[cell] && is_all_zero(&self->audits[cell]);
        count += self->is_land[cell];
    }
    pthread_mutex_lock(&source->lock);
    source->facts.dropped.zero_land_cells += count;
    pthread_mutex_unlock(&source->lock);
    return workspace_send(self->place, self->on_device.is_land, self->is_land,
                          self->cells * sizeof *self->is_land, error);
}

seaheat_status checker_begin(checker *self, size_t first_cell, size_t cells, seaheat_error *error)
{
    self->first_cell = first_cell;
    self->cells = cells;
    self->has_land = false;
    bool may_have_land = false;
    if (can_have_zero_land(self->source->facts)) {
        TRY(audit_band(self, self->on_device.probed, MOST_BLANK_STEPS, &may_have_land, error));
    }
    return may_have_land ? confirm_land(self, error) : SEAHEAT_OK;
}

seaheat_status checker_gather(const checker *self, const int32_t *picks, size_t rows, void *to,
                              size_t to_stride, seaheat_error *error)
{
    gathering samples = band_rows(self, picks, rows);
    samples.to = to;
    samples.to_stride = to_stride;
    samples.is_land = self->has_land ? self->on_device.is_land : NULL;
    return workspace_gather(self->place, &samples, error);
}

/* Fetches a cell's chosen days, and screens them as a file's. */
static seaheat_status screen_cell(const checker *self, size_t cell, dropped_values *lost,
                                  seaheat_error *error)
{
    const archive *source = archive_of(self);
    const size_t days = source->facts.days;
    gathering column = array_cells(source, cell, 1);
    column.picks = self->on_device.rows;
    column.rows = days;
    column.to = self->on_device.column;
    column.to_stride = 1;
    TRY(workspace_gather(self->place, &column, error));
    TRY(workspace_fetch(self->place, self->column, column.to, days * column.width, error));
    const screen sieve = screen_for(source, source->catalog.main_file);
    const size_t odd = screen_samples(&sieve, self->column, days, lost);
    return odd == days
               ? SEAHEAT_OK
               : refuse_value(source, day_from(&source->record, self->source->days[odd])->steps,
                              &(layer_part){.stored = {{0, cell}, {1, 1}}}, 0,
                              sample_value(sieve.encoding, self->column, odd), error);
}

static seaheat_status judge_cell(const checker *self, size_t cell, dropped_values *lost,
                                 seaheat_error *error)
{
    const value_coding *coding = &archive_of(self)->catalog.main_file->values.coding;
    const cell_audit *own = &self->audits[cell];
    if (own->odd_count == 0 || (self->has_land && self->is_land[cell])) {
        return SEAHEAT_OK;
    }
    if (own->has_third_odd_value || !take_as_marker(coding, own->odd_values[0], &lost->markers) ||
        !take_as_marker(coding, own->odd_values[1], &lost->markers)) {
        return screen_cell(self, self->first_cell + cell, lost, error);
    }
    lost->marker_values += (uint64_t)own->odd_count;
    return SEAHEAT_OK;
}

seaheat_status checker_end(checker *self, seaheat_error *error)
{
    archive *source = archive_of(self);
    bool has_odd;
    TRY(take_alarm(self, &has_odd, error));
    if (!has_odd) {
        return SEAHEAT_OK;
    }
    bool unused;
    TRY(audit_band(self, self->on_device.rows, source->facts.days, &unused, error));
    TRY(fetch_audits(self, error));
    dropped_values lost = {0};
    for (size_t cell = 0; cell < self->cells; cell++) {
        TRY(judge_cell(self, cell, &lost, error));
    }
    note_losses(source, source->record.days, &lost);
    return SEAHEAT_OK;
}
