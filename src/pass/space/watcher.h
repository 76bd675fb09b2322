/* One thread's part in coverage, tracks and the latest day, while it takes bands through detection.
 */
#ifndef SEAHEAT_PASS_SPACE_WATCHER_H
#define SEAHEAT_PASS_SPACE_WATCHER_H

#include "pass/events/pass.h"
#include "pass/sea_rows.h"

/* Starts as {0}. */
typedef struct {
    const event_pass *pass;
    int thread;
    strip_day *shown; /* room for SIGHTED_DAYS */
    strip_layout *layout;
    double *latest; /* a row of the band for each variable */
    run_list runs;
    size_t cells[STRIP_CELLS];
    size_t cell_count;
    cell_set without_area;
    pass_totals *totals;
} watcher;

/* 0 where the pass has no such parts. */
size_t watcher_bytes(const event_pass *pass, size_t band_cells);

/* Close it in any case. */
seaheat_status watcher_open(watcher *self, const event_pass *pass, int thread, arena *memory,
                            seaheat_error *error);
void watcher_close(watcher *self);

/* To the strip whose cells have these places in the task's span. */
void watcher_turn_to(watcher *self, const band_task *task, const size_t *places, size_t count);

/* Takes any number of days, counted like the searched ones. */
seaheat_status watch_days(watcher *self, int first_day, size_t count, const strip_day *shown,
                          seaheat_error *error);

/* On the host: takes each strip of a band, whose sea cells have these places, and then the band. */
seaheat_status watch_strip(watcher *self, const band_task *task, const size_t *places, size_t strip,
                           const band *view, seaheat_error *error);
seaheat_status write_latest(const watcher *self, const sea_rows *rows, seaheat_error *error);

/* After its last band. */
seaheat_status end_watching(watcher *self, seaheat_error *error);

#endif
