/* What every fuzz target defines. */
#ifndef SEAHEAT_TESTS_FUZZ_H
#define SEAHEAT_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

#endif
