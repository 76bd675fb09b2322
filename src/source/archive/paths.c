#include "source/archive/paths.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "storage/file.h"

typedef struct folder {
    const char *path;
    dev_t device;
    ino_t inode;
    struct folder *next; /* every one met is searched in turn */
} folder;

typedef struct {
    arena *memory;
    file_list *files;

    folder *folders;
    folder **end; /* of their list */
    void *known;  /* a tree that owns them, since links may lead to one again */
} search;

static seaheat_status add_file(search *walk, found_file file, seaheat_error *error)
{
    return APPEND(walk->memory, walk->files->items, walk->files->count, file, error);
}

static int by_inode(const void *left, const void *right)
{
    const folder *a = left;
    const folder *b = right;
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static seaheat_status add_folder(search *walk, const char *path, const struct stat *facts,
                                 seaheat_error *error)
{
    const folder met = {path, facts->st_dev, facts->st_ino, NULL};
    if (tfind(&met, &walk->known, by_inode)) {
        return SEAHEAT_OK;
    }
    folder *kept = malloc(sizeof *kept);
    if (!kept || !tsearch(memcpy(kept, &met, sizeof met), &walk->known, by_inode)) {
        free(kept);
        return OUT_OF_MEMORY(error);
    }
    *walk->end = kept;
    walk->end = &kept->next;
    return SEAHEAT_OK;
}

static seaheat_status add_entry(search *walk, const char *parent, const struct dirent *entry,
                                seaheat_error *error)
{
    const char *slash = parent[strlen(parent) - 1] == '/' ? "" : "/";
    char *path;
    TRY(ALLOCATE(walk->memory, path, strlen(parent) + strlen(entry->d_name) + 2, error));
    stpcpy(stpcpy(stpcpy(path, parent), slash), entry->d_name);
    /* A stat is slow on Lustre, so plain files go without. A broken link counts as a file, so that
     * it can be named as damaged. */
    struct stat facts;
    if (entry->d_type == DT_REG || stat(path, &facts) != 0) {
        return add_file(walk, (found_file){.path = path, .inode = entry->d_ino}, error);
    }
    if (S_ISREG(facts.st_mode) || (S_ISDIR(facts.st_mode) && is_store(path))) {
        return add_file(walk, (found_file){.path = path, .inode = facts.st_ino}, error);
    }
    return S_ISDIR(facts.st_mode) ? add_folder(walk, path, &facts, error) : SEAHEAT_OK;
}

static seaheat_status search_folder(search *walk, const char *path, seaheat_error *error)
{
    DIR *entries = opendir(path);
    if (!entries) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", path, strerror(errno));
    }
    seaheat_status status = SEAHEAT_OK;
    while (status == SEAHEAT_OK) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry) {
            if (errno != 0) {
                status = FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", path, strerror(errno));
            }
            break;
        }
        if (entry->d_name[0] != '.' && strcmp(entry->d_name, "lost+found") != 0) {
            status = add_entry(walk, path, entry, error);
        }
    }
    closedir(entries);
    return status;
}

static seaheat_status add_named(search *walk, const char *path, seaheat_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", path, strerror(errno));
    }
    if (S_ISDIR(facts.st_mode) && is_store(path)) {
        int length = (int)strlen(path);
        while (length > 1 && path[length - 1] == '/') {
            length--;
        }
        TRY(ALLOCATED(path = arena_print(walk->memory, "%.*s", length, path), error));
        return add_file(walk, (found_file){path, true, facts.st_ino}, error);
    }
    if (S_ISDIR(facts.st_mode)) {
        return add_folder(walk, path, &facts, error);
    }
    if (!S_ISREG(facts.st_mode)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: is a device or a pipe; save it as a file",
                    path);
    }
    return add_file(walk, (found_file){path, true, facts.st_ino}, error);
}

static int by_path(const void *left, const void *right)
{
    return strcmp(((const found_file *)left)->path, ((const found_file *)right)->path);
}

static void sort_without_repeats(file_list *files)
{
    qsort(files->items, files->count, sizeof *files->items, by_path);
    size_t last = 0;
    for (size_t i = 1; i < files->count; i++) {
        if (by_path(&files->items[last], &files->items[i]) == 0) {
            files->items[last].is_named |= files->items[i].is_named;
        } else {
            files->items[++last] = files->items[i];
        }
    }
    files->count = last + 1;
}

static const char preliminary[] = "_preliminary";

static bool has_final_version(const char *name, const char *const *names, size_t count)
{
    const char *mark = strstr(name, preliminary);
    if (!mark) {
        return false;
    }
    char final[NAME_MAX + 1];
    snprintf(final, sizeof final, "%.*s%s", (int)(mark - name), name, mark + strlen(preliminary));
    return bsearch(&(const char *){final}, names, count, sizeof *names, by_text);
}

static seaheat_status set_aside_superseded(file_list *files, const char **names, arena *memory,
                                           seaheat_error *error)
{
    const size_t count = files->count;
    for (size_t i = 0; i < count; i++) {
        names[i] = file_name(files->items[i].path);
    }
    qsort(names, count, sizeof *names, by_text);
    files->count = 0;
    for (const found_file *next = files->items; next < files->items + count; next++) {
        if (has_final_version(file_name(next->path), names, count)) {
            TRY(APPEND(memory, files->superseded, files->superseded_count, next->path, error));
        } else {
            files->items[files->count++] = *next;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status search_paths(search *walk, const char *const *paths, size_t path_count,
                                   seaheat_error *error)
{
    for (size_t i = 0; i < path_count; i++) {
        TRY(add_named(walk, paths[i], error));
    }
    for (const folder *next = walk->folders; next; next = next->next) {
        TRY(search_folder(walk, next->path, error));
    }
    return SEAHEAT_OK;
}

seaheat_status list_files(const char *const *paths, size_t path_count, arena *memory,
                          file_list *files, seaheat_error *error)
{
    *files = (file_list){0};
    search walk = {.memory = memory, .files = files, .end = &walk.folders};
    seaheat_status status = search_paths(&walk, paths, path_count, error);
    tdestroy(walk.known, free);
    TRY(status);
    if (files->count == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: the folder holds no files", paths[0]);
    }
    sort_without_repeats(files);
    const char **names = malloc(files->count * sizeof *names);
    status = names ? set_aside_superseded(files, names, memory, error) : OUT_OF_MEMORY(error);
    free(names);
    return status;
}
