#include "output/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

static const char *remedy_for(int cause)
{
    if (cause == ENOSPC || cause == EDQUOT) {
        return "; free some space, or write elsewhere";
    }
    return cause == EMFILE ? "; raise `ulimit -n`" : "";
}

seaheat_status cannot_write(const char *path, int cause, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_OUTPUT, "%s: cannot write: %s%s", path, strerror(cause),
                remedy_for(cause));
}

seaheat_status judge_write(const char *path, int cause, seaheat_error *error)
{
    return cause == 0 ? SEAHEAT_OK : cannot_write(path, cause, error);
}

int reserve_room(int descriptor, uint64_t bytes)
{
    const int cause = fallocate(descriptor, 0, 0, (off_t)bytes) == 0 ? 0 : errno;
    return cause == ENOSPC || cause == EDQUOT ? cause : 0;
}

int write_all(int descriptor, const void *data, size_t count, uint64_t offset)
{
    const char *bytes = data;
    while (count > 0) {
        const ssize_t written = pwrite(descriptor, bytes, count, (off_t)offset);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        const size_t step = written > 0 ? (size_t)written : 0;
        bytes += step;
        offset += step;
        count -= step;
    }
    return 0;
}

static int sync_and_close(int descriptor)
{
    /* Some file systems cannot sync, and need not. */
    const bool is_synced = fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
    const int cause = is_synced ? 0 : errno;
    return close(descriptor) == 0 || cause != 0 ? cause : errno;
}

int append_and_sync(const char *path, const void *data, size_t count)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    const off_t end = lseek(descriptor, 0, SEEK_END);
    const int cause = end < 0 ? errno : write_all(descriptor, data, count, (uint64_t)end);
    const int late_cause = sync_and_close(descriptor);
    return cause != 0 ? cause : late_cause;
}

static int sync_path(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? errno : sync_and_close(descriptor);
}

int sync_file(const char *path)
{
    const int cause = sync_path(path);
    return cause == ENOENT ? 0 : cause;
}

int sync_folder(const char *path)
{
    const int cause = sync_path(path);
    return cause == EACCES ? 0 : cause; /* a drop box, which can be written but not opened */
}

int sync_parent(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return sync_folder(dirname(copy));
}
