/* The files that a journal's entries rest on. Each author lists their lengths at every checkpoint,
 * so that a later run sees whether one has been deleted or cut since. */
#ifndef SEAHEAT_OUTPUT_KEPT_FILES_H
#define SEAHEAT_OUTPUT_KEPT_FILES_H

#include "output/identity.h"

/* Forces the stages to the disk, and then adds to the author's list. The first call replaces any
 * list that a run left which had no entries yet. */
seaheat_status keep_files(const job_stages *stages, uint32_t author, bool is_first,
                          seaheat_error *error);

bool are_files_whole(const job_stages *stages, uint32_t author);

#endif
