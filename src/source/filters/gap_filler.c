#include "source/filters/gap_filler.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* A cell's latest value before the days in the ring. */
typedef struct {
    double value;
    int day;
} last_seen;

struct gap_filler {
    int longest;
    size_t capacity;
    day_reading source;
    void *context;
    rectangle area;
    int origin; /* the day on which reading began */
    int next;   /* the first that has not been read. The ring holds the `longest` + 1 before it. */
    double *ring;
    last_seen seen[];
};

size_t gap_filler_bytes(int longest, size_t cells)
{
    return sizeof(gap_filler) +
           cells * (sizeof(last_seen) + (size_t)(longest + 1) * sizeof(double));
}

gap_filler *gap_filler_create(int longest, size_t cells, day_reading source, void *context)
{
    gap_filler *self = malloc(gap_filler_bytes(longest, cells));
    if (self) {
        *self = (gap_filler){.longest = longest,
                             .capacity = cells,
                             .source = source,
                             .context = context,
                             .ring = (double *)&self->seen[cells]};
    }
    return self;
}

static double *ring_row(const gap_filler *self, int day)
{
    return self->ring + (size_t)((day - self->origin) % (self->longest + 1)) * self->capacity;
}

static void start_over(gap_filler *self, int day, const rectangle *area)
{
    self->area = *area;
    self->origin = day - self->longest;
    self->next = self->origin;
    for (size_t cell = 0; cell < rectangle_cells(area); cell++) {
        self->seen[cell].day = INT_MIN;
    }
}

static seaheat_status read_next(gap_filler *self, seaheat_error *error)
{
    double *row = ring_row(self, self->next);
    const int leaving = self->next - self->longest - 1;
    const size_t cells = leaving >= self->origin ? rectangle_cells(&self->area) : 0;
    for (size_t cell = 0; cell < cells; cell++) {
        if (!isnan(row[cell])) {
            self->seen[cell] = (last_seen){row[cell], leaving};
        }
    }
    return self->source(self->context, self->next++, &self->area, row, error);
}

static double interpolate(const gap_filler *self, int day, size_t cell)
{
    const last_seen before = self->seen[cell];
    for (int later = day + 1; later <= before.day + self->longest + 1; later++) {
        const double after = ring_row(self, later)[cell];
        if (!isnan(after)) {
            return before.value +
                   (after - before.value) / (later - before.day) * (day - before.day);
        }
    }
    return NAN;
}

seaheat_status read_filled(gap_filler *self, int day, const rectangle *area, double *values,
                           seaheat_error *error)
{
    if (memcmp(area, &self->area, sizeof *area) != 0 || day + self->longest + 1 < self->next ||
        day - self->longest > self->next) {
        start_over(self, day, area);
    }
    while (self->next <= day + self->longest) {
        TRY(read_next(self, error));
    }
    const double *stored = ring_row(self, day);
    const size_t cells = rectangle_cells(area);
    for (size_t cell = 0; cell < cells; cell++) {
        values[cell] = isnan(stored[cell]) ? interpolate(self, day, cell) : stored[cell];
    }
    return SEAHEAT_OK;
}
