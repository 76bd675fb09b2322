/* Where an HDF5 file begins. */
#include "base/numbers.h"
#include "storage/hdf5/checksum.h"
#include "storage/hdf5/object.h"

#define HDF5_SIGNATURE "\211HDF\r\n\032\n"

typedef struct {
    uint64_t base;
    uint64_t end;
    uint64_t root;
} superblock;

static seaheat_status read_old_superblock(parser *p, uint64_t start, uint64_t version,
                                          superblock *result)
{
    const size_t prefix_bytes = version == 0 ? 24 : 28;
    cursor body;
    TRY(parser_fetch(p, start + prefix_bytes, 6 * 8, &body));
    result->base = take_number(&body, 8);
    skip_bytes(&body, 8); /* free space */
    result->end = take_number(&body, 8);
    if (take_number(&body, 8) != NO_ADDRESS) {
        return UNUSUAL(p, "a special HDF5 driver");
    }
    skip_bytes(&body, 8); /* the root's name */
    result->root = take_number(&body, 8);
    return SEAHEAT_OK;
}

static seaheat_status read_new_superblock(parser *p, uint64_t start, uint64_t version,
                                          superblock *result)
{
    enum {
        SUPERBLOCK_BYTES = 44
    };
    cursor body;
    TRY(fetch_checked(p, "superblock", HDF5_SIGNATURE, start, SUPERBLOCK_BYTES, &body));
    skip_bytes(&body, 3); /* the version and the widths */
    if (take_number(&body, 1) != 0 && version == 3) {
        return UNUSUAL(p, "still open for writing");
    }
    result->base = take_number(&body, 8);
    skip_bytes(&body, 8); /* the extension */
    result->end = take_number(&body, 8);
    result->root = take_number(&body, 8);
    return SEAHEAT_OK;
}

/* It may follow a user block, whose length is a power of two. */
seaheat_status find_superblock(parser *p, uint64_t *start)
{
    enum {
        SMALLEST_USER_BLOCK = 512
    };
    const size_t length = strlen(HDF5_SIGNATURE);
    for (*start = 0; *start + length <= p->opened.bytes;
         *start = size_max(2 * *start, SMALLEST_USER_BLOCK)) {
        cursor signature;
        TRY(parser_fetch(p, *start, length, &signature));
        if (take_signature(&signature, HDF5_SIGNATURE)) {
            return SEAHEAT_OK;
        }
    }
    *start = NO_ADDRESS;
    return SEAHEAT_OK;
}

seaheat_status find_root(parser *p, uint64_t *root)
{
    uint64_t start;
    TRY(find_superblock(p, &start));
    cursor prefix;
    TRY(parser_fetch(p, start + strlen(HDF5_SIGNATURE), 8, &prefix));
    const uint64_t version = take_number(&prefix, 1);
    skip_bytes(&prefix, version < 2 ? 4 : 0); /* versions of other parts */
    const uint64_t address_bytes = take_number(&prefix, 1);
    const uint64_t length_bytes = take_number(&prefix, 1);
    p->opened.file->may_be_newer = version >= 3;
    if (version > 3 || address_bytes != 8 || length_bytes != 8) {
        return UNUSUAL(p, "an unusual HDF5 superblock");
    }
    superblock found = {0};
    TRY(version < 2 ? read_old_superblock(p, start, version, &found)
                    : read_new_superblock(p, start, version, &found));
    if (found.end < found.base) {
        return CORRUPT(p, "superblock", start);
    }
    const uint64_t end = capped_sum(start, found.end - found.base);
    if (end > p->opened.bytes) {
        return DAMAGED(p->error, p->opened.file, "file is %llu bytes, but its header says %llu",
                       (unsigned long long)p->opened.bytes, (unsigned long long)end);
    }
    *root = found.root;
    return start == 0 && found.base == 0 ? SEAHEAT_OK : UNUSUAL(p, "an HDF5 user block");
}
