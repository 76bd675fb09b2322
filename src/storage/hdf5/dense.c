/* Dense storage: the fractal heap that holds an object's links or attributes once they are many. */
#include "base/numbers.h"
#include "storage/hdf5/btree.h"
#include "storage/hdf5/checksum.h"
#include "storage/hdf5/object.h"

enum {
    HEADER_BYTES = 142,
    BLOCK_PREFIX_BYTES = 13, /* signature, version and the heap's address */
    BLOCKS_HAVE_CHECKSUMS = 0x02,
    MANAGED_OBJECT = 0x00,
    HUGE_OBJECT = 0x10,
    MOST_ROWS = 32
};

static const char what[] = "fractal heap";

/* Blocks stand in rows of `width`. Those of the first two rows have `first_block_bytes`, and then
 * each row doubles. */
typedef struct {
    uint64_t address;
    bool has_checksums;
    size_t offset_bytes;
    size_t width;
    uint64_t first_block_bytes;
    uint64_t largest_block_bytes;
    uint64_t root;
    size_t rows; /* 0 where the root is the only block */
    cursor block_addresses;
    cursor *blocks; /* those that were fetched and checked */
    uint64_t huge_index;
    record_list huge_objects;
} heap;

static seaheat_status read_heap_header(parser *p, uint64_t address, heap *result)
{
    cursor head;
    TRY(fetch_checked(p, what, "FRHP", address, HEADER_BYTES, &head));
    *result = (heap){.address = address};
    const uint64_t version = take_number(&head, 1);
    skip_bytes(&head, 2); /* the length of identifiers */
    if (version != 0 || take_number(&head, 2) != 0) {
        return UNUSUAL(p, "an unknown kind of heap");
    }
    result->has_checksums = take_number(&head, 1) & BLOCKS_HAVE_CHECKSUMS;
    skip_bytes(&head, 4 + 8); /* what makes an object huge, and the next one's number */
    result->huge_index = take_number(&head, 8);
    skip_bytes(&head, 10 * 8); /* free space and statistics */
    result->width = take_number(&head, 2);
    result->first_block_bytes = take_number(&head, 8);
    result->largest_block_bytes = take_number(&head, 8);
    result->offset_bytes = divide_up(take_number(&head, 2), 8);
    skip_bytes(&head, 2); /* the first number of rows */
    result->root = take_number(&head, 8);
    result->rows = take_number(&head, 2);
    if (result->width == 0 || result->first_block_bytes == 0 || result->first_block_bytes > GIB ||
        result->offset_bytes > 8 || result->rows > MOST_ROWS) {
        return CORRUPT(p, what, address);
    }
    return SEAHEAT_OK;
}

static seaheat_status open_heap(parser *p, uint64_t address, heap *result)
{
    TRY(read_heap_header(p, address, result));
    const size_t count = result->rows * result->width;
    if (count > 0) {
        const size_t prefix_bytes = BLOCK_PREFIX_BYTES + result->offset_bytes;
        TRY(fetch_checked(p, what, "FHIB", result->root, prefix_bytes + 8 * count,
                          &result->block_addresses));
        skip_bytes(&result->block_addresses, prefix_bytes - strlen("FHIB"));
    }
    TRY(ALLOCATE(&p->scratch, result->blocks, count + 1, p->error));
    if (result->huge_index != NO_ADDRESS) {
        TRY(btree_records(p, result->huge_index, BTREE_HUGE_OBJECTS, &result->huge_objects));
    }
    return SEAHEAT_OK;
}

static seaheat_status fetch_block(parser *p, const heap *from, size_t number, uint64_t bytes,
                                  cursor *block)
{
    uint64_t address = from->root;
    if (from->rows > 0) {
        cursor addresses = from->block_addresses;
        skip_bytes(&addresses, 8 * number);
        address = take_number(&addresses, 8);
    }
    TRY(parser_fetch(p, address, bytes, block));

    cursor prefix = *block;
    const bool is_ours = take_signature(&prefix, "FHDB") && take_number(&prefix, 1) == 0 &&
                         take_number(&prefix, 8) == from->address;
    skip_bytes(&prefix, from->offset_bytes);
    const size_t checksum_offset = prefix.offset - address;
    const uint32_t stated = (uint32_t)take_number(&prefix, CHECKSUM_BYTES);
    if (!is_ours || prefix.overran) {
        return CORRUPT(p, what, address);
    }
    if (!from->has_checksums) {
        return SEAHEAT_OK;
    }
    /* This checksum lies within what it covers, and counts as zeros. */
    uint8_t *copy;
    TRY(ALLOCATE(&p->scratch, copy, bytes, p->error));
    memcpy(copy, block->next, bytes);
    memset(copy + checksum_offset, 0, CHECKSUM_BYTES);
    return check_metadata(p, what, (cursor){copy, bytes, address, false}, stated);
}

