/* Reading a header without ever entering netCDF-C. Private to this folder and its fuzzers. */
#ifndef SEAHEAT_STORAGE_DIRECT_H
#define SEAHEAT_STORAGE_DIRECT_H

#include "storage/header.h"

typedef struct {
    header contents;      /* holds no variables where there is an obstacle */
    const char *obstacle; /* a literal that says why netCDF-C must read it; NULL if it need not */
    bool is_streamed;     /* a classic file that does not state its number of records */
} direct_header;

seaheat_status direct_header_read(input_file *file, arena *memory, direct_header *result,
                                  seaheat_error *error);

#endif
