#include "saving.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"

/* All return 0, or an errno value. */

static int finish(int descriptor, bool syncs)
{
    /* A pipe cannot be synced, nor can some file systems. */
    const bool is_synced = !syncs || fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
    const int cause = is_synced ? 0 : errno;
    return close(descriptor) == 0 || cause != 0 ? cause : errno;
}

static int write_and_finish(int descriptor, const char *bytes, size_t count, bool syncs)
{
    for (size_t done = 0; done < count;) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes + done, count - done));
        if (written < 0) {
            const int cause = errno == EPIPE ? 0 : errno;
            close(descriptor);
            return cause;
        }
        done += (size_t)written;
    }
    return finish(descriptor, syncs);
}

static int sync_folder(const char *folder)
{
    const int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == EACCES ? 0 : errno; /* a drop box, which can be written but not opened */
    }
    return finish(descriptor, true);
}

static int replace(const char *target, char *draft, const char *bytes, size_t count, bool syncs)
{
    const int descriptor = mkstemp(draft);
    if (descriptor < 0) {
        return errno;
    }
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask); /* some file systems have no modes */
    int cause = write_and_finish(descriptor, bytes, count, syncs);
    if (cause == 0 && rename(draft, target) == 0) {
        return syncs ? sync_folder(dirname(draft)) : 0;
    }
    cause = cause != 0 ? cause : errno;
    unlink(draft);
    return cause;
}

static bool is_open_as(int descriptor, const struct stat *file)
{
    struct stat stream;
    return fstat(descriptor, &stream) == 0 && stream.st_ino == file->st_ino &&
           stream.st_dev == file->st_dev;
}

/* Such as /dev/stdout, wherever that leads. */
static bool is_stream(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 &&
           (!S_ISREG(found.st_mode) || is_open_as(STDOUT_FILENO, &found) ||
            is_open_as(STDERR_FILENO, &found));
}

int save_file(const char *path, const char *bytes, size_t count, bool syncs)
{
    if (is_stream(path)) {
        const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        return descriptor < 0 ? errno : write_and_finish(descriptor, bytes, count, syncs);
    }
    char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    char *draft = allocate_text("%s.XXXXXX", target);
    const int cause = replace(target, draft, bytes, count, syncs);
    free(draft);
    free(resolved);
    return cause;
}
