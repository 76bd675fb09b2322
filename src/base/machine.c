#include "base/machine.h"
#include "base/numbers.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char cgroup_root[] = "/sys/fs/cgroup";

bool find_after(const char *path, const char *key, char rest[PATH_MAX])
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
static double read_limit(const char *folder, const char *name)
{
    char path[3 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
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

/* Version 1 and version 2 each have their own files. */
static double cores_of(const char *folder)
{
    const double period = read_limit(folder, "cpu.cfs_period_us");
    return fmin(isfinite(period) ? read_limit(folder, "cpu.cfs_quota_us") / period : INFINITY,
                read_limit(folder, "cpu.max"));
}

/* Past memory.high a process is not killed, but slowed to a crawl. */
static double bytes_of(const char *folder)
{
    return fmin(read_limit(folder, "memory.limit_in_bytes"),
                fmin(read_limit(folder, "memory.max"), read_limit(folder, "memory.high")));
}

/* A line of /proc/self/cgroup is "NUMBER:CONTROLLERS:GROUP", with no controllers in version 2.
 * Version 1 has a folder or a link for each controller. */
static bool find_group(char *line, const char *controller, char folder[2 * PATH_MAX])
{
    strsep(&line, ":");
    char *listed = strsep(&line, ":");
    const char *group = strsep(&line, "\n");
    if (!group) {
        return false;
    }
    snprintf(folder, 2 * PATH_MAX, "%s%s%s%s", cgroup_root, *listed ? "/" : "",
             *listed ? controller : "", group);
    bool is_found = !*listed;
    while (listed && !is_found) {
        is_found = strcmp(strsep(&listed, ","), controller) == 0;
    }
    return is_found;
}

/* The tightest limit on this process's cgroup and on those above it. */
static double cgroup_limit(const char *controller, double (*limit_of)(const char *folder))
{
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups) {
        return INFINITY;
    }
    double limit = INFINITY;
    char line[PATH_MAX];
    char folder[2 * PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        const bool is_found = find_group(line, controller, folder);
        while (is_found && strlen(folder) >= strlen(cgroup_root)) {
            limit = fmin(limit, limit_of(folder));
            *strrchr(folder, '/') = '\0';
        }
    }
    fclose(groups);
    return limit;
}

int usable_cores(int sharers)
{
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmin((double)cores, ceil(cgroup_limit("cpu", cores_of) / sharers));
}

uint64_t usable_memory_bytes(void)
{
    const uint64_t available = kibibyte_field("/proc/meminfo", "MemAvailable:");
    return (uint64_t)fmin((double)available, cgroup_limit("memory", bytes_of));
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

void grow_descriptor_table(size_t count)
{
    const int low = open("/", O_PATH | O_CLOEXEC);
    if (low < 0) {
        return;
    }
    const int high =
        fcntl(low, F_DUPFD_CLOEXEC, (int)size_min(count, (size_t)sysconf(_SC_OPEN_MAX)) - 1);
    if (high >= 0) {
        close(high);
    }
    close(low);
}
