/* Merging descending lists of any length, with one cell in each lane.
 *
 * The `to` largest values of two lists are max(a[i], b[to - 1 - i]). These fall and then rise: a
 * valley, which Batcher's bitonic network sorts. Once its entries n apart are sorted among
 * themselves, each n neighbours from its end hold the right values, and are a rotated valley. */
#ifndef SEAHEAT_BACKEND_CPU_MERGING_H
#define SEAHEAT_BACKEND_CPU_MERGING_H

#include "backend/cpu/ladder.h"
#include "backend/cpu/lanes.h"
#include "backend/cpu/prefetcher.h"

/* So many entries and their exchanges fit any processor's registers. */
#define RADIX 8

/* Of a valley of at most RADIX entries, which may be rotated if they are a power of two. The
 * network is that of RADIX, as if highest keys came first. */
INLINE void sort_held(lanes *held, int count)
{
    UNROLLED
    for (int distance = RADIX / 2; distance > 0; distance /= 2) {
        UNROLLED
        for (int i = 0; i < count; i++) {
            if (!((RADIX - count + i) & distance)) {
                EXCHANGE(held[i], held[i + distance]);
            }
        }
    }
}

/* Sorts `count` entries that are `step` apart. As a constant, the count keeps them in registers. */
INLINE void sort_few(lanes *entries, ptrdiff_t step, int count)
{
    lanes held[RADIX];
    UNROLLED
    for (int i = 0; i < count; i++) {
        held[i] = entries[i * step];
    }
    sort_held(held, count);
    UNROLLED
    for (int i = 0; i < count; i++) {
        entries[i * step] = held[i];
    }
}

/* The same for a valley that it makes on the way. */
INLINE void merge_few(const lanes *a, const lanes *b_last, lanes *out, ptrdiff_t step, int count)
{
    lanes held[RADIX];
    UNROLLED
    for (int i = 0; i < count; i++) {
        held[i] = lanes_max(a[i * step], b_last[-i * step]);
    }
    sort_held(held, count);
    UNROLLED
    for (int i = 0; i < count; i++) {
        out[i * step] = held[i];
    }
}

/* Sorts the valley's strands: its entries `step` apart. Each has `count`, and the first `longer` of
 * them one more. */
INLINE void merge_strands(const lanes *a, const lanes *b_last, lanes *out, ptrdiff_t step,
                          int count, int longer)
{
    ptrdiff_t i = 0;
    for (; i < longer; i++) {
        merge_few(a + i, b_last - i, out + i, step, count + 1);
    }
    for (; i < step; i++) {
        merge_few(a + i, b_last - i, out + i, step, count);
    }
}

/* These make constants of the counts from 1 and from 4 to RADIX - 1. */
#define EACH_LARGE_COUNT(EACH) EACH(4) EACH(5) EACH(6) EACH(7)
#define EACH_COUNT(EACH) EACH(1) EACH(2) EACH(3) EACH_LARGE_COUNT(EACH)
#define STRANDS_IF_SO_LONG(constant)                                                               \
    if (count == (constant)) {                                                                     \
        merge_strands(a, b + to - 1, out, size, constant, rest);                                   \
    }
#define REST_IF_SO_LONG(constant)                                                                  \
    if (rest == (constant) && rest > from) {                                                       \
        merge_few(a, b + (constant)-1, out, 1, constant);                                          \
    }

/* Gives out[from] to out[to - 1], and spoils what lies before. For `to` below RADIX * RADIX, so
 * that all distances are constants. */
NETWORK void merge_short(const lanes *a, const lanes *b, int from, int to, lanes *out)
{
    const int size = RADIX;
    const int count = to / size;
    const int rest = to % size;
    EACH_COUNT(STRANDS_IF_SO_LONG)
    for (int end = to; end > from && end > rest; end -= RADIX) {
        sort_few(out + end - RADIX, 1, RADIX);
    }
    EACH_COUNT(REST_IF_SO_LONG)
}

/* Splits the valleys of `size` entries between `top` and `end` into `parts` each, but not those
 * that lie before `wanted`. Returns the size of the parts. */
INLINE int split_valleys(const lanes *top, const lanes *wanted, lanes *end, int size, int parts)
{
    const int step = size / parts;
    for (; end > wanted && end > top; end -= size) {
        for (int i = 0; i < step; i++) {
            sort_few(end - size + i, step, parts);
        }
    }
    return step;
}

