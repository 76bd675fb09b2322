/* The faults that stop a job. A job fails on the first, and an inspection lists them. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_CHECKS_H
#define SEAHEAT_SOURCE_ARCHIVE_CHECKS_H

#include "source/archive/timeline.h"

typedef seaheat_status (*record_check)(const catalog *files, const timeline *record,
                                       seaheat_error *error);

extern const record_check record_checks[]; /* ends with NULL */

/* Fails with a file's fault, and what mends it. */
seaheat_status refuse_damaged(const char *fault, seaheat_error *error);

#endif
