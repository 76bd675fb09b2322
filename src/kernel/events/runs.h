/* Which hot days make events: runs that are long enough, and the short gaps between them. */
#ifndef SEAHEAT_KERNEL_EVENTS_RUNS_H
#define SEAHEAT_KERNEL_EVENTS_RUNS_H

#include "kernel/events/band.h"

/* Long runs are kept in passes between `hot` and `inside`. The first copies. The next find the days
 * that begin a run of the least length, and the others mark that many from each: both double the
 * length that they have at every pass. */
INLINE int doublings(const band *self)
{
    int count = 0;
    while (1 << count < self->min_duration) {
        count++;
    }
    return count;
}

INLINE int run_passes(const band *self)
{
    return 1 + 2 * doublings(self);
}

/* How many days apart the marks are that a pass combines. */
INLINE int pass_distance(const band *self, int pass)
{
    const int count = doublings(self);
    const int have = 1 << (pass > count ? pass - count : pass) >> 1;
    return have < self->min_duration - have ? have : self->min_duration - have;
}

INLINE int within(day_span days, int day)
{
    return day < days.first ? days.first : day > days.end ? days.end : day;
}

/* The days of a pass may be taken in any parts and order. */
INLINE void take_run_pass(const band *self, size_t strip, int pass, day_span days)
{
    const band_day first = band_at(self, 0);
    const cell_set *__restrict from = (pass % 2 ? first.inside : first.hot) + strip;
    cell_set *__restrict to = (pass % 2 ? first.hot : first.inside) + strip;
    const size_t step = self->day_stride;
    const int distance = pass_distance(self, pass);
    const bool widens = pass > doublings(self);
    const int edge = within(days, widens ? distance : self->searched_days - distance);
    for (size_t day = (size_t)days.first; day < (size_t)edge; day++) {
        to[day * step] = from[day * step] & (widens ? ~(cell_set)0 : from[(day + distance) * step]);
    }
    for (size_t day = (size_t)edge; day < (size_t)days.end; day++) {
        to[day * step] = widens ? from[day * step] | from[(day - distance) * step] : 0;
    }
}

/* On a device, the runs that end on other days are joined at the same time. Those may see a gap
 * half filled, but then only fill the rest of it too. */
INLINE void add_cells(cell_set *set, cell_set more)
{
#if defined(__CUDACC__)
    atomicOr((unsigned long long *)set, more);
#elif REAL_COUNT == 1
    __atomic_fetch_or(set, more, __ATOMIC_RELAXED);
#else
    *set |= more;
#endif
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
            add_cells(&band_at(self, i).inside[strip], joined);
        }
        if (!waiting) {
            return;
        }
    }
}

/* After all passes. It completes `inside` for the runs that end on those days. */
INLINE void join_runs(const band *self, size_t strip, day_span days)
{
    const int end = within(days, self->searched_days - 2);
    for (int day = days.first; day < end; day++) {
        if (has_short_gap(self, day, strip)) {
            join_next_runs(self, day, strip);
        }
    }
}

#endif
