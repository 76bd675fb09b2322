#include "storage/block_cache.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "base/random.h"
#include "storage/hdf5/checksum.h"

/* Keeps the records of very small blocks from outweighing their values. */
static size_t most_blocks(size_t most_bytes)
{
    return size_max(16 * KIB, most_bytes / 256);
}

void cache_init(block_cache *cache, size_t most_bytes)
{
    *cache = (block_cache){.most_bytes = most_bytes};
    TAILQ_INIT(&cache->oldest_first);
}

void cache_free(block_cache *cache)
{
    for (cached_block *block = TAILQ_FIRST(&cache->oldest_first), *next; block; block = next) {
        next = TAILQ_NEXT(block, by_age);
        free(block);
    }
    free(cache->buckets);
}

static struct block_bucket *bucket_of(const block_cache *cache, block_key key)
{
    uint64_t seed = (key.array << 32) + key.number;
    return &cache->buckets[random_next(&seed) & (cache->bucket_count - 1)];
}

cached_block *cache_find(block_cache *cache, block_key key)
{
    cached_block *block = cache->count > 0 ? LIST_FIRST(bucket_of(cache, key)) : NULL;
    while (block && (block->key.array != key.array || block->key.number != key.number)) {
        block = LIST_NEXT(block, in_bucket);
    }
    if (block) {
        TAILQ_REMOVE(&cache->oldest_first, block, by_age);
        TAILQ_INSERT_TAIL(&cache->oldest_first, block, by_age);
    }
    return block;
}

static bool add_buckets(block_cache *cache)
{
    const size_t count = size_max(16, 2 * cache->bucket_count);
    struct block_bucket *buckets = calloc(count, sizeof *buckets);
    if (!buckets) {
        return false;
    }
    free(cache->buckets);
    cache->buckets = buckets;
    cache->bucket_count = count;
    for (cached_block *block = TAILQ_FIRST(&cache->oldest_first); block;
         block = TAILQ_NEXT(block, by_age)) {
        struct block_bucket *bucket = bucket_of(cache, block->key);
        LIST_INSERT_HEAD(bucket, block, in_bucket);
    }
    return true;
}

/* Returns the last block that had to go, if any. */
static cached_block *make_room(block_cache *cache, size_t bytes)
{
    cached_block *evicted = NULL;
    cached_block *oldest = TAILQ_FIRST(&cache->oldest_first);
    while (oldest && (cache->bytes + bytes > cache->most_bytes ||
                      cache->count >= most_blocks(cache->most_bytes))) {
        cached_block *next = TAILQ_NEXT(oldest, by_age);
        LIST_REMOVE(oldest, in_bucket);
        TAILQ_REMOVE(&cache->oldest_first, oldest, by_age);
        cache->bytes -= oldest->bytes;
        cache->count--;
        free(evicted);
        evicted = oldest;
        oldest = next;
    }
    return evicted;
}

cached_block *cache_add(block_cache *cache, block_key key, size_t bytes)
{
    if (cache->count == cache->bucket_count && !add_buckets(cache)) {
        return NULL;
    }
    /* Fresh memory would cost a page fault for every 4 KiB. */
    cached_block *block = make_room(cache, bytes);
    if (!block || block->bytes != bytes) {
        free(block);
        block = malloc(sizeof *block + bytes + CHECKSUM_BYTES);
    }
    if (!block) {
        return NULL;
    }
    *block = (cached_block){.key = key, .bytes = bytes};
    struct block_bucket *bucket = bucket_of(cache, key);
    LIST_INSERT_HEAD(bucket, block, in_bucket);
    TAILQ_INSERT_TAIL(&cache->oldest_first, block, by_age);
    cache->bytes += bytes;
    cache->count++;
    return block;
}

size_t cache_footprint(size_t most_bytes, size_t block_bytes)
{
    /* With its buckets, and what malloc adds. */
    const size_t record_bytes = sizeof(cached_block) + 64;
    const size_t count = size_min(most_bytes / block_bytes, most_blocks(most_bytes));
    return size_max(count, 1) * (block_bytes + record_bytes);
}
