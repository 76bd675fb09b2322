/* A strip of cells on some days of the period, on its way to coverage and tracks. */
#ifndef SEAHEAT_PASS_SPACE_SIGHTING_H
#define SEAHEAT_PASS_SPACE_SIGHTING_H

#include "kernel/space/cover.h"
#include "product/space.h"

enum {
    SIGHTED_DAYS = 64 /* at most, and within one such block from the period's first */
};

typedef struct {
    const size_t *cells; /* their numbers in the grid, ascending */
    size_t cell_count;
    day_span days; /* from the period's first */
    const strip_day *shown;
} sighting;

static inline seaheat_status refuse_large_anomaly(const detection *search, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: has an anomaly beyond %.0f, which is the limit for coverage and tracks; "
                "give it a larger unit",
                search->source->input->paths[0], ANOMALY_LIMIT);
}

#endif
