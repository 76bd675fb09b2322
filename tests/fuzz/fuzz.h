/* What every fuzz target defines and uses. */
#ifndef SEAHEAT_TESTS_FUZZ_H
#define SEAHEAT_TESTS_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static inline void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

#endif
