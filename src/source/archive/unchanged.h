/* Making sure that a job has read one version of its input. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_UNCHANGED_H
#define SEAHEAT_SOURCE_ARCHIVE_UNCHANGED_H

#include "source/archive/archive.h"

/* Fails if a file of the record was changed, replaced or removed since this process opened it.
 * Every rank must call it, after the job's last read. */
seaheat_status archive_check_unchanged(const archive *self, seaheat_error *error);

#endif
