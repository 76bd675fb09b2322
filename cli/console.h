/* Messages, progress and signals. Results go to standard output, all of this to standard error. */
#ifndef SEAHEAT_CLI_CONSOLE_H
#define SEAHEAT_CLI_CONSOLE_H

#include "seaheat.h"

enum {
    EXIT_USAGE = 2
};

/* Prints one error message. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a rank that is not the leader: no message or result shows from here on. */
void console_silence(void);

/* The exit code for a job's status, having printed the message of a failure. */
int conclude(seaheat_status status, const seaheat_error *error);

/* Shows the job's progress and messages (warnings alone if `quiet`), and lets a signal cancel it so
 * that it cleans up. A second Ctrl-C ends the process at once. */
void console_attach(seaheat_run_options *run, bool quiet);

/* Ends the process by the signal that has cancelled a job, if one has, as a shell expects. */
void console_end(void);

/* Clears the progress line, before other output. */
void console_clear(void);

/* Both end the process if memory has run out. */
void *allocated(void *memory) __attribute__((returns_nonnull));
char *allocate_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
