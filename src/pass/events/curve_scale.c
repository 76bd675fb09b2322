#include "pass/events/curve_scale.h"

#include "base/numbers.h"
#include "base/threads.h"
#include "product/curve_units.h"

enum {
    PIECE_VALUES = 1024
};

typedef struct {
    site place;
    const double *means;
    size_t count;
    double telling;
} mean_search;

static seaheat_status search_means(mean_search *self, seaheat_error *error)
{
    double piece[PIECE_VALUES];
    TRY(site_open(&self->place, error));
    for (size_t first = 0; first < self->count && isnan(self->telling); first += PIECE_VALUES) {
        const size_t length = size_min(PIECE_VALUES, self->count - first);
        TRY(site_fetch(&self->place, piece, self->means + first, length * sizeof *piece, error));
        self->telling = telling_value(piece, length);
    }
    return SEAHEAT_OK;
}

static seaheat_status search_at_site(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    mean_search *self = context;
    return site_close(&self->place, search_means(self, error), error);
}

/* On a thread of its own, so that the caller's keeps its current device. */
seaheat_status find_telling_mean(const device *card, const double *means, size_t count,
                                 const seaheat_run_options *run, double *telling,
                                 seaheat_error *error)
{
    mean_search search = {{.card = card}, means, count, NAN};
    TRY(run_threads(run, &(stage){.name = "finding the units"}, 1, search_at_site, &search, error));
    *telling = search.telling;
    return SEAHEAT_OK;
}

seaheat_status convert_at_site(const site *place, unit_change how, double *values, size_t count,
                               seaheat_error *error)
{
    double piece[PIECE_VALUES];
    for (size_t first = 0; changes_values(how) && first < count; first += PIECE_VALUES) {
        const size_t length = size_min(PIECE_VALUES, count - first);
        TRY(site_fetch(place, piece, values + first, length * sizeof *piece, error));
        convert_values(how, piece, length);
        TRY(site_send(place, values + first, piece, length * sizeof *piece, error));
        TRY(site_await(place, error));
    }
    return SEAHEAT_OK;
}
