/* One thread's band on the host. Its rows have only the sea cells. */
#ifndef SEAHEAT_PASS_EVENTS_SEA_BAND_H
#define SEAHEAT_PASS_EVENTS_SEA_BAND_H

#include "pass/baselines/maker.h"
#include "pass/events/cube_store.h"
#include "pass/sea_rows.h"

enum {
    CURVE_READER_BYTES = 256 * KIB
};

typedef struct {
    const event_pass *pass;
    /* Those whose curves and marks are there at once. One stays in the cache, but whatever is read
     * or written by slot or by day needs them all. */
    size_t held_strips;
    double *curves; /* for each slot a row of each curve, and of the samples if they are saved */
    size_t curve_stride;
    double *slopes; /* or NULL */
    cell_set *marks;
    annual_work annual;
    double *spare[2]; /* rows */

    /* Of the current task. */
    sea_rows rows;  /* with room for two pieces */
    size_t *places; /* of each in the span */
    day_rows cube;
} sea_band;

static inline bool saves_curves(const event_pass *pass)
{
    return pass->search->rules->save_climatology;
}

/* An odd number of cache lines. */
static inline size_t padded_row(size_t cells)
{
    return cells + 8;
}

size_t held_strips(const event_pass *pass, size_t cells);

size_t sea_band_bytes(const event_pass *pass, size_t cells);

/* Curves that need whole records are searched where the maker has them. */
seaheat_status sea_band_create(sea_band *self, const event_pass *pass, const baseline_maker *maker,
                               arena *memory, seaheat_error *error);
void sea_band_turn_to(sea_band *self, const band_task *task, day_rows cube);

/* From the held strip that stands for that one on. */
double *curve_row(const sea_band *self, int slot_index, size_t which, size_t strip);

/* The first has only its samples. */
band cube_strip(const event_pass *pass, day_rows cube, size_t sea_cells, size_t strip);
band strip_view(const sea_band *self, size_t strip);

seaheat_status write_years(const event_pass *pass, const sea_rows *rows, const annual_work *years,
                           seaheat_error *error);

/* One row of a saved curve, for the sea cells with those places in the span. */
seaheat_status read_sea_curve(const curve_source *saved, array_reader *reader, int which,
                              int slot_index, const sea_rows *rows, const size_t *places,
                              double *values, seaheat_error *error);

/* Those of a saved climatology or of a host's array, for the sea cells with those places. */
void pick_sea_slopes(const curve_source *saved, const sea_rows *rows, const size_t *places,
                     double *slopes);

/* Gives the band the saved curves of the searched days. */
seaheat_status read_curves(const sea_band *self, array_reader *reader, seaheat_error *error);

#endif