static seaheat_status managed_object(parser *p, heap *from, cursor identifier, cursor *result)
{
    uint64_t offset = take_number(&identifier, from->offset_bytes);
    const uint64_t length = take_number(&identifier, identifier.left);
    uint64_t block_bytes = from->first_block_bytes;
    size_t row = 0;
    for (; row < from->rows && offset / block_bytes >= from->width; row++) {
        offset -= block_bytes * from->width;
        block_bytes *= row == 0 ? 1 : 2;
    }
    if (identifier.overran || (from->rows == 0 ? offset >= block_bytes : row == from->rows)) {
        return CORRUPT(p, what, identifier.offset);
    }
    if (block_bytes > from->largest_block_bytes) {
        return UNUSUAL(p, "a very large heap");
    }
    const size_t number = row * from->width + offset / block_bytes;
    if (!from->blocks[number].next) {
        TRY(fetch_block(p, from, number, block_bytes, &from->blocks[number]));
    }
    cursor block = from->blocks[number];
    skip_bytes(&block, offset % block_bytes);
    *result = take_part(&block, length);
    return result->overran ? CORRUPT(p, what, identifier.offset) : parser_charge(p, length);
}

static seaheat_status huge_object(parser *p, const heap *from, cursor identifier, cursor *result)
{
    const uint64_t number = take_number(&identifier, identifier.left);
    TRY(parser_charge(p, from->huge_objects.count));
    for (size_t i = 0; i < from->huge_objects.count; i++) {
        cursor record = from->huge_objects.records[i];
        const uint64_t address = take_number(&record, 8);
        const uint64_t length = take_number(&record, 8);
        if (take_number(&record, 8) == number && !record.overran) {
            return parser_fetch(p, address, length, result);
        }
    }
    return CORRUPT(p, what, identifier.offset);
}

static seaheat_status read_message(parser *p, heap *from, cursor record, message *result)
{
    cursor identifier;
    if (result->kind == MESSAGE_LINK) {
        skip_bytes(&record, 4); /* the name's hash */
        identifier = take_part(&record, 7);
    } else {
        identifier = take_part(&record, 8);
        result->is_shared = take_number(&record, 1) & MESSAGE_IS_SHARED;
    }
    if (record.overran) {
        return CORRUPT(p, what, record.offset);
    }
    if (result->is_shared) {
        return UNUSUAL(p, "shared HDF5 messages");
    }
    switch (take_number(&identifier, 1)) {
    case MANAGED_OBJECT:
        return managed_object(p, from, identifier, &result->body);
    case HUGE_OBJECT:
        return huge_object(p, from, identifier, &result->body);
    default:
        return UNUSUAL(p, "an unknown kind of heap");
    }
}

seaheat_status add_dense_messages(parser *p, object *owner, message_kind kind)
{
    enum {
        TRACKS_ORDER = 0x01
    };
    const bool for_links = kind == MESSAGE_LINK;
    cursor info;
    if (!object_find(owner, for_links ? MESSAGE_LINK_INFO : MESSAGE_ATTRIBUTE_INFO, &info)) {
        return SEAHEAT_OK;
    }
    const uint64_t version = take_number(&info, 1);
    if (take_number(&info, 1) & TRACKS_ORDER) {
        skip_bytes(&info, for_links ? 8 : 2);
    }
    const uint64_t heap_address = take_number(&info, 8);
    const uint64_t index_address = take_number(&info, 8);
    if (version != 0 || info.overran) {
        return CORRUPT(p, "object header", info.offset);
    }
    if (heap_address == NO_ADDRESS) {
        return SEAHEAT_OK;
    }
    heap storage;
    record_list names;
    TRY(open_heap(p, heap_address, &storage));
    TRY(btree_records(p, index_address, for_links ? BTREE_LINK_NAMES : BTREE_ATTRIBUTE_NAMES,
                      &names));
    for (size_t i = 0; i < names.count; i++) {
        message found = {.kind = kind};
        TRY(read_message(p, &storage, names.records[i], &found));
        TRY(object_add(p, owner, found));
    }
    return SEAHEAT_OK;
}
