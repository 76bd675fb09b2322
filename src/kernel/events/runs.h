/* Which hot days make events: runs that are long enough, and the short gaps between them. */
#ifndef SEAHEAT_KERNEL_EVENTS_RUNS_H
#define SEAHEAT_KERNEL_EVENTS_RUNS_H

#include "kernel/events/band.h"

/* Finds the days that begin a run of the least length, and then marks that many from each. Both
 * double the length that they have at every pass. */
INLINE void keep_long_runs(const band *self, size_t strip)
{
    const cell_set *hot = band_at(self, 0).hot + strip;
    cell_set *inside = band_at(self, 0).inside + strip;
    const size_t step = self->day_stride;
    const size_t days = (size_t)self->searched_days;
    const size_t length = (size_t)self->min_duration;
    for (size_t day = 0; day < days; day++) {
        inside[day * step] = hot[day * step];
    }
    for (size_t have = 1, more; have < length; have += more) {
        more = have < length - have ? have : length - have;
        for (size_t day = 0; day + more < days; day++) {
            inside[day * step] &= inside[(day + more) * step];
        }
    }
    for (size_t day = days >= length ? days - length + 1 : 0; day < days; day++) {
        inside[day * step] = 0;
    }
    for (size_t have = 1, more; have < length; have += more) {
        more = have < length - have ? have : length - have;
        for (size_t day = days; day-- > more;) {
            inside[day * step] |= inside[(day - more) * step];
        }
    }
}

/* Whether a run ends on that day, and the cell's next begins soon enough to be joined. */
INLINE bool has_short_gap(const band *self, int last, size_t strip)
{
    const cell_set *inside = band_at(self, 0).inside + strip;
    cell_set soon = 0;
    for (int day = last + 2; day <= last + 1 + self->max_gap && day < self->searched_days; day++) {
        soon |= inside[(size_t)day * self->day_stride];
    }
    return soon & inside[(size_t)last * self->day_stride] &
           ~inside[(size_t)(last + 1) * self->day_stride];
}

/* For the runs that end on that day. */
INLINE void join_next_runs(const band *self, int last, size_t strip)
{
    cell_set waiting = band_at(self, last).inside[strip];
    for (int day = last + 1; day <= last + self->max_gap && day + 1 < self->searched_days; day++) {
        waiting &= ~band_at(self, day).inside[strip] & band_at(self, day).defined[strip];
        const cell_set joined = waiting & band_at(self, day + 1).inside[strip];
        for (int i = last + 1; joined && i <= day; i++) {
            band_at(self, i).inside[strip] |= joined;
        }
        if (!waiting) {
            return;
        }
    }
}

/* Sets `inside` from `hot`. */
INLINE void mark_inside(const band *self, size_t strip)
{
    keep_long_runs(self, strip);
    for (int day = 0; day + 2 < self->searched_days; day++) {
        if (has_short_gap(self, day, strip)) {
            join_next_runs(self, day, strip);
        }
    }
}

#endif