/* The same for any `to`. What is left above the whole valleys is a shorter merge. */
NETWORK void merge_long(const lanes *a, const lanes *b, int from, int to, lanes *out)
{
    while (to > from && to >= RADIX * RADIX) {
        int size = 2 * RADIX;
        int count = to / size;
        for (; count >= RADIX; count /= 2) {
            size *= 2;
        }
        const int rest = to - count * size;
        EACH_LARGE_COUNT(STRANDS_IF_SO_LONG)
        while (size > RADIX * RADIX) {
            size = split_valleys(out + rest, out + from, out + to, size, 4);
        }
        if (size == RADIX * RADIX) {
            split_valleys(out + rest, out + from, out + to, RADIX * RADIX, RADIX);
        } else if (size == 4 * RADIX) {
            split_valleys(out + rest, out + from, out + to, 4 * RADIX, 4);
        } else {
            split_valleys(out + rest, out + from, out + to, 2 * RADIX, 2);
        }
        split_valleys(out + rest, out + from, out + to, RADIX, RADIX);
        to = rest;
    }
    if (to > from) {
        merge_short(a, b, from, to, out);
    }
}

/* The same from 0 to USUAL_DEPTH, without loops. */
NETWORK void merge_usual(const lanes *a, const lanes *b, lanes *restrict out, prefetcher *ahead)
{
    enum {
        LAST = 4 * RADIX,
        FIRST = USUAL_DEPTH - LAST
    };
    lanes last[LAST];
    const some_rows rows = next_rows(ahead, ROWS_PER_MERGE);
    UNROLLED
    for (int i = 0; i < RADIX; i++) {
        UNROLLED
        for (int j = i; j < LAST; j += RADIX) {
            last[j] = lanes_max(a[j], b[USUAL_DEPTH - 1 - j]);
        }
        if (i < FIRST) {
            out[i] = lanes_max(a[i], b[FIRST - 1 - i]);
            last[i] = lanes_min(last[i], lanes_max(a[LAST + i], b[FIRST - 1 - i]));
        }
        sort_few(last + i, RADIX, LAST / RADIX);
        prefetch_at(rows, ROWS_PER_MERGE, i, 2 * RADIX);
    }
    sort_few(out, 1, FIRST);
    UNROLLED
    for (int i = 0; i < LAST; i += RADIX) {
        sort_few(last + i, 1, RADIX);
        prefetch_at(rows, ROWS_PER_MERGE, RADIX + i / 4, 2 * RADIX);
        UNROLLED
        for (int j = i; j < i + RADIX; j++) {
            out[FIRST + j] = last[j];
        }
    }
}

INLINE void merge_lists(const ladder_merge *order, lanes *entries, prefetcher *ahead)
{
    const lanes *a = entries + order->inputs[0];
    const lanes *b = entries + order->inputs[1];
    if (order->from == 0 && order->to == USUAL_DEPTH) {
        merge_usual(a, b, entries + order->output, ahead);
    } else {
        prefetch_rows(ahead, order->to / 4 / LINE_GROUPS);
        (order->to < RADIX * RADIX ? merge_short : merge_long)(a, b, order->from, order->to,
                                                               entries + order->output);
    }
}

/* Two neighbours in a list. */
typedef struct {
    lanes nearer;
    lanes farther;
} key_pair;

/* Entries `to` - 2 and `to` - 1 of the union, or its first twice. Past the end of one list,
 * only two more entries of the other matter. */
INLINE key_pair merge_pair(const lanes *a, const lanes *b, const int counts[2], int to)
{
    const int end = lesser(to, counts[0] + 2);
    const lanes *b_last = b + to - 1;
    ptrdiff_t i = to - lesser(to, counts[1] + 2);
    lanes least[4] = {lanes_of(HIGHEST), lanes_of(HIGHEST), lanes_of(HIGHEST), lanes_of(HIGHEST)};
    UNROLLED
    for (; i + 4 <= end; i += 4) {
        UNROLLED
        for (int j = 0; j < 4; j++) {
            least[j] = lanes_min(least[j], lanes_max(a[i + j], b_last[-i - j]));
        }
    }
    key_pair pair = {lanes_min(least[0], least[2]), lanes_min(least[1], least[3])};
    for (; i < end; i++) {
        pair = (key_pair){pair.farther, lanes_min(pair.nearer, lanes_max(a[i], b_last[-i]))};
    }
    EXCHANGE(pair.nearer, pair.farther);
    return to > 1 ? pair : (key_pair){pair.farther, pair.farther};
}

NETWORK key_pair merge_any_pair(const lanes *a, const lanes *b, const int counts[2], int to)
{
    return merge_pair(a, b, counts, to);
}

#endif
