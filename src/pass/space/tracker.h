/* From runs to objects and tracks, on the leader.
 *
 * Threads find the patches and links of some days each, and put them aside. One walk forward then
 * numbers the objects and joins them to tracks. One walk back sums both up: each is complete on its
 * first day, and so they end in just the reverse of their order. */
#ifndef SEAHEAT_PASS_SPACE_TRACKER_H
#define SEAHEAT_PASS_SPACE_TRACKER_H

#include "output/row_table.h"
#include "output/scratch/shelf.h"
#include "pass/space/patches.h"

/* A patch's place in its family. */
typedef struct {
    int32_t object;    /* from 0, once they are numbered */
    int32_t continued; /* the patch of the day before whose object it is, or -1 */
    uint32_t parents;  /* otherwise, how many of the day's list are its */
} patch_ties;

/* Of one day. */
typedef struct {
    size_t patches;
    size_t parents;
    size_t objects; /* both that start on it */
    size_t tracks;
    shelved ties; /* and after them the parents: patches, and once they are numbered, objects */
    shelved sums;
} day_record;

/* Of a table, in the reverse of their order. */
typedef struct {
    shelved *pieces;
    size_t count;
} table_pieces;

/* Starts as {0}, and must not move once it has run. */
typedef struct {
    const detection *search;
    const seaheat_run_options *run;
    run_source source;
    patch_rules rules;
    shelf store;
    day_record *days;

    size_t object_count;
    size_t track_count;
    int32_t *object_tracks; /* from 1 */
    table_pieces tables[2]; /* of tracks, and of objects */
    arena memory;
} tracker;

/* `scratch` may be NULL. Close it in any case. */
seaheat_status follow_patches(tracker *self, const detection *search, run_source source,
                              staging *scratch, const seaheat_run_options *run,
                              seaheat_error *error);
void tracker_close(tracker *self);

/* In spans.c, after that: sums up the tables among those seaheat_parts, and gives their rows. */
seaheat_status sum_spans(tracker *self, int parts, seaheat_error *error);
row_source track_rows(const tracker *self);
row_source object_rows(const tracker *self);

/* In labels.c, likewise. */
seaheat_status write_labels(const tracker *self, const sink *place, seaheat_error *error);

/* ---- For those two files ---- */

typedef struct {
    int day;
    const cell_run *runs; /* in the order of their cells */
    size_t run_count;
    day_patches patches;
    const day_patches *before; /* NULL unless it is asked for */
    arena *memory;             /* that lasts until the next day is done */
    int thread;
} patched_day;

/* Hands every day's patches to `take`, on all threads. */
seaheat_status for_each_day(const tracker *self, const char *stage_name, bool needs_day_before,
                            seaheat_status (*take)(void *context, const patched_day *today,
                                                   seaheat_error *error),
                            void *context, seaheat_error *error);

/* The parents follow them. */
seaheat_status load_ties(const tracker *self, size_t day, arena *memory, patch_ties **ties,
                         seaheat_error *error);

#endif
