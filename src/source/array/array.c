#include "source/array/array.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/options.h"
#include "base/water.h"
#include "source/coverage.h"

/* Stands where messages name a file. */
static const char *const array_name[] = {"the array"};

static const struct {
    sample_type type;
    double low;
    double high;
} value_types[] = {
    [SEAHEAT_FLOAT64] = {SAMPLE_FLOAT64, -DBL_MAX, DBL_MAX},
    [SEAHEAT_FLOAT32] = {SAMPLE_FLOAT32, -FLT_MAX, FLT_MAX},
    [SEAHEAT_INT16] = {SAMPLE_INT16, INT16_MIN, INT16_MAX},
};

void seaheat_array_init(seaheat_array *array, size_t size)
{
    const seaheat_array defaults = {.missing_value = NAN,
                                    .valid_min = -INFINITY,
                                    .valid_max = INFINITY,
                                    .scale = 1,
                                    .level = NAN};
    options_export(array, size, &defaults, sizeof defaults);
}

static seaheat_status check_array(const seaheat_array *array, seaheat_error *error)
{
    if ((unsigned)array->type >= COUNT_OF(value_types)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "the array's type is unknown");
    }
    if (array->days < 1 || array->days > SEAHEAT_MAX_STEPS || array->cells < 1 ||
        array->cells > SEAHEAT_MAX_CELLS) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "the array has %zu days and %zu cells, but must have from 1 to %d days and "
                    "from 1 to %lld cells",
                    array->days, array->cells, SEAHEAT_MAX_STEPS, SEAHEAT_MAX_CELLS);
    }
    if (!array->values || (uintptr_t)array->values % sample_bytes(value_types[array->type].type)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the array's values are NULL, or not aligned for their type");
    }
    if (!isfinite(array->scale) || array->scale == 0 || !isfinite(array->offset)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the array has the scale %g and the offset %g, which cannot be meant",
                    array->scale, array->offset);
    }
    if (array->fill_gaps < 0 || array->fill_gaps > SEAHEAT_MAX_RULE_DAYS) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--fill-gaps must be from 0 to %d",
                    SEAHEAT_MAX_RULE_DAYS);
    }
    if (array->fill_gaps > 0 && array->device_backend) {
        return FAIL(
            error, SEAHEAT_ERROR_USAGE,
            "--fill-gaps is not done on a device; fill the array first, or move it to the host");
    }
    return SEAHEAT_OK;
}

static seaheat_status find_encoding(const seaheat_array *array, sample_encoding *encoding,
                                    seaheat_error *error)
{
    const sample_type type = value_types[array->type].type;
    double low = fmax(array->valid_min, value_types[array->type].low);
    double high = fmin(array->valid_max, value_types[array->type].high);
    double marker = array->missing_value;
    if (type == SAMPLE_INT16) {
        low = ceil(low);
        high = floor(high);
        marker = isnan(marker) ? INT16_MIN : marker;
        if (marker != floor(marker) || marker < INT16_MIN || marker > INT16_MAX) {
            return FAIL(error, SEAHEAT_ERROR_USAGE,
                        "the array's missing value is %g, which is no int16; give it as stored",
                        marker);
        }
    } else if (type == SAMPLE_FLOAT32) {
        low = (float)low;
        high = (float)high;
        marker = (float)marker;
    }
    if (low > high) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "the array's valid range, %g to %g, is empty",
                    array->valid_min, array->valid_max);
    }
    *encoding = (sample_encoding){type, low, high, marker, array->scale, array->offset};
    return SEAHEAT_OK;
}

static int by_day(const void *left, const void *right)
{
    const dated_row *a = left;
    const dated_row *b = right;
    return a->day != b->day ? (a->day > b->day) - (a->day < b->day) : a->row - b->row;
}

static seaheat_status date_row(const array_source *self, size_t row, seaheat_date given,
                               seaheat_error *error)
{
    const calendar_kind calendar = self->facts.calendar;
    const date when = {given.year, given.month, given.day};
    if (!date_exists(calendar, when)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "the array's day %zu is dated %04d-%02d-%02d, which the %s calendar lacks", row,
                    when.year, when.month, when.day, calendar_name(calendar));
    }
    self->rows[row] = (dated_row){day_from_date(calendar, when), (int32_t)row};
    return SEAHEAT_OK;
}

static seaheat_status date_as_listed(const array_source *self, seaheat_error *error)
{
    for (size_t row = 0; row < self->array.days; row++) {
        TRY(date_row(self, row, self->array.dates[row], error));
    }
    qsort(self->rows, self->array.days, sizeof *self->rows, by_day);
    return SEAHEAT_OK;
}

static seaheat_status date_in_turn(const array_source *self, seaheat_error *error)
{
    const size_t last = self->array.days - 1;
    TRY(date_row(self, 0, self->array.first_day, error));
    for (size_t row = 1; row <= last; row++) {
        self->rows[row] = (dated_row){self->rows[0].day + (int)row, (int32_t)row};
    }
    return date_row(self, last, public_day(self->facts.calendar, self->rows[last].day), error);
}

