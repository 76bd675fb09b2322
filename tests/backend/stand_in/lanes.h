/* Running a kernel's threads on the host, one kernel at a time. */
#ifndef SEAHEAT_TESTS_STAND_IN_LANES_H
#define SEAHEAT_TESTS_STAND_IN_LANES_H

#include <hip/hip_runtime.h>

#define MOST_BLOCK_THREADS 1024

/* False if some threads waited for others that never came. */
bool run_kernel(dim3 blocks, dim3 threads, const std::function<void()> &kernel);

#endif
