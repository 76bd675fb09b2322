/* An array's source_calls. */
#include <stdlib.h>

#include "cf/decoding.h"
#include "source/array/checker.h"
#include "source/array/limits.h"

static seaheat_status survey(day_source *source, const day_filter *wanted, seaheat_error *error)
{
    /* All of its days are known from the start. */
    (void)source;
    (void)wanted;
    (void)error;
    return SEAHEAT_OK;
}

/* The first row from that day on, or NULL. */
static const dated_row *row_from(const array_source *self, int day)
{
    size_t first = 0;
    for (size_t end = self->array.days; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (self->rows[middle].day < day) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first < self->array.days ? &self->rows[first] : NULL;
}

static bool has_day_in(const day_source *source, int first_day, int last_day)
{
    const dated_row *found = row_from((const array_source *)source, first_day);
    return found && found->day <= last_day;
}

static day_state state_of(const day_source *source, int day)
{
    return has_day_in(source, day, day) ? DAY_USABLE : DAY_ABSENT;
}

static seaheat_status prepare(day_source *source, const day_filter *wanted, seaheat_error *error)
{
    array_source *self = (array_source *)source;
    if (!source->run->dry_run) {
        TRY(settle_limits(self, error));
    }
    self->facts.encoding = self->input.fill_gaps > 0 ? decoding_to_doubles.encoding : self->stored;
    TRY(choose_days(source, wanted, error));
    warn_of_days(source);
    return checking_open(self, error);
}

int32_t array_row(const array_source *self, int day)
{
    const int32_t index = day_index(&self->base, day);
    return index < 0 ? -1 : self->checks->taken.rows[index];
}

/* Each of its rectangles is a band of the checker, which no other reader has. */
typedef struct {
    workspace host;
    checker check;
    void *stored; /* a day as it is stored, where it is read as doubles */
} band_reader;

static size_t reader_bytes(const day_source *source, const size_t shape[2])
{
    return checker_bytes((const array_source *)source, shape[COLUMNS]) +
           shape[COLUMNS] * sizeof(double);
}

/* Only a device can fail in this. */
static void end_band(band_reader *self)
{
    if (self->check.cells > 0) {
        checker_end(&self->check, NULL);
    }
}

static void close_reader(void *reader)
{
    band_reader *self = reader;
    end_band(self);
    workspace_close(&self->host, SEAHEAT_OK, NULL);
    free(self);
}

static void *open_reader(day_source *source, const size_t shape[2])
{
    const array_source *array = (const array_source *)source;
    band_reader *self = malloc(sizeof *self);
    if (!self) {
        return NULL;
    }
    self->host = (workspace){.isa = array->isa};
    self->stored = arena_array(&self->host.memory, shape[COLUMNS], sizeof(double));
    if (checker_open(&self->check, array->checks, &self->host, shape[COLUMNS], NULL) !=
            SEAHEAT_OK ||
        !self->stored) {
        close_reader(self);
        return NULL;
    }
    return self;
}

static seaheat_status read_day(void *reader, int day, const rectangle *area, void *samples,
                               seaheat_error *error)
{
    band_reader *self = reader;
    checker *check = &self->check;
    if (check->cells == 0 || check->first_cell != area->first[COLUMNS]) {
        end_band(self);
        TRY(checker_begin(check, area->first[COLUMNS], area->count[COLUMNS], error));
    }
    const array_source *array = check->job->source;
    const int32_t row = array_row(array, day);
    const bool widens = array->input.fill_gaps > 0;
    TRY(checker_gather(check, &row, 1, widens ? self->stored : samples, 0, error));
    for (size_t cell = 0; widens && cell < check->cells; cell++) {
        ((double *)samples)[cell] = sample_value(&array->stored, self->stored, cell);
    }
    return SEAHEAT_OK;
}

static seaheat_status conclude(day_source *source, seaheat_error *error)
{
    const checking *checks = ((array_source *)source)->checks;
    source->facts->dropped = checks->dropped;
    return checking_conclude(checks, source->run, error);
}

static void close_array(day_source *source)
{
    array_source *self = (array_source *)source;
    free(self->rows);
    free(self);
}

const source_calls array_calls = {
    .survey = survey,
    .has_day_in = has_day_in,
    .state_of = state_of,
    .prepare = prepare,
    .reader_bytes = reader_bytes,
    .open_reader = open_reader,
    .read = read_day,
    .close_reader = close_reader,
    .conclude = conclude,
    .close = close_array,
};
