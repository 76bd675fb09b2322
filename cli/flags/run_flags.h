/* The flags that say how a job runs. */
#ifndef SEAHEAT_CLI_FLAGS_RUN_FLAGS_H
#define SEAHEAT_CLI_FLAGS_RUN_FLAGS_H

#include "flags/arguments.h"
#include "seaheat.h"

extern const flag_group thread_flags; /* --threads, --memory and --quiet, for every long command */
extern const flag_group engine_flags; /* back end, devices, --resume, --dry-run and --report */

typedef struct {
    seaheat_run_options options;
    int devices[SEAHEAT_MAX_DEVICES];
} run_settings;

/* Reads both groups, and attaches the console. False after a message. */
bool read_run_flags(const arguments *given, run_settings *run);

/* For a job that ranks share. False after a message, where a launcher has started tasks that would
 * each do all of it. */
bool join_ranks(run_settings *run);

/* The library checks its options before it looks for input, so a dry run on no file tries them
 * anywhere, at once. Without an output it stays a real run, which the library refuses. */
void prepare_rehearsal(seaheat_input_options *input, seaheat_run_options *run, bool has_output);

/* False after the message of wrong usage. Other failures may not recur where the job runs. */
bool judge_rehearsal(seaheat_status status, const seaheat_error *error);

#endif
