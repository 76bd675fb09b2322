#include "arrays/specimen.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "base/numbers.h"
#include "base/random.h"
#include "support/unit.h"

enum {
    MISSING = -999
};

/* Spells of a few days, and a gap each year that is wider than a window. */
static double temperature(size_t day, size_t cell, uint64_t *state)
{
    const bool is_missing = cell % 7 == 3 || (cell % 5 == 1 && day % 365 / 30 == cell % 12) ||
                            random_unit(state) < 0.02;
    return is_missing ? MISSING
                      : 1500 + 300 * sin((double)(day + cell) / 9) + 90 * random_unit(state);
}

specimen specimen_plain(seaheat_value_type type, size_t days, size_t cells, arena *memory)
{
    specimen self = {.bytes = days * cells * (sizeof(double) >> type)};
    void *values = arena_array(memory, self.bytes, 1);
    assert_non_null(values);
    uint64_t state = days;
    for (size_t i = 0; i < days * cells; i++) {
        const double value = temperature(i / cells, i % cells, &state);
        if (type == SEAHEAT_INT16) {
            ((int16_t *)values)[i] = (int16_t)value;
        } else if (type == SEAHEAT_FLOAT32) {
            ((float *)values)[i] = (float)value;
        } else {
            ((double *)values)[i] = value;
        }
    }
    seaheat_climatology_options_init(&self.options, sizeof self.options);
    seaheat_array_init(&self.array, sizeof self.array);
    self.array.values = values;
    self.array.type = type;
    self.array.days = days;
    self.array.cells = cells;
    self.array.first_day = (seaheat_date){1999, 1, 1};
    self.array.missing_value = MISSING;
    self.array.scale = 0.01;
    return self;
}

static void draw_options(seaheat_climatology_options *options, uint64_t *state)
{
    static const int widths[] = {0, 3, 31, 31, 359};
    static const double percentiles[] = {90, 10, 50, 99.5};
    options->half_window = random_between(state, 0, 1) ? 5 : (int)random_between(state, 0, 9);
    options->smooth = widths[random_between(state, 0, COUNT_OF(widths) - 1)];
    options->method = (seaheat_method)random_between(state, 0, 2);
    options->leap_day = (seaheat_leap_day)random_between(state, 0, 1);
    options->edges = (seaheat_edges)random_between(state, 0, 1);
    options->percentile_count = random_between(state, 1, 3);
    const size_t first = random_between(state, 0, 1);
    for (size_t i = 0; i < options->percentile_count; i++) {
        options->percentiles[i] = percentiles[first + i];
    }
    options->has_days = random_between(state, 0, 2) == 0;
    options->first_day = (seaheat_month_day){(int)random_between(state, 1, 12), 3};
    options->last_day = (seaheat_month_day){(int)random_between(state, 1, 12), 20};
}

specimen specimen_draw(uint64_t seed, arena *memory)
{
    static const char *const calendars[] = {"standard", "julian", "noleap", "360_day"};
    uint64_t state = seed;
    const size_t days = random_between(&state, 400, seed % 8 == 7 ? 11000 : 2000);
    const size_t cells = random_between(&state, 1, seed % 4 == 1 ? 600 : 70);
    specimen self = specimen_plain((seaheat_value_type)(seed % 3), days, cells, memory);
    self.array.calendar = calendars[random_between(&state, 0, COUNT_OF(calendars) - 1)];
    self.array.first_day.month = (int)random_between(&state, 1, 12);
    if (random_between(&state, 0, 2) == 0) {
        self.array.day_stride = 1;
        self.array.cell_stride = (ptrdiff_t)days;
    }
    draw_options(&self.options, &state);
    return self;
}

static size_t curve_values(const specimen *self)
{
    return SEAHEAT_MAX_SLOTS * self->array.cells;
}

size_t specimen_curve_bytes(const specimen *self)
{
    return curve_values(self) *
               ((1 + self->options.percentile_count) * sizeof(double) + sizeof(int32_t)) +
           self->array.cells * sizeof(double);
}

seaheat_curves specimen_curves(const specimen *self, void *block)
{
    seaheat_curves result;
    seaheat_curves_init(&result, sizeof result);
    result.slots = SEAHEAT_MAX_SLOTS;
    double *next = result.mean = block;
    for (size_t i = 0; i < self->options.percentile_count; i++) {
        result.thresholds[i] = next += curve_values(self);
    }
    result.slope = next + curve_values(self);
    result.samples = (int32_t *)(result.slope + self->array.cells);
    return result;
}

const char *plugin_folder;

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
void __wrap_default_plugin_folder(char folder[PATH_MAX]);
void __wrap_default_plugin_folder(char folder[PATH_MAX])
{
    snprintf(folder, PATH_MAX, "%s", plugin_folder);
}
