#include "output/write_back.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"

enum {
    PAUSE_MILLISECONDS = 200,
    STRETCH_BYTES = 64 * MIB, /* a call waits for room in the disk's queue, and cannot be stopped */
    FEW_DESCRIPTORS = 64      /* of which the job may need every one */
};

/* One write dirties all of a mapped region, so sending it before it is full would be in vain. */
static off_t ready_bytes(const mapping *mapped, off_t start)
{
    off_t bytes = 0;
    while (bytes < STRETCH_BYTES &&
           !(mapped && is_being_filled(mapped, (uint64_t)(start + bytes)))) {
        bytes += REGION_BYTES;
    }
    return bytes;
}

static void send_file(write_back *self, const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }
    struct stat facts;
    const off_t end = fstat(descriptor, &facts) == 0 ? facts.st_size : 0;
    for (off_t start = 0, bytes; start < end && !self->is_stopping;
         start += bytes > 0 ? bytes : (off_t)REGION_BYTES) {
        bytes = ready_bytes(self->mapped, start);
        /* Any other failure means a system without this call. */
        if (bytes > 0 && sync_file_range(descriptor, start, bytes, SYNC_FILE_RANGE_WRITE) != 0 &&
            (errno == EIO || errno == ENOSPC || errno == EDQUOT)) {
            self->cause = errno;
        }
    }
    /* Lustre tells of a failed write once, to whoever closes the file next. */
    if (close(descriptor) != 0) {
        self->cause = errno;
    }
}

void write_back_now(write_back *self)
{
    for (const output_file *file = self->files; file; file = file->next) {
        send_file(self, file->path);
    }
}

static void take_step(void *self)
{
    write_back_now(self);
}

seaheat_status write_back_start(write_back *self, seaheat_error *error)
{
    return sysconf(_SC_OPEN_MAX) < FEW_DESCRIPTORS
               ? SEAHEAT_OK
               : ticker_start(take_step, self, PAUSE_MILLISECONDS, &self->thread, error);
}

void write_back_stop(write_back *self)
{
    self->is_stopping = true;
    ticker_stop(self->thread);
    self->thread = NULL;
    self->is_stopping = false;
}
