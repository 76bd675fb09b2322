/* From each file's stored values to the job's samples, in the narrowest type that loses nothing. */
#ifndef SEAHEAT_CF_DECODING_H
#define SEAHEAT_CF_DECODING_H

#include <math.h>

#include "cf/value_coding.h"
#include "kernel/sample_value.h"

typedef enum {
    KEEP_STORED, /* every file's stored values are samples as they stand */
    KEEP_PACKED, /* they are widened, with NaN where missing */
    UNPACK       /* and unpacked, each with its own file's attributes */
} conversion;

typedef struct {
    sample_encoding encoding;
    conversion conversion;
    bool has_wide_vectors; /* to convert on */
} decoding;

/* To plain doubles, with NaN where missing. */
extern const decoding decoding_to_doubles;

/* For a job that reads files with these codings; `count` is at least 1. */
decoding choose_decoding(const value_coding *const *files, size_t count);

/* In place: `values` has room for `count` samples. */
void decode(const decoding *how, const value_coding *file, void *values, size_t count);

void fill_missing(const sample_encoding *encoding, void *samples, size_t first, size_t count);

#endif
