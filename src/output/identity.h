/* Each staging folder of a job has an identity, which says in plain text what job its files are of.
 */
#ifndef SEAHEAT_OUTPUT_IDENTITY_H
#define SEAHEAT_OUTPUT_IDENTITY_H

#include <stdio.h>

#include "output/staging.h"
#include "source/source.h"
#include "storage/file.h"

enum {
    MAX_STAGES = 5
};

/* The first holds the working files, and is an output only if it is alone. */
typedef struct {
    staging *items[MAX_STAGES];
    size_t count;
    const char *output; /* that messages name */
} job_stages;

typedef struct {
    day_source *source;     /* prepared */
    file_pool *other_input; /* such as a saved climatology; may be NULL */
    /* Two jobs with the same text have the same result. Each line can follow "the run had", and the
     * last ones list files. */
    void (*print)(FILE *text, const void *context);
    const void *context;
} identified_job;

/* Clears the stages, and marks them as those of a new run. */
seaheat_status write_identities(const job_stages *stages, const identified_job *job,
                                seaheat_error *error);

/* Fails if a stage has the identity of another job. Tells whether all have that of one run. */
seaheat_status compare_identities(const job_stages *stages, const identified_job *job,
                                  bool *is_same_run, seaheat_error *error);

/* For a job that is to resume, before its archive is prepared: has it skip the files which the
 * identified run had found damaged. */
seaheat_status recall_damage(staging *first, day_source *source, seaheat_error *error);

/* Collective: fails unless every rank can write to the leader's identified stages. */
seaheat_status check_stages_are_shared(const job_stages *stages, const seaheat_run_options *run,
                                       seaheat_error *error);

/* For a stage whose kept files cannot be read, for that errno value. */
seaheat_status cannot_resume(const staging *stage, int cause, seaheat_error *error);

#endif
