/* Reading a fuzzer's input as a netCDF file. */
#ifndef SEAHEAT_TESTS_FUZZ_NETCDF_INPUT_H
#define SEAHEAT_TESTS_FUZZ_NETCDF_INPUT_H

#include "fuzz/fuzz.h"

/* If the bytes start with `signature`, parses them and reads the corners of every variable. Never
 * enters netCDF-C. */
void read_as_netcdf(const char *signature, const uint8_t *bytes, size_t count);

#endif
