/* The two checksums of HDF5. */
#ifndef SEAHEAT_STORAGE_HDF5_CHECKSUM_H
#define SEAHEAT_STORAGE_HDF5_CHECKSUM_H

#include "storage/parser.h"

enum {
    CHECKSUM_BYTES = 4
};

/* That of metadata. */
uint32_t lookup3(const uint8_t *bytes, size_t count);

/* Fails, naming `what`, unless `stated` is the checksum of these metadata. */
seaheat_status check_metadata(parser *p, const char *what, cursor bytes, uint32_t stated);

/* Fetches `bytes` that start with `signature` and are followed by their checksum. The result is
 * what lies between the two. */
seaheat_status fetch_checked(parser *p, const char *what, const char *signature, uint64_t offset,
                             uint64_t bytes, cursor *result);

/* Whether the `count` bytes are followed by their Fletcher checksum. */
bool fletcher32_holds(const uint8_t *bytes, size_t count);

#endif
