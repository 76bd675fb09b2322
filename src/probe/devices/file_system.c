/* The file system under a path. */
#include <errno.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "probe/probe.h"

static bool lies_under(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* Of the mounts above the path, the deepest; of several there, the last, which hides the others. */
static void describe_mount(finding *group, const char *path)
{
    FILE *table = setmntent("/proc/self/mounts", "re");
    if (!table) {
        return;
    }
    char point[PATH_MAX] = "";
    char source[PATH_MAX] = "";
    short_text type = {""};
    char line[4 * PATH_MAX];
    struct mntent mount;
    while (getmntent_r(table, &mount, line, sizeof line)) {
        if (lies_under(path, mount.mnt_dir) && strlen(mount.mnt_dir) >= strlen(point)) {
            snprintf(point, sizeof point, "%s", mount.mnt_dir);
            snprintf(source, sizeof source, "%s", mount.mnt_fsname);
            type = short_print("%s", mount.mnt_type);
        }
    }
    endmntent(table);
    add_text(group, "type", type.text);
    add_text(group, "source", source);
    add_text(group, "mount_point", point);
}

seaheat_status describe_file_system(const probe *self, seaheat_error *error)
{
    char path[PATH_MAX];
    struct statvfs space;
    if (!realpath(self->options.path, path) || statvfs(path, &space) != 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", self->options.path, strerror(errno));
    }
    finding *group = add_group(self->root, "file_system");
    add_text(group, "path", path);
    describe_mount(group, path);
    add_number(group, "size_bytes", (double)space.f_blocks * (double)space.f_frsize);
    add_number(group, "free_bytes", (double)space.f_bavail * (double)space.f_frsize);
    add_text(group, "access",
             access(path, W_OK) == 0   ? "read and write"
             : access(path, R_OK) == 0 ? "read"
                                       : "none");
    add_number(group, "open_file_limit", (double)sysconf(_SC_OPEN_MAX));
    return SEAHEAT_OK;
}
