/* Option structs that grow: each starts with the size that its caller was compiled with. */
#ifndef SEAHEAT_BASE_OPTIONS_H
#define SEAHEAT_BASE_OPTIONS_H

#include "seaheat.h"

/* A caller may pass no error, but a job reads the messages of its own steps, and plugins write
 * theirs unchecked. So every public job starts with `error = ERROR_OR_SPARE(error)`. */
#define ERROR_OR_SPARE(error) ((error) ? (error) : &(seaheat_error){""})

/* Fills a caller's struct of `size` bytes from the library's own, and stamps it with that size. */
void options_export(void *theirs, size_t size, const void *ours, size_t our_size);

/* Fails unless a caller's struct, which may be NULL, has a size that this library knows. */
seaheat_status options_check(const void *theirs, size_t our_size, seaheat_error *error);

/* Lays a caller's struct, which may be NULL or older and shorter, over the defaults in `ours`. */
seaheat_status options_import(void *ours, size_t our_size, const void *theirs,
                              seaheat_error *error);

/* Imports and checks, and settles `backend`, `threads` and `memory_bytes` where left open. The job
 * runs in this process alone. */
seaheat_status run_options_import(seaheat_run_options *ours, const seaheat_run_options *theirs,
                                  seaheat_error *error);

/* The same for a job that its ranks share, which this begins. Conclude it in any case. */
seaheat_status shared_run_options_import(seaheat_run_options *ours,
                                         const seaheat_run_options *theirs, seaheat_error *error);

#endif
