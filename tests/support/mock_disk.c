/* Preloaded into the program, to stand for file systems that are not at hand.
 *
 *     MOCK_LOG         a file that gets a line for each sync, write-back and rename
 *     MOCK_FAIL_SYNC   the first sync of a path that ends so fails; Linux too tells only once
 *     MOCK_FAIL_CLOSE  closing such a path fails, if it was open for writing
 *     MOCK_FLOCK       flock locks nothing, and gives this errno value or 0
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    char text[PATH_MAX];
} path;

static path path_of(int descriptor)
{
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    path found = {""};
    return readlink(link, found.text, sizeof found.text - 1) > 0 ? found : (path){""};
}

static bool is_chosen(const char *variable, int descriptor)
{
    const char *ending = getenv(variable);
    const path own = path_of(descriptor);
    const size_t length = strlen(own.text);
    return ending && length >= strlen(ending) &&
           strcmp(own.text + length - strlen(ending), ending) == 0;
}

static void note(const char *call, const char *first, const char *second)
{
    const char *name = getenv("MOCK_LOG");
    const int log = name ? open(name, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    if (log >= 0) {
        dprintf(log, "%d\t%s\t%s\t%s\n", getpid(), call, first, second);
        syscall(SYS_close, log);
    }
}

static int fail(int cause)
{
    errno = cause;
    return cause == 0 ? 0 : -1;
}

#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int fsync(int descriptor)
{
    static atomic_flag has_failed = ATOMIC_FLAG_INIT;
    note("sync", path_of(descriptor).text, "");
    const bool fails =
        is_chosen("MOCK_FAIL_SYNC", descriptor) && !atomic_flag_test_and_set(&has_failed);
    return fail(fails ? EIO : 0);
}

int sync_file_range(int descriptor, off64_t start, off64_t bytes, unsigned flags)
{
    (void)start;
    (void)bytes;
    (void)flags;
    note("write-back", path_of(descriptor).text, "");
    return 0;
}

int rename(const char *from, const char *to)
{
    note("rename", from, to);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int close(int descriptor)
{
    const bool fails = is_chosen("MOCK_FAIL_CLOSE", descriptor) &&
                       (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    const int result = (int)syscall(SYS_close, descriptor);
    return fails ? fail(EDQUOT) : result;
}

int flock(int descriptor, int operation)
{
    const char *answer = getenv("MOCK_FLOCK");
    return answer ? fail((int)strtol(answer, NULL, 10))
                  : (int)syscall(SYS_flock, descriptor, operation);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility pop
