/* An update finds what a full run would, but reads only the days from a restart point on.
 *
 * That lies so far before the record's end that no change to its last days can alter whether an
 * earlier day is in an event. The state holds all that the days before it have added up to: for
 * each cell its finished events, its years and the sums of the event that is under way, and the
 * coverage and runs of each day. Sums go on from there in their old order, so no bit differs. */
#ifndef SEAHEAT_PASS_UPDATE_UPDATE_H
#define SEAHEAT_PASS_UPDATE_UPDATE_H

#include "pass/events/results.h"
#include "pass/job_text.h"
#include "pass/update/state_file.h"

typedef struct {
    int32_t first_day; /* of the period */
    int32_t kept_days; /* of it, before the restart; 0 where there is no such point */
    uint64_t grid_check;
    file_version daily; /* of that output, from which those days are copied */
} restart_point;

/* One cell before the restart. Its record has the event that is under way, if there is one, its
 * tallies, and its listed events; but only what the outputs need. */
typedef struct {
    uint64_t cell;
    uint64_t offset; /* of the record: in its section and, once loaded, in the file */
    uint32_t check;  /* of the record */
    int32_t events;
    int32_t event_days; /* these two are those that end the days before the restart */
    int32_t hot_days;
    int32_t judged_days;
    int32_t years; /* with tallies */
} cell_past;

/* Starts as {0}, and must not move. */
typedef struct {
    state_file old;
    restart_point next;
    input_note *inputs;
    size_t input_count;
    cell_past *cells; /* for each of the grid; NULL in a full run */
    shelf store;      /* with the sections of the next state's cells; each attempt has its own */
    arena memory;
} update;

/* In restart.c, in their order. The first is collective, and takes a search whose period is asked
 * for; where it can, it gives that the days that are kept, and narrows it to the rest. */
seaheat_status find_restart(update *self, detection *search, day_source *source, const char *path,
                            seaheat_run_options *run, seaheat_error *error);
/* Of a full run, once it is surveyed. The rest take a prepared source. */
seaheat_status note_inputs(update *self, const day_source *source, seaheat_error *error);
void choose_next_restart(update *self, const detection *search, const day_source *source);
seaheat_status check_old_settings(const update *self, const job_identity *job,
                                  seaheat_error *error);
uint64_t check_of_cells(const day_source *source);

/* In keeping.c, after those. The first comes before the plan, and the second after the sinks are
 * open. The last is collective, and comes after the daily result is finished. */
seaheat_status load_cells(update *self, const detection *search, seaheat_error *error);
seaheat_status load_days(update *self, const detection *search, detection_results *results,
                         const seaheat_run_options *run, seaheat_error *error);
seaheat_status save_state(update *self, const job_identity *job, detection_results *results,
                          const seaheat_run_options *run, seaheat_error *error);
void update_close(update *self);

#endif
