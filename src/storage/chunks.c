#include "storage/chunks.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "storage/parser.h"

uint64_t chunk_count(const placement *place, int rank)
{
    uint64_t count = 1;
    for (int axis = 0; axis < rank; axis++) {
        count = capped_product(count, divide_up(place->extent[axis], place->chunk[axis]));
    }
    return count;
}

static int compare_number(const void *number, const void *chunk)
{
    const uint64_t wanted = *(const uint64_t *)number;
    const uint64_t found = ((const stored_chunk *)chunk)->number;
    return (wanted > found) - (wanted < found);
}

const stored_chunk *find_chunk(const chunk_index *index, uint64_t number)
{
    if (number < index->count && index->chunks[number].number == number) {
        return &index->chunks[number];
    }
    if (index->count == 0) {
        return NULL;
    }
    return bsearch(&number, index->chunks, index->count, sizeof(stored_chunk), compare_number);
}
