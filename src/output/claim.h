/* One run's claim on a staging folder.
 *
 * flock is not enough: on GPFS, and on Lustre mounted localflock, it holds only within a node, and
 * some file systems have none. So the claim is a file that names its process, and that is touched
 * every second. On the same machine, a rival asks whether that process lives. From another, it
 * watches the file, and takes over only after a long silence. */
#ifndef SEAHEAT_OUTPUT_CLAIM_H
#define SEAHEAT_OUTPUT_CLAIM_H

#include <sys/types.h>

#include "base/threads.h"

/* The caller sets the first two members, and zeroes the others. */
typedef struct {
    const char *path;
    const char *output; /* that messages name */
    bool is_own;
    int descriptor;
    ino_t inode;
    ticker *heartbeat;
} claim;

/* Fails if another run has it. Whether or not it fails, it is to be released. */
seaheat_status claim_take(claim *self, const seaheat_run_options *run, seaheat_error *error);

/* For the other ranks, once the leader has taken it. */
seaheat_status claim_join(claim *self, seaheat_error *error);

/* Fails if it was removed, or taken over while this run was suspended. */
seaheat_status claim_check(const claim *self, seaheat_error *error);

/* Whether this process has taken it, and has it still. */
bool claim_is_held(const claim *self);

void claim_release(claim *self);

#endif
