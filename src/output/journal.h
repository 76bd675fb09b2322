/* The record of a job's finished work, from which a later run can resume.
 *
 * Every rank notes what it has finished. At a checkpoint it first has its outputs written to the
 * disk, and then appends the notes to a file of its own, so a note never outlives what it tells of.
 */
#ifndef SEAHEAT_OUTPUT_JOURNAL_H
#define SEAHEAT_OUTPUT_JOURNAL_H

#include <pthread.h>

#include "base/threads.h"
#include "output/finished.h"
#include "output/identity.h"

typedef struct {
    finished_piece piece;
    uint64_t events; /* that no other entry has */
    uint64_t chain;  /* of their pieces in the author's spool */
    uint64_t author; /* a rank of a run; the first run's leader is 0 */
    uint64_t check;
} journal_entry;

typedef struct {
    journal_entry *items;
    size_t count;
} entry_list;

/* Starts as {0}. */
typedef struct {
    const seaheat_run_options *run; /* NULL unless it is open */
    job_stagings stagings;
    identified_job job; /* which is printed only while the journal is opened */
    uint32_t author;
    bool is_durable; /* a job of one cell keeps its results in memory, and is soon done again */
    bool has_begun;  /* a pass, so the outputs are laid out */
    bool has_file;
    bool has_failed;       /* a sync, which tells only once that something was lost */
    const stage *progress; /* during a pass */
    double start;
    double last_checkpoint;
    entry_list earlier; /* of other runs */

    /* If set, writes to working files what the entries so far tell of, but only memory has. */
    seaheat_status (*save_held)(void *holder, seaheat_error *error);
    void *holder;

    pthread_mutex_t lock; /* over what follows */
    entry_list own;
    size_t sealed; /* entries that are saved, or being saved */
    arena memory;
} journal;

/* Whether a stopped run has left finished work in a job's first staging. */
bool holds_work(staging *first);

/* Collective. Takes up the stagings' finished work if the job is to resume, and otherwise clears
 * them. Where their files exist, or are the leader's to make, it marks the stagings as reused. */
seaheat_status journal_open(journal *self, const job_stagings *stagings, identified_job job,
                            const seaheat_run_options *run, seaheat_error *error);

/* Once the outputs are laid out. Has `progress` make the checkpoints. */
seaheat_status journal_begin_pass(journal *self, stage *progress, finished_map *finished,
                                  seaheat_error *error);

/* Thread-safe. Fills in the last two members. */
seaheat_status journal_record(journal *self, journal_entry entry, seaheat_error *error);

/* Collective, after the pass: the events of all runs and ranks. */
seaheat_status journal_count_events(journal *self, uint64_t *events, seaheat_error *error);

/* Collective, before the job starts over: nothing can be resumed from now on. */
seaheat_status journal_abandon(journal *self, seaheat_error *error);

/* The same before the stagings are committed, but first every rank forces the outputs to the disk
 * and sees that no input has changed. So no output gets its name unless all are whole and right,
 * and a kill meanwhile loses no checkpoint. */
seaheat_status journal_retire(journal *self, seaheat_error *error);

/* Collective, in place of ranks_conclude and before the stagings are closed. Has them kept if the
 * job has failed and its work is wanted. The journal need not be open. */
seaheat_status journal_conclude(journal *self, const seaheat_run_options *run,
                                seaheat_status status, seaheat_error *error);

void journal_close(journal *self);

#endif
