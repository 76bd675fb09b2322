#include "storage/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "storage/header.h"

enum {
    DEEPEST = MAX_RANK + 8 /* an array's keys, within some groups */
};

bool is_store(const char *path)
{
    static const char *const marks[] = {"zarr.json", ".zgroup", ".zarray"};
    for (size_t i = 0; i < sizeof marks / sizeof marks[0]; i++) {
        char mark[PATH_MAX];
        if (snprintf(mark, sizeof mark, "%s/%s", path, marks[i]) < PATH_MAX &&
            access(mark, F_OK) == 0) {
            return true;
        }
    }
    return false;
}

typedef struct {
    DIR *open[DEEPEST];
    size_t ends[DEEPEST]; /* of their paths in the key */
    int depth;
    char key[DEEPEST * (NAME_MAX + 1) + 1];
} walk;

static int enter(walk *self, int parent, const char *name, size_t end)
{
    if (self->depth == DEEPEST) {
        return ELOOP;
    }
    const int flags = O_RDONLY | O_CLOEXEC | O_DIRECTORY | (self->depth > 1 ? O_NOFOLLOW : 0);
    const int descriptor = openat(parent, name, flags);
    if (descriptor < 0) {
        return errno;
    }
    self->open[self->depth] = fdopendir(descriptor);
    if (!self->open[self->depth]) {
        close(descriptor);
        return ENOMEM;
    }
    self->ends[self->depth++] = end;
    return 0;
}

static int take_entry(walk *self, file_visitor visit, void *context)
{
    DIR *folder = self->open[self->depth - 1];
    errno = 0;
    const struct dirent *entry = readdir(folder);
    if (!entry) {
        const int cause = errno;
        closedir(self->open[--self->depth]);
        return cause;
    }
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) {
        return 0;
    }
    char *end = stpcpy(self->key + self->ends[self->depth - 1], entry->d_name);
    struct stat facts;
    if (fstatat(dirfd(folder), entry->d_name, &facts, 0) != 0) {
        return errno;
    }
    if (!S_ISDIR(facts.st_mode)) {
        return visit(context, self->key, &facts);
    }
    *end++ = '/';
    return enter(self, dirfd(folder), entry->d_name, (size_t)(end - self->key));
}

int walk_folder(int parent, const char *name, file_visitor visit, void *context)
{
    walk self = {0};
    int cause = enter(&self, parent, name, 0);
    while (cause == 0 && self.depth > 0) {
        cause = take_entry(&self, visit, context);
    }
    while (self.depth > 0) {
        closedir(self.open[--self.depth]);
    }
    return cause;
}

static int add_facts(void *context, const char *key, const struct stat *facts)
{
    (void)key;
    struct stat *all = context;
    const struct timespec own = facts->st_mtim;
    const struct timespec last = all->st_mtim;
    all->st_size = (off_t)((uint64_t)all->st_size + (uint64_t)facts->st_size);
    all->st_mtim =
        (own.tv_sec != last.tv_sec ? own.tv_sec > last.tv_sec : own.tv_nsec > last.tv_nsec) ? own
                                                                                            : last;
    return 0;
}

int stat_input(const char *path, struct stat *facts)
{
    if (stat(path, facts) != 0) {
        return errno;
    }
    if (!S_ISDIR(facts->st_mode) || !is_store(path)) {
        return 0;
    }
    facts->st_size = 0;
    facts->st_mtim = (struct timespec){0};
    return walk_folder(AT_FDCWD, path, add_facts, facts);
}
