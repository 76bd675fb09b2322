/* Filling costs memory and reading in proportion to --fill-gaps, whatever the gaps. So where that
 * is long, one pass first measures those that the record has. */
#include <limits.h>

#include "source/archive/scan.h"

enum {
    CHEAP_DAYS = 16 /* gaps of up to this are filled sooner than measured */
};

typedef struct {
    const archive *source;
    int32_t *longest; /* of the gaps that can be filled, and that end on each day or its run */
} gap_search;

/* A cell's note is the last day on which it had a value. Without branches, for vectors. */
static int32_t note_day(int32_t *restrict seen, const double *restrict values, size_t cells,
                        int32_t day, int32_t limit)
{
    int32_t longest = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        const float value = (float)values[cell]; /* as wide as a note */
        const int32_t gap = day - seen[cell] - 1;
        const int32_t ended = ((value == value) & (gap <= limit)) ? gap : 0;
        longest = ended > longest ? ended : longest;
        seen[cell] = value == value ? day : seen[cell];
    }
    return longest;
}

/* A run counts its own part of a gap that it shares with the next or the last. */
static void measure_day(void *context, const scanned_day *next)
{
    const gap_search *self = context;
    const int *days = self->source->base.days;
    const int limit = self->source->input.fill_gaps;
    const size_t cells = rectangle_cells(next->tile);
    for (size_t cell = 0; next->day == next->first && cell < cells; cell++) {
        next->notes[cell] = next->day > 0 ? days[next->day - 1] : INT_MIN / 2;
    }
    int32_t longest = note_day(next->notes, next->samples, cells, days[next->day], limit);
    for (size_t cell = 0; next->day + 1 == next->end && cell < cells; cell++) {
        const int32_t gap = days[next->day] - next->notes[cell];
        longest = gap > longest && gap <= limit ? gap : longest;
    }
    if (longest > self->longest[next->day]) {
        self->longest[next->day] = longest;
    }
}

seaheat_status find_longest_gap(archive *self, int *longest, seaheat_error *error)
{
    const int limit = *longest = self->input.fill_gaps;
    if (limit <= CHEAP_DAYS || self->base.held || self->base.run->dry_run) {
        return SEAHEAT_OK;
    }
    gap_search search = {self, NULL};
    TRY(ALLOCATE(&self->base.memory, search.longest, self->facts.days, error));
    /* Runs are longer than the limit, so a gap that can be filled lies in two at most. */
    const scanner how = {"measuring gaps",
                         NULL,
                         measure_day,
                         &search,
                         search.longest,
                         sizeof *search.longest,
                         .least_run = (size_t)limit + 1};
    TRY(scan_archive(self, &how, error));
    int part = 0;
    for (size_t day = 0; day < self->facts.days; day++) {
        part = search.longest[day] > part ? search.longest[day] : part;
    }
    *longest = 2 * part < limit ? 2 * part : limit;
    return SEAHEAT_OK;
}
