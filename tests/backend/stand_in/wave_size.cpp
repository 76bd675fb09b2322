/* All that differs between the two plugins. */
#include <hip/hip_runtime.h>

const int warpSize = LANES;
