/* Detection on one strip of cells, on a processor's vectors. */
#ifndef SEAHEAT_BACKEND_CPU_SEARCHER_H
#define SEAHEAT_BACKEND_CPU_SEARCHER_H

#include "kernel/coral/stress.h"
#include "kernel/space/cover.h"

/* In their order. */
typedef struct strip_searcher {
    /* Turns the curves of the searched days' slots into those in use, sets all marks, and begins
     * any tallies. Returns whether a cell has a value and a threshold on a day of the period. */
    bool (*mark)(const band *strip, const int16_t *slots, int slot_count, const annual_work *years);

    /* For the `lanes` cells from that one on. */
    void (*sum)(const band *strip, size_t cell, const annual_work *years, found_events *found);
    size_t lanes;

    /* Fills the layers, which have room for a whole strip. */
    void (*finish)(const band *strip, const annual_work *years);

    /* For coverage and tracks: what the days show, and then adding the pieces to each day's sums.
     * False where an anomaly is past the limit. */
    void (*describe)(const band *strip, day_span days, strip_day *shown);
    bool (*cover)(const strip_day *days, size_t day_count, const even_cells *pieces,
                  size_t piece_count, cover_sums *sums);

    /* For coral stress instead. The last is the end of `finish`. */
    void (*find_maxima)(const band *strip, const coral_method *method, int32_t *maxima);
    void (*follow_stress)(const band *strip, const coral_method *method, day_span days,
                          stress_state *state, const stress_rows *rows);
    void (*fit_trends)(size_t cells, const annual_work *years);
} strip_searcher;

#endif
