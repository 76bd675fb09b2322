/* A job in words: two jobs with the same text have the same result. */
#ifndef SEAHEAT_PASS_JOB_TEXT_H
#define SEAHEAT_PASS_JOB_TEXT_H

#include "output/identity.h"
#include "product/saved.h"
#include "source/source.h"

typedef struct {
    day_source *source; /* prepared */
    const seaheat_output_options *output;
    const seaheat_climatology_options *settings; /* settled; NULL where there is a saved one */
    const saved_result *saved;
    /* Of detection alone. */
    const seaheat_detect_options *rules;
    double percentile;
    int first_day;
    int last_day;
    const seaheat_coral_options *coral; /* in place of any climatology */
} job_identity;

/* It points to the identity. */
identified_job identify_job(const job_identity *identity);

/* Of detection with a saved climatology: those lines that no new day changes. Free them. NULL when
 * memory runs out. */
char *lasting_settings(const job_identity *identity);

#endif
