/* A few days that stand for all of a job's. */
#ifndef SEAHEAT_ARCHIVE_PROBES_H
#define SEAHEAT_ARCHIVE_PROBES_H

#include "archive/state.h"
#include "base/numbers.h"

static inline size_t count_probes(const archive *self)
{
    return size_min(self->facts.days, 48);
}

/* The index of a day in each equal part of the job's, at a place in it that no number of years
 * repeats. */
static inline size_t probed_day(const archive *self, size_t probe)
{
    const double place = (double)probe + fmod((double)probe * 0.618034, 1);
    return (size_t)(place * (double)self->facts.days / (double)count_probes(self));
}

#endif
