/* A climatology as detection reads it: one mean and one threshold, on the input's own grid
 * and slots, and in its units. */
#ifndef SEAHEAT_PASS_EVENTS_CURVES_H
#define SEAHEAT_PASS_EVENTS_CURVES_H

#include "base/slots.h"
#include "grid/alignment.h"
#include "output/scratch/scratch_file.h"
#include "product/detection.h"
#include "product/saved.h"
#include "seaheat_array.h"

enum {
    MEAN_CURVE,
    THRESHOLD_CURVE,
    CURVE_COUNT
};

typedef struct {
    slot_table table;    /* of the input's calendar */
    int days[MAX_SLOTS]; /* the index of each among the saved days, or -1 */
} saved_slots;

/* Whether this is a 29 February that the climatology lacks, and serves from the days beside it. */
bool averages_neighbours(const saved_slots *self, int slot_index);

/* Whether it has neither that day of the year nor such neighbours. */
bool lacks_day(const saved_slots *self, date when);

/* Holds the climatology of that name to the input. */
seaheat_status check_saved_calendar(const char *name, calendar_kind calendar,
                                    const source_facts *facts, seaheat_error *error);

/* Warns of the period's days that a climatology of `day_count` days lacks, and fails if all. */
seaheat_status check_saved_slots(const saved_slots *self, const char *name, size_t day_count,
                                 const detection *search, const seaheat_run_options *run,
                                 seaheat_error *error);

/* Starts as {0}. */
typedef struct {
    double percentile;
    curve_traits traits;
    const double *slopes; /* of the input's cells, in the climatology's units; or NULL */
    saved_result saved;
    size_t variables[CURVE_COUNT];

    /* In place of the last two: a caller's curves, which lie where its array does. */
    const seaheat_curves *given;
    const double *given_values[CURVE_COUNT];
    day_source *array;

    const grid *cells;
    const grid *layout; /* one layer of those */
    cell_match match;
    unit_change units;
    bool needs_checking; /* its maker may have let impossible values in */
    saved_slots slots;
    scratch_file copy;
} curve_source;

static inline unit_change slope_units(const curve_source *self)
{
    return (unit_change){self->units.from, self->units.to, .is_difference = true};
}

/* Takes that percentile, or the first if it is NaN. Close the source in any case. */
seaheat_status curves_open(curve_source *self, const char *path, double percentile,
                           seaheat_error *error);
void curves_close(curve_source *self);

/* In given_curves.c: the same for a caller's curves, and their part of curves_match. */
seaheat_status curves_take(curve_source *self, const seaheat_curves *given, day_source *array,
                           double wanted, seaheat_error *error);
seaheat_status match_given_curves(curve_source *self, const detection *search,
                                  const seaheat_run_options *run, seaheat_error *error);

/* Fails unless it may judge the prepared input. Warns of days that it lacks. */
seaheat_status curves_match(curve_source *self, const detection *search,
                            const seaheat_run_options *run, seaheat_error *error);

/* In place of all that, for curves that are made on the way with those slots. */
seaheat_status curves_expect(curve_source *self, const slot *made, int count,
                             const detection *search, const seaheat_run_options *run,
                             seaheat_error *error);

/* Warns if the input's last day lies after the period, and has no threshold. */
void check_latest_day(const curve_source *self, const detection *search,
                      const seaheat_run_options *run);

/* Of the maximum monthly mean with that name, to degrees Celsius. `units` may be NULL. */
seaheat_status find_maxima_units(const char *name, const char *units, unit_change *found,
                                 seaheat_error *error);

/* A saved maximum monthly mean belongs to an input as a climatology does. The second holds it to
 * the prepared one, and gives all its cells in degrees Celsius. */
seaheat_status curves_open_maxima(curve_source *self, const char *path, seaheat_error *error);
seaheat_status curves_read_maxima(curve_source *self, const day_source *source, arena *memory,
                                  double **values, seaheat_error *error);

/* Curves that are compressed, or whose cells are in another order, are slow to read in small
 * pieces. They are first copied to the scratch folder; the size is 0 for any others. */
uint64_t curves_copy_bytes(const curve_source *self);
size_t curves_copy_memory(const curve_source *self); /* for each thread; 0 before a match too */
seaheat_status curves_copy(curve_source *self, staging *scratch, const seaheat_run_options *run,
                           seaheat_error *error);

/* With NaN where missing. On any thread, each with its own reader; `spare` is as large as `values`.
 */
seaheat_status curves_read(const curve_source *self, array_reader *reader, int which,
                           int slot_index, const cell_span *cells, double *values, double *spare,
                           seaheat_error *error);

/* For curve_matching.c, once the cells are matched: a saved variable that has one value for each.
 */
seaheat_status curves_read_map(const curve_source *self, size_t which, arena *memory,
                               double **values, seaheat_error *error);

#endif
