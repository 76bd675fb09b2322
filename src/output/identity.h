/* Each staging folder of a job has an identity, which says in plain text what job its files are of.
 */
#ifndef SEAHEAT_OUTPUT_IDENTITY_H
#define SEAHEAT_OUTPUT_IDENTITY_H

#include <stdio.h>

#include "base/serializer.h"
#include "output/staging.h"
#include "source/source.h"
#include "storage/file.h"

enum {
    MAX_STAGINGS = 12
};

/* The first holds the working files, and is an output only if it is alone. */
typedef struct {
    staging *items[MAX_STAGINGS];
    size_t count;
    const char *output; /* that messages name */
} job_stagings;

typedef struct {
    day_source *source;     /* prepared */
    file_pool *other_input; /* such as a saved climatology; may be NULL */
    /* Two jobs with the same text have the same result. Each line can follow "the run had", and the
     * last ones list files. */
    void (*print)(FILE *text, const void *context);
    const void *context;
    bool is_resumable; /* all of its finished work lies in files */
} identified_job;

/* These functions leave what they have read or printed in `memory`. */

/* Clears the stagings, and marks them as those of a new run. */
seaheat_status write_identities(const job_stagings *stagings, const identified_job *job,
                                arena *memory, seaheat_error *error);

/* Fails if a staging has the identity of another job. Tells whether all have that of one run. */
seaheat_status compare_identities(const job_stagings *stagings, const identified_job *job,
                                  arena *memory, bool *is_same_run, seaheat_error *error);

/* For a job that is to resume, before its archive is prepared: has it skip the files which the
 * identified run had found damaged. */
seaheat_status recall_damage(staging *first, day_source *source, seaheat_error *error);

/* Collective: fails unless every rank can write to the leader's identified stagings. */
seaheat_status check_stagings_are_shared(const job_stagings *stagings,
                                         const seaheat_run_options *run, arena *memory,
                                         seaheat_error *error);

/* A file that a stopped run has kept, with a 0 after its bytes, or none if there is no such file.
 */
seaheat_status load_file(staging *staged, const char *name, arena *memory, serialized *contents,
                         seaheat_error *error);

/* For a staging whose kept files cannot be read, for that errno value. */
seaheat_status cannot_resume(const staging *staged, int cause, seaheat_error *error);

/* In kept_files.c: forces the stagings to the disk, and then adds to the author's list. The first
 * call replaces any list that a run left which had no entries yet. */
seaheat_status keep_files(const job_stagings *stagings, uint32_t author, bool is_first,
                          seaheat_error *error);

bool are_files_whole(const job_stagings *stagings, uint32_t author, arena *memory);

#endif
