#include "output/claim.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/machine.h"
#include "base/process.h"
#include "base/threads.h"
#include "output/disk.h"

enum {
    HEARTBEAT_MILLISECONDS = 1000,
    SILENCE_SECONDS = 30, /* for which a rival watches */
    STALE_SECONDS = 600   /* more than the clocks of a cluster's nodes differ by */
};

static seaheat_status refuse(const claim *self, const char *host, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                "%s: another run%s%s is writing it; wait for that, or write elsewhere",
                self->output, *host ? " on " : "", host);
}

/* ---- Another run's claim ------------------------------------------------------------------- */

/* By opening it, since NFS answers a mere stat from its cache. */
static bool is_unchanged(const char *path, const struct stat *before)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    struct stat now;
    const bool is_same = fstat(descriptor, &now) == 0 && now.st_ino == before->st_ino &&
                         memcmp(&now.st_mtim, &before->st_mtim, sizeof now.st_mtim) == 0;
    close(descriptor);
    return is_same;
}

static seaheat_status await_silence(const claim *self, const struct stat *first, const char *host,
                                    const seaheat_run_options *run, seaheat_error *error)
{
    tell(run, SEAHEAT_NOTE, "%s: waiting up to %d s to see whether a run%s%s is still writing it",
         self->output, SILENCE_SECONDS, *host ? " on " : "", host);
    const double start = seconds_now();
    while (seconds_now() - start < SILENCE_SECONDS && is_unchanged(self->path, first)) {
        const double fraction = (seconds_now() - start) / SILENCE_SECONDS;
        TRY(check_progress(run, "waiting for another run", fraction, error));
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    return SEAHEAT_OK;
}

/* Holds the file's lock meanwhile, so that one node's rivals do not both replace it. */
static seaheat_status remove_if_ended(const claim *self, int descriptor,
                                      const seaheat_run_options *run, seaheat_error *error)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0) {
        return cannot_write(self->output, errno, error);
    }
    const process_name owner = read_process_name(descriptor);
    const process_state state = find_process(&owner);
    const char *host = state == PROCESS_ELSEWHERE ? owner.host : "";
    /* Any other failure means a file system without locks. */
    if ((flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        state == PROCESS_LIVES) {
        return refuse(self, host, error);
    }
    if (state == PROCESS_ELSEWHERE && time(NULL) - facts.st_mtime < STALE_SECONDS) {
        TRY(await_silence(self, &facts, host, run, error));
    }
    if (!is_unchanged(self->path, &facts)) {
        return refuse(self, host, error);
    }
    return unlink(self->path) == 0 ? SEAHEAT_OK : cannot_write(self->output, errno, error);
}

/* ---- This run's ---------------------------------------------------------------------------- */

static void beat(void *context)
{
    futimens(((const claim *)context)->descriptor, NULL);
}

seaheat_status claim_take(claim *self, const seaheat_run_options *run, seaheat_error *error)
{
    const int earlier = open(self->path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (earlier >= 0) {
        const seaheat_status status = remove_if_ended(self, earlier, run, error);
        close(earlier);
        TRY(status);
    } else if (errno != ENOENT) {
        return cannot_write(self->output, errno, error);
    }
    const process_name own = own_process_name();
    self->descriptor = open(self->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (self->descriptor < 0) {
        return errno == EEXIST ? refuse(self, "", error) : cannot_write(self->output, errno, error);
    }
    self->is_own = true;
    flock(self->descriptor, LOCK_EX | LOCK_NB); /* where it works, it spares a rival the wait */
    TRY(claim_join(self, error));
    if (!write_process_name(self->descriptor, &own)) {
        return cannot_write(self->output, errno, error);
    }
    return ticker_start(beat, self, HEARTBEAT_MILLISECONDS, &self->heartbeat, error);
}

seaheat_status claim_join(claim *self, seaheat_error *error)
{
    struct stat facts;
    if (stat(self->path, &facts) != 0) {
        return cannot_write(self->output, errno, error);
    }
    self->inode = facts.st_ino;
    return SEAHEAT_OK;
}

seaheat_status claim_check(const claim *self, seaheat_error *error)
{
    struct stat facts;
    /* An NFS server may give a removed file's number to the next. */
    const bool is_removed =
        self->is_own && (fstat(self->descriptor, &facts) != 0 || facts.st_nlink == 0);
    if (is_removed || stat(self->path, &facts) != 0 || facts.st_ino != self->inode) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                    "%s: its hidden folder was removed, or another run took it over while this one "
                    "was suspended; run the job again",
                    self->output);
    }
    return SEAHEAT_OK;
}

bool claim_is_held(const claim *self)
{
    return self->is_own && claim_check(self, NULL) == SEAHEAT_OK;
}

void claim_release(claim *self)
{
    if (!self->is_own) {
        return;
    }
    ticker_stop(self->heartbeat);
    const bool is_held = claim_is_held(self);
    close(self->descriptor); /* first, or NFS keeps the file under another name */
    if (is_held) {
        unlink(self->path);
    }
    self->is_own = false;
}
