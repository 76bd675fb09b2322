#include "base/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/text.h"

enum {
    FIELDS_FROM_STATE_TO_START = 19 /* in /proc/PID/stat */
};

static bool read_start(int pid, unsigned long long *start, bool *is_zombie)
{
    char line[PATH_MAX];
    const bool is_read = find_after(short_print("/proc/%d/stat", pid).text, "", line);
    const char *field = is_read ? strrchr(line, ')') : NULL;
    *is_zombie = field && strncmp(field, ") Z", 3) == 0;
    for (int i = 0; field && i <= FIELDS_FROM_STATE_TO_START; i++) {
        field = strchr(field + 1, ' ');
    }
    *start = field ? strtoull(field, NULL, 10) : 0;
    return field;
}

process_name own_process_name(void)
{
    process_name name = {.pid = getpid(), .machine = "-"};
    gethostname(name.host, sizeof name.host - 1);
    char boot[PATH_MAX];
    struct stat space;
    bool is_zombie;
    if (read_start(name.pid, &name.start, &is_zombie) && stat("/proc/self/ns/pid", &space) == 0 &&
        find_after("/proc/sys/kernel/random/boot_id", "", boot)) {
        snprintf(name.machine, sizeof name.machine, "%.36s/%llu", boot,
                 (unsigned long long)space.st_ino);
    }
    return name;
}

bool write_process_name(int descriptor, const process_name *name)
{
    return dprintf(descriptor, "%d %llu %s %s\n", name->pid, name->start, name->machine,
                   name->host) > 0;
}

process_name read_process_name(int descriptor)
{
    process_name name = {.machine = "-"};
    char line[PATH_MAX] = "";
    const ssize_t count = pread(descriptor, line, sizeof line - 1, 0);
    if (count > 0 && line[count - 1] == '\n') {
        char *rest;
        name.pid = (int)strtol(line, &rest, 10);
        name.start = strtoull(rest, &rest, 10);
        sscanf(rest, "%63s %64s", name.machine, name.host);
    }
    return name;
}

process_state find_process(const process_name *name)
{
    if (same_name(name->machine, "-") || !same_name(name->machine, own_process_name().machine)) {
        return PROCESS_ELSEWHERE;
    }
    if (kill(name->pid, 0) != 0 && errno == ESRCH) {
        return PROCESS_ENDED;
    }
    unsigned long long start;
    bool is_zombie;
    if (!read_start(name->pid, &start, &is_zombie)) {
        return PROCESS_ELSEWHERE; /* /proc may hide those of other users */
    }
    return start == name->start && !is_zombie ? PROCESS_LIVES : PROCESS_ENDED;
}
