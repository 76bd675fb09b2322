/* Which hot days make events: runs that are long enough, and the short gaps between them. */
#ifndef SEAHEAT_KERNEL_EVENTS_RUNS_H
#define SEAHEAT_KERNEL_EVENTS_RUNS_H

#include "kernel/events/band.h"

INLINE void keep_long_runs(const band *self, size_t first, size_t end)
{
    const int length = self->min_duration;
    for (int day = self->window.first; day < self->window.end; day++) {
        cell_set *inside = band_at(self, day)->inside;
        for (size_t strip = first; strip < end; strip++) {
            inside[strip] = 0;
        }
    }
    for (int day = self->window.first; day + length <= self->window.end; day++) {
        const band_day *days = band_at(self, day);
        for (size_t strip = first; strip < end; strip++) {
            cell_set stays_hot = ~(cell_set)0;
            for (int i = 0; i < length; i++) {
                stays_hot &= days[i].hot[strip];
            }
            for (int i = 0; i < length; i++) {
                days[i].inside[strip] |= stays_hot;
            }
        }
    }
}

/* For the runs that end on days[0]. `reach` days follow that one in the window. */
INLINE void join_next_runs(const band_day *days, size_t strip, int max_gap, int reach)
{
    cell_set waiting = days[0].inside[strip];
    for (int gap = 1; gap <= max_gap && gap < reach && waiting; gap++) {
        waiting &= ~days[gap].inside[strip] & days[gap].defined[strip];
        const cell_set joined = waiting & days[gap + 1].inside[strip];
        for (int i = 1; i <= gap; i++) {
            days[i].inside[strip] |= joined;
        }
    }
}

/* Sets `inside` from `hot`, for the strips from `first` up to `end`. */
INLINE void mark_inside(const band *self, size_t first, size_t end)
{
    keep_long_runs(self, first, end);
    for (int day = self->window.first; day < self->batch.end; day++) {
        for (size_t strip = first; strip < end; strip++) {
            join_next_runs(band_at(self, day), strip, self->max_gap, self->window.end - 1 - day);
        }
    }
}

#endif
