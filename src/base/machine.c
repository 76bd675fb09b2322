#include "base/machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Copies what follows `key` on the first line of the file that holds it. */
static bool find_after(const char *path, const char *key, char rest[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    char line[PATH_MAX];
    const char *found = NULL;
    while (!found && fgets(line, sizeof line, file)) {
        found = strstr(line, key);
    }
    fclose(file);
    if (found) {
        found += strlen(key);
        snprintf(rest, PATH_MAX, "%.*s", (int)strcspn(found, "\n"), found);
    }
    return found;
}

static uint64_t kibibyte_field(const char *path, const char *key)
{
    char rest[PATH_MAX];
    return find_after(path, key, rest) ? strtoull(rest, NULL, 10) * 1024 : 0;
}

/* A cgroup file holds "LIMIT", or "QUOTA PERIOD" for their ratio; "max" and -1 mean no limit. */
static double read_limit(const char *path)
{
    char line[PATH_MAX];
    if (!find_after(path, "", line)) {
        return INFINITY;
    }
    char *end;
    const double limit = strtod(line, &end);
    const double period = strtod(end, NULL);
    if (limit <= 0) {
        return INFINITY;
    }
    return period > 0 ? limit / period : limit;
}

/* The tightest limit on this process's cgroup and on those above it. */
static double cgroup_limit(const char *hierarchy, const char *mount, const char *name)
{
    char group[PATH_MAX];
    if (!find_after("/proc/self/cgroup", hierarchy, group)) {
        return INFINITY;
    }
    double limit = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s/%s", mount, group, name);
        limit = fmin(limit, read_limit(path));
    }
    return limit;
}

int usable_cores(int sharers)
{
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    const double quota = cgroup_limit("0::", "/sys/fs/cgroup", "cpu.max") / sharers;
    return (int)fmin((double)cores, ceil(quota));
}

uint64_t usable_memory_bytes(void)
{
    const double version_1 =
        cgroup_limit(":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    const double version_2 = cgroup_limit("0::", "/sys/fs/cgroup", "memory.max");
    const uint64_t available = kibibyte_field("/proc/meminfo", "MemAvailable:");
    return (uint64_t)fmin((double)available, fmin(version_1, version_2));
}

uint64_t resident_bytes(void)
{
    return kibibyte_field("/proc/self/status", "VmRSS:");
}

uint64_t peak_resident_bytes(void)
{
    return kibibyte_field("/proc/self/status", "VmHWM:");
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
