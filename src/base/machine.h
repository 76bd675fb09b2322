/* What this process may use, and what it has used. */
#ifndef SEAHEAT_BASE_MACHINE_H
#define SEAHEAT_BASE_MACHINE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both respect the affinity mask and the limits of the process's cgroup, whose quota of processor
 * time is divided among `sharers` processes. */
int usable_cores(int sharers);
uint64_t usable_memory_bytes(void);

uint64_t resident_bytes(void);
uint64_t peak_resident_bytes(void);

/* Makes room for so many descriptors at once, or as many as are allowed. Each doubling of the
 * kernel's table stalls a threaded process for milliseconds. */
void grow_descriptor_table(size_t count);

/* Copies what follows `key` on the first line that holds it, in a file such as those of /proc. */
bool find_after(const char *path, const char *key, char rest[PATH_MAX]);

/* A steady clock. */
double seconds_now(void);

#endif
