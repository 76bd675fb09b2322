#include "output/staging.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/ranks.h"
#include "base/text.h"
#include "base/threads.h"

typedef struct {
    const char *from;
    const char *to;
} move;

struct staging {
    arena memory;
    const char *given;
    const char *target; /* absolute, with links resolved, so that a link stays a link */
    const char *folder;
    output_kind kind;
    int lock; /* -1 unless the folder is this process's */
    bool is_kept;
    bool is_reused;
    const char **files; /* every path that was named */
    size_t file_count;
    move *moves;
    size_t move_count;
};

const char staging_label_name[] = "label";
static const char lock_name[] = ".lock";

seaheat_status cannot_write(const char *path, int cause, seaheat_error *error)
{
    const bool is_full = cause == ENOSPC || cause == EDQUOT;
    return FAIL(error, SEAHEAT_ERROR_OUTPUT, "%s: cannot write: %s%s", path, strerror(cause),
                is_full ? "; free some space, or write elsewhere" : "");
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

static seaheat_status resolve_target(staging *self, seaheat_error *error)
{
    char resolved[PATH_MAX];
    if (realpath(self->given, resolved)) {
        self->target = arena_print(&self->memory, "%s", resolved);
        return self->target ? SEAHEAT_OK : OUT_OF_MEMORY(error);
    }
    char *path = arena_print(&self->memory, "%s%s", *self->given == '/' ? "" : "./", self->given);
    if (!path) {
        return OUT_OF_MEMORY(error);
    }
    char *slash = strrchr(path, '/');
    while (self->kind == OUTPUT_FOLDER && slash[1] == '\0') {
        *slash = '\0';
        slash = strrchr(path, '/');
    }
    *slash = '\0';
    if (!realpath(*path ? path : "/", resolved)) {
        return errno == ENOENT ? FAIL(error, SEAHEAT_ERROR_OUTPUT,
                                      "%s: cannot write: the folder %s does not exist; create it",
                                      self->given, path)
                               : cannot_write(self->given, errno, error);
    }
    self->target = arena_print(&self->memory, "%s/%s", resolved, slash + 1);
    return self->target ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status choose_folder(staging *self, seaheat_error *error)
{
    struct stat found;
    const bool exists = stat(self->target, &found) == 0;
    if (exists && self->kind == OUTPUT_FILE && !S_ISREG(found.st_mode)) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT, "%s: is %s; name a file to write", self->given,
                    S_ISDIR(found.st_mode) ? "a folder" : "a device or a pipe");
    }
    if (exists && self->kind == OUTPUT_FOLDER && !S_ISDIR(found.st_mode)) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT, "%s: is a file, but this output is a folder",
                    self->given);
    }
    const char *name = file_name(self->target);
    /* An existing folder may be a mount point, or the only place where its user can write. */
    self->folder = exists && self->kind == OUTPUT_FOLDER
                       ? arena_print(&self->memory, "%s/.seaheat.partial", self->target)
                       : arena_print(&self->memory, "%.*s.%.200s.partial",
                                     (int)(name - self->target), self->target, name);
    return self->folder ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static seaheat_status claim_folder(staging *self, seaheat_error *error)
{
    const char *lock_path = staging_scratch(self, lock_name);
    if (!lock_path) {
        return OUT_OF_MEMORY(error);
    }
    struct stat found;
    if (mkdir(self->folder, 0777) != 0 && errno != EEXIST) {
        return cannot_write(self->given, errno, error);
    }
    /* The folder is about to be emptied, so it must not lead anywhere else. */
    if (lstat(self->folder, &found) != 0 || !S_ISDIR(found.st_mode)) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT, "%s: cannot write: %s is in the way; remove it",
                    self->given, self->folder);
    }
    const int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        const int cause = errno;
        rmdir(self->folder);
        return cannot_write(self->given, cause, error);
    }
    /* Any other failure means a file system without locks, such as Lustre mounted noflock. */
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock);
        return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                    "%s: another run is writing it; wait for that, or write elsewhere",
                    self->given);
    }
    self->lock = lock;
    return SEAHEAT_OK;
}

bool staging_has_label(staging *self)
{
    const char *label = staging_scratch(self, staging_label_name);
    return label && access(label, F_OK) == 0;
}

void staging_unlabel(staging *self)
{
    const char *label = self->lock >= 0 ? staging_scratch(self, staging_label_name) : NULL;
    if (label) {
        unlink(label);
    }
    self->is_kept = false;
}

void staging_keep(staging *self)
{
    self->is_kept = true;
}

void staging_clear(staging *self)
{
    staging_unlabel(self); /* first, so that a labelled folder is always whole */
    DIR *folder = self->lock >= 0 ? opendir(self->folder) : NULL;
    if (!folder) {
        return;
    }
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcmp(entry->d_name, lock_name) != 0) {
            unlinkat(dirfd(folder), entry->d_name, 0);
        }
    }
    closedir(folder);
}

static seaheat_status prepare(staging *self, const char *path, bool leads, seaheat_error *error)
{
    if (!path || !*path) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "no output is named; pass -o OUTPUT");
    }
    self->given = arena_print(&self->memory, "%s", path);
    if (!self->given) {
        return OUT_OF_MEMORY(error);
    }
    TRY(resolve_target(self, error));
    TRY(choose_folder(self, error));
    if (!leads) {
        return SEAHEAT_OK;
    }
    /* Named now, so that lack of memory cannot later pass for lack of a label. */
    if (!staging_scratch(self, staging_label_name)) {
        return OUT_OF_MEMORY(error);
    }
    TRY(claim_folder(self, error));
    self->is_kept = staging_has_label(self);
    if (!self->is_kept) {
        staging_clear(self);
    }
    return SEAHEAT_OK;
}

