/* Reading a fuzzer's input as a netCDF file. */
#ifndef SEAHEAT_TESTS_FUZZ_NETCDF_INPUT_H
#define SEAHEAT_TESTS_FUZZ_NETCDF_INPUT_H

#include "fuzz/fuzz.h"
#include "storage/format.h"

/* If the bytes are of that format, parses them and reads the corners of every variable. Never
 * enters netCDF-C. */
void read_as_netcdf(const storage_format *format, const uint8_t *bytes, size_t count);

/* The same for a file or a store that exists. */
void read_as_format(const storage_format *format, const char *path);

#endif
