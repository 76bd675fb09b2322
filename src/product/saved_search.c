#include "product/saved_search.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "grid/nearest.h"
#include "product/curve_units.h"

enum {
    PROBED_DAYS = 48 /* a cell is sea if it has a mean on any of these */
};

/* Reads the mean, a row at a time. */
typedef struct {
    const saved_climatology *saved;
    array_reader *reader;
    double *values;
} row_reader;

static seaheat_status open_rows(row_reader *self, const saved_climatology *saved,
                                seaheat_error *error)
{
    *self = (row_reader){
        .saved = saved,
        .reader = array_reader_create(saved_cache_bytes(saved_field(saved, 0, 0), false)),
        .values = malloc(saved->cells.shape[COLUMNS] * sizeof *self->values)};
    return self->reader && self->values ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static void close_rows(row_reader *self)
{
    array_reader_destroy(self->reader);
    free(self->values);
}

static seaheat_status read_row(const row_reader *self, size_t day, const rectangle *window,
                               size_t row, seaheat_error *error)
{
    const rectangle area = {{window->first[ROWS] + row, window->first[COLUMNS]},
                            {1, window->count[COLUMNS]}};
    return saved_read(self->saved, self->reader, 0, day, &area, self->values, error);
}

static seaheat_status probe_days(void *context, const selection *cells, sea_search *search,
                                 seaheat_error *error)
{
    const row_reader *rows = context;
    const rectangle *window = &cells->window;
    const size_t days = rows->saved->day_count;
    const size_t probes = size_min(days, PROBED_DAYS);
    for (size_t probe = 0; probe < probes; probe++) {
        for (size_t row = 0; row < window->count[ROWS]; row++) {
            TRY(read_row(rows, probe * days / probes, window, row, error));
            for (size_t column = 0; column < window->count[COLUMNS]; column++) {
                if (!isnan(rows->values[column])) {
                    offer_sea_cell(search, row, column);
                }
            }
        }
    }
    return SEAHEAT_OK;
}

seaheat_status saved_nearest_sea(const saved_climatology *saved, double longitude, double latitude,
                                 const seaheat_run_options *run, rectangle *cell,
                                 seaheat_error *error)
{
    sea_search search = {
        .path = saved->path, .cells = &saved->cells, .longitude = longitude, .latitude = latitude};
    arena memory = {0};
    row_reader rows;
    seaheat_status status = open_rows(&rows, saved, error);
    if (status == SEAHEAT_OK) {
        status = find_nearest_sea(&search, probe_days, &rows, run, &memory, error);
    }
    *cell = search.cell;
    close_rows(&rows);
    arena_free(&memory);
    return status;
}

/* From the middle row on, since a globe starts with land or ice. */
static seaheat_status search_means(const row_reader *rows, double *mean, seaheat_error *error)
{
    const rectangle all = whole_grid(&rows->saved->cells);
    for (size_t day = 0; day < rows->saved->day_count && isnan(*mean); day++) {
        for (size_t row = 0; row < all.count[ROWS] && isnan(*mean); row++) {
            TRY(read_row(rows, day, &all, (all.count[ROWS] / 2 + row) % all.count[ROWS], error));
            *mean = telling_value(rows->values, all.count[COLUMNS]);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status saved_telling_mean(const saved_climatology *saved, double *mean,
                                  seaheat_error *error)
{
    *mean = NAN;
    row_reader rows;
    seaheat_status status = open_rows(&rows, saved, error);
    if (status == SEAHEAT_OK) {
        status = search_means(&rows, mean, error);
    }
    close_rows(&rows);
    return status;
}

seaheat_status saved_scale(const saved_climatology *saved, temperature_scale *scale,
                           seaheat_error *error)
{
    double telling = NAN;
    if (!(saved->units && *saved->units) && saved->subject.quantity != QUANTITY_OTHER) {
        TRY(saved_telling_mean(saved, &telling, error));
    }
    *scale = scale_of_curves(saved->units, telling);
    return SEAHEAT_OK;
}