seaheat_status staging_open(const char *path, output_kind kind, const seaheat_run_options *run,
                            staging **opened, seaheat_error *error)
{
    staging *self = malloc(sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    *self = (staging){.kind = kind, .lock = -1};
    const seaheat_status status = prepare(self, path, is_leader(run), error);
    if (status != SEAHEAT_OK) {
        staging_close(self);
        return status;
    }
    *opened = self;
    return SEAHEAT_OK;
}

seaheat_status staging_check_space(const staging *self, uint64_t bytes, seaheat_error *error)
{
    struct statvfs disk;
    if (statvfs(self->folder, &disk) != 0 || disk.f_blocks == 0) {
        return SEAHEAT_OK; /* it does not say; writing will tell */
    }
    const uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    if (free_bytes < bytes) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                    "%s: not enough space on the disk: writing it takes %s, and %s are free; free "
                    "some space, or write elsewhere",
                    self->given, size_text(bytes).text, size_text(free_bytes).text);
    }
    return SEAHEAT_OK;
}

const char *staging_scratch(staging *self, const char *name)
{
    for (size_t i = 0; i < self->file_count; i++) {
        if (strcmp(self->files[i] + strlen(self->folder) + 1, name) == 0) {
            return self->files[i];
        }
    }
    const char *path = arena_print(&self->memory, "%s/%s", self->folder, name);
    const char **files = arena_grow(&self->memory, self->files, self->file_count, sizeof *files);
    if (!path || !files) {
        return NULL;
    }
    self->files = files;
    return files[self->file_count++] = path;
}

const char *staging_add(staging *self, const char *name)
{
    const move added = {
        .from = staging_scratch(self, name ? name : "output"),
        .to = name ? arena_print(&self->memory, "%s/%s", self->target, name) : self->target,
    };
    move *moves = arena_grow(&self->memory, self->moves, self->move_count, sizeof *moves);
    if (!moves || !added.from || !added.to) {
        return NULL;
    }
    self->moves = moves;
    moves[self->move_count++] = added;
    return added.from;
}

const char *staging_first_file(const staging *self)
{
    return self->moves[0].from;
}

const char *staging_target(const staging *self)
{
    return self->given;
}

const char *staging_folder(const staging *self)
{
    return self->folder;
}

void staging_reuse(staging *self)
{
    self->is_reused = true;
}

bool staging_is_reused(const staging *self)
{
    return self->is_reused;
}

/* Returns 0 or an errno value. Some file systems cannot sync a folder, and need not. */
static int sync_path(const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == ENOENT ? 0 : errno;
    }
    const int cause = fdatasync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    return cause;
}

seaheat_status staging_sync(const staging *self, seaheat_error *error)
{
    int cause = sync_path(self->folder);
    for (size_t i = 0; i < self->file_count && cause == 0; i++) {
        /* Where locks are fcntl's in disguise, closing any descriptor of the file drops them. */
        cause = strcmp(file_name(self->files[i]), lock_name) == 0 ? 0 : sync_path(self->files[i]);
    }
    return cause == 0 ? SEAHEAT_OK : cannot_write(self->given, cause, error);
}

static seaheat_status move_file(void *context, size_t index, int thread, seaheat_error *error)
{
    (void)thread;
    const move *file = &((const staging *)context)->moves[index];
    /* Freeing the older file takes far longer than the rename. Held open, it is freed at the close,
     * outside the lock that renames between folders share. */
    const int older = open(file->to, O_PATH | O_CLOEXEC);
    const int cause = rename(file->from, file->to) == 0 ? 0 : errno;
    if (older >= 0) {
        close(older);
    }
    return cause == 0 ? SEAHEAT_OK : cannot_write(file->to, cause, error);
}

seaheat_status staging_commit(staging *self, const seaheat_run_options *run, seaheat_error *error)
{
    if (!is_leader(run)) {
        return SEAHEAT_OK;
    }
    for (size_t i = 0; i < self->move_count; i++) {
        struct stat found;
        if (lstat(self->moves[i].to, &found) == 0 && S_ISDIR(found.st_mode)) {
            return cannot_write(self->moves[i].to, EISDIR, error);
        }
    }
    if (self->kind == OUTPUT_FOLDER && mkdir(self->target, 0777) != 0 && errno != EEXIST) {
        return cannot_write(self->given, errno, error);
    }
    const seaheat_run_options to_the_end = {.threads = run->threads};
    return parallel_for(&to_the_end, "", self->move_count, move_file, self, error);
}

void staging_close(staging *self)
{
    if (!self) {
        return;
    }
    if (self->lock >= 0 && self->is_kept) {
        close(self->lock);
    } else if (self->lock >= 0) {
        staging_clear(self);
        const char *lock_path = staging_scratch(self, lock_name);
        close(self->lock); /* first, or NFS keeps the file under another name */
        if (lock_path) {
            unlink(lock_path);
        }
        rmdir(self->folder);
    }
    arena_free(&self->memory);
    free(self);
}
