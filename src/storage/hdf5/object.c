#include "storage/hdf5/object.h"

#include "storage/hdf5/checksum.h"

/* Flags of a header of version 2. */
enum {
    LENGTH_WIDTH = 0x03,
    TRACKS_ORDER = 0x04,
    HAS_LIMITS = 0x10,
    HAS_TIMES = 0x20
};

static const char what[] = "object header";

typedef struct {
    bool is_old; /* version 1, which has no signatures and no checksums */
    size_t kind_bytes;
    size_t unused_bytes; /* between a message's flags and its body */
} message_format;

seaheat_status object_add(parser *p, object *owner, message added)
{
    TRY(parser_charge(p, sizeof added));
    return APPEND(&p->scratch, owner->messages, owner->count, added, p->error);
}

static seaheat_status read_messages(parser *p, message_format format, cursor block, object *result)
{
    while (block.left >= format.kind_bytes + 3 + format.unused_bytes) {
        const uint64_t kind = take_number(&block, format.kind_bytes);
        const uint64_t bytes = take_number(&block, 2);
        const bool is_shared = take_number(&block, 1) & MESSAGE_IS_SHARED;
        skip_bytes(&block, format.unused_bytes);
        const cursor body = take_part(&block, bytes);
        if (body.overran || (format.is_old && bytes % 8 != 0)) {
            return CORRUPT(p, what, block.offset);
        }
        if (kind > LAST_KNOWN_MESSAGE) {
            return UNUSUAL(p, "an unknown HDF5 message");
        }
        if (kind != MESSAGE_NIL) {
            TRY(object_add(p, result, (message){(message_kind)kind, is_shared, body}));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status first_old_block(parser *p, uint64_t address, message_format *format,
                                      cursor *block)
{
    enum {
        PREFIX_BYTES = 16
    };
    cursor prefix;
    TRY(parser_fetch(p, address, PREFIX_BYTES, &prefix));
    if (take_number(&prefix, 1) != 1) {
        return CORRUPT(p, what, address);
    }
    skip_bytes(&prefix, 7); /* counts of messages and of links to here */
    *format = (message_format){.is_old = true, .kind_bytes = 2, .unused_bytes = 3};
    return parser_fetch(p, address + PREFIX_BYTES, take_number(&prefix, 4), block);
}

static seaheat_status first_block(parser *p, uint64_t address, message_format *format,
                                  cursor *block)
{
    enum {
        START_BYTES = 6
    };
    cursor start;
    TRY(parser_fetch(p, address, START_BYTES, &start));
    if (!take_signature(&start, "OHDR")) {
        return first_old_block(p, address, format, block);
    }
    if (take_number(&start, 1) != 2) {
        return CORRUPT(p, what, address);
    }
    const uint64_t flags = take_number(&start, 1);
    *format = (message_format){.kind_bytes = 1, .unused_bytes = flags & TRACKS_ORDER ? 2 : 0};

    const size_t width = (size_t)1 << (flags & LENGTH_WIDTH);
    const size_t prefix_bytes =
        START_BYTES + (flags & HAS_TIMES ? 16 : 0) + (flags & HAS_LIMITS ? 4 : 0) + width;
    cursor length;
    TRY(parser_fetch(p, address + prefix_bytes - width, width, &length));
    const uint64_t bytes = capped_sum(prefix_bytes, take_number(&length, width));
    TRY(fetch_checked(p, what, "OHDR", address, bytes, block));
    skip_bytes(block, prefix_bytes - strlen("OHDR"));
    return SEAHEAT_OK;
}

static seaheat_status next_block(parser *p, message_format format, cursor link, cursor *block)
{
    const uint64_t address = take_number(&link, 8);
    const uint64_t bytes = take_number(&link, 8);
    if (link.overran || bytes < CHECKSUM_BYTES) {
        return CORRUPT(p, what, link.offset);
    }
    return format.is_old ? parser_fetch(p, address, bytes, block)
                         : fetch_checked(p, what, "OCHK", address, bytes - CHECKSUM_BYTES, block);
}

seaheat_status object_read(parser *p, uint64_t address, object *result)
{
    *result = (object){.address = address};
    message_format format;
    cursor block;
    TRY(first_block(p, address, &format, &block));
    TRY(read_messages(p, format, block, result));
    for (size_t i = 0; i < result->count; i++) {
        if (result->messages[i].kind == MESSAGE_CONTINUATION) {
            TRY(next_block(p, format, result->messages[i].body, &block));
            TRY(read_messages(p, format, block, result));
        }
    }
    return SEAHEAT_OK;
}

bool object_find(const object *owner, message_kind kind, cursor *body)
{
    for (size_t i = 0; i < owner->count; i++) {
        if (owner->messages[i].kind == kind) {
            *body = owner->messages[i].body;
            return true;
        }
    }
    return false;
}
