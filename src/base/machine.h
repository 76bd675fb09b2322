/* What this process may use, and what it has used. */
#ifndef SEAHEAT_BASE_MACHINE_H
#define SEAHEAT_BASE_MACHINE_H

#include <stdint.h>

/* Both respect the affinity mask and the limits of the process's cgroup. */
int usable_cores(void);
uint64_t usable_memory_bytes(void);

uint64_t resident_bytes(void);
uint64_t peak_resident_bytes(void);

/* A steady clock. */
double seconds_now(void);

#endif
