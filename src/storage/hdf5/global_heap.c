/* The global heap, and its collections. */
#include "base/numbers.h"
#include "storage/hdf5/dataset.h"

enum {
    PREFIX_BYTES = 16 /* of a collection, and of each of its objects */
};

static const char what[] = "global heap";

typedef struct collection {
    struct collection *next;
    uint64_t address;
    cursor *objects; /* by number */
    size_t count;
} collection;

/* Returns the object's number, or 0 at the free space that ends a collection. */
static size_t take_object(cursor *objects, cursor *body)
{
    const size_t number = objects->left >= PREFIX_BYTES ? take_number(objects, 2) : 0;
    if (number != 0) {
        skip_bytes(objects, 6);
        const uint64_t bytes = take_number(objects, 8);
        *body = take_part(objects, bytes);
        skip_bytes(objects, -bytes % 8);
    }
    return number;
}

static seaheat_status read_collection(parser *p, collection *result)
{
    cursor objects;
    TRY(parser_fetch(p, result->address, PREFIX_BYTES, &objects));
    if (!take_signature(&objects, "GCOL") || take_number(&objects, 4) != 1) {
        return CORRUPT(p, what, result->address);
    }
    TRY(parser_fetch(p, result->address, take_number(&objects, 8), &objects));
    skip_bytes(&objects, PREFIX_BYTES);

    cursor body;
    cursor ahead = objects;
    for (size_t number; (number = take_object(&ahead, &body)) != 0;) {
        result->count = size_max(result->count, number + 1);
    }
    if (ahead.overran) {
        return CORRUPT(p, what, result->address);
    }
    TRY(parser_charge(p, result->count * sizeof body));
    TRY(ALLOCATE(&p->scratch, result->objects, result->count, p->error));
    for (size_t number; (number = take_object(&objects, &body)) != 0;) {
        result->objects[number] = body;
    }
    return SEAHEAT_OK;
}

static seaheat_status find_collection(parser *p, uint64_t address, collection **result)
{
    for (*result = p->collections; *result; *result = (*result)->next) {
        if ((*result)->address == address) {
            return SEAHEAT_OK;
        }
        TRY(parser_charge(p, 1));
    }
    TRY(ALLOCATE(&p->scratch, *result, 1, p->error));
    **result = (collection){.next = p->collections, .address = address};
    p->collections = *result;
    return read_collection(p, *result);
}

seaheat_status take_from_heap(parser *p, cursor *pointers, size_t item_bytes, cursor *result)
{
    const uint64_t bytes = take_number(pointers, 4) * item_bytes;
    const uint64_t address = take_number(pointers, 8);
    const size_t number = take_number(pointers, 4);
    if (bytes == 0) {
        *result = take_part(pointers, 0);
        return SEAHEAT_OK;
    }
    collection *holder;
    TRY(find_collection(p, address, &holder));
    if (number >= holder->count || holder->objects[number].left != bytes) {
        return CORRUPT(p, what, address);
    }
    *result = holder->objects[number];
    return parser_charge(p, bytes);
}