static seaheat_status check_daily(const array_source *self, seaheat_error *error)
{
    int shortest = INT_MAX;
    for (const dated_row *next = self->rows + 1; next < self->rows + self->array.days; next++) {
        const int gap = next->day - next[-1].day;
        if (gap == 0) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "the array has the day %s twice, as %d and %d; remove one, or average the "
                        "steps of each day",
                        day_text(self->facts.calendar, next->day).text, next[-1].row, next->row);
        }
        shortest = gap < shortest ? gap : shortest;
    }
    if (self->array.days > 2 && shortest > 1) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "the array is not daily: its steps are %d days or more apart", shortest);
    }
    return SEAHEAT_OK;
}

static int day_of_row(const void *rows, size_t index)
{
    return ((const dated_row *)rows)[index].day;
}

static seaheat_status check_no_strays(const array_source *self, seaheat_error *error)
{
    const calendar_kind calendar = self->facts.calendar;
    stray_day stray;
    if (!find_stray_day(day_of_row, self->rows, self->array.days, &stray)) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "the array's day %d is dated %s, %d years from the rest, which run from %s to %s; "
                "correct its date, or remove it",
                self->rows[stray.index].row, day_text(calendar, self->rows[stray.index].day).text,
                stray.years, day_text(calendar, stray.rest.first).text,
                day_text(calendar, stray.rest.last).text);
}

static seaheat_status describe_array(array_source *self, const seaheat_array *array,
                                     seaheat_error *error)
{
    seaheat_array *own = &self->array;
    seaheat_array_init(own, sizeof *own);
    TRY(options_import(own, sizeof *own, array, error));
    TRY(check_array(own, error));
    if (own->day_stride == 0 && own->cell_stride == 0) {
        own->day_stride = (ptrdiff_t)own->cells;
        own->cell_stride = 1;
    }
    self->input = (seaheat_input_options){.paths = array_name,
                                          .path_count = 1,
                                          .level = -1,
                                          .fill_gaps = own->fill_gaps,
                                          .quantity = own->quantity};
    self->cells = (grid){.shape = {1, own->cells}};
    self->facts = (source_facts){.input = &self->input,
                                 .variable = "",
                                 .units = own->units,
                                 .grid = &self->cells,
                                 .reader = ""};
    self->facts.storage = (storage_shape){
        .axes = {{.count = 1, .stored_length = 1, .block = 1},
                 {.count = own->cells, .stored_length = own->cells, .block = 1}},
        .block_days = 1,
        .is_in_memory = true,
        .own_part = whole_grid(&self->cells),
        .is_read_in_bands = true,
    };
    const quantity_names names = {own->name, own->standard_name, own->long_name, own->units};
    self->facts.names = names;
    self->facts.level = own->level;
    self->facts.is_water = is_water_temperature(own->quantity, named_quantity(names), true);
    self->facts.scale = scale_of(own->units);
    if (own->calendar && !calendar_from_name(own->calendar, &self->facts.calendar)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "the array's calendar, \"%s\", is not one of CF's",
                    own->calendar);
    }
    return find_encoding(own, &self->stored, error);
}

seaheat_status array_open(const seaheat_array *array, const seaheat_run_options *run,
                          day_source **opened, seaheat_error *error)
{
    array_source *self = calloc(1, sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    self->base = (day_source){&array_calls, run, .facts = &self->facts};
    *opened = &self->base;
    TRY(isa_find(run->isa, &self->isa, error));
    TRY(describe_array(self, array, error));

    const seaheat_array *own = &self->array;
    self->rows = calloc(own->days, sizeof *self->rows);
    if (!self->rows) {
        return OUT_OF_MEMORY(error);
    }
    TRY(own->dates ? date_as_listed(self, error) : date_in_turn(self, error));
    self->facts.first_day = self->rows[0].day;
    self->facts.last_day = self->rows[own->days - 1].day;
    TRY(check_daily(self, error));
    return check_no_strays(self, error);
}

seaheat_status array_reach_device(day_source *source, const char *plugin_folder,
                                  const seaheat_curves *climatology, seaheat_error *error)
{
    array_source *self = (array_source *)source;
    if (!self->array.device_backend) {
        return SEAHEAT_OK;
    }
    source->card = &self->card;
    return reach_device(plugin_folder, &self->array, climatology, source->run, &self->card, error);
}

gathering array_gathering(const array_source *self, size_t first_cell, size_t cells)
{
    const sample_encoding *encoding = &self->stored;
    const ptrdiff_t offset = (ptrdiff_t)first_cell * self->array.cell_stride;
    const uint64_t any_nan = ~(uint64_t)0;
    return (gathering){
        .from = (const char *)self->array.values + offset * (ptrdiff_t)sample_bytes(encoding->type),
        .row_stride = self->array.day_stride,
        .cell_stride = self->array.cell_stride,
        .width = sample_bytes(encoding->type),
        .filler = encoding->type == SAMPLE_INT16 ? (uint16_t)(int16_t)encoding->marker : any_nan,
        .cells = cells,
        .limits = self->limits,
    };
}
