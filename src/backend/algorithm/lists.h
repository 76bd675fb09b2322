/* Descending lists, with one cell in each lane. A back end's lanes.h comes first, and defines:
 *
 *     lanes, LANE_COUNT      samples side by side, and how many
 *     lanes_of               one sample in all lanes
 *     lanes_max, lanes_min   lane by lane
 *     THE_OTHER(a, b, max)   the minimum, given the maximum
 *     lanes_part             REAL_COUNT of the lanes, as reals
 *     sieve and its calls    what tells present samples from missing ones, and adds them up
 *     store_counts           writes reals as int32
 *     LIST_STEP              the distance between a list's entries, which other threads' fill
 *     NETWORK                how a compiled network is declared
 *     HAS_MANY_REGISTERS     whether a column and the prefix are best kept in registers
 *     UNROLLED               precedes a loop that must be unrolled for them to stay there
 *     UNHOISTED(number)      the number, hidden from a compiler that would hoard what follows from
 * it
 */
#ifndef SEAHEAT_BACKEND_ALGORITHM_LISTS_H
#define SEAHEAT_BACKEND_ALGORITHM_LISTS_H

#include "backend/algorithm/layout.h"

typedef struct {
    lanes *entries;
    int step; /* LIST_STEP, or 1 in registers */
} list;

#define STEP_OF(of) (HAS_MANY_REGISTERS ? (of).step : LIST_STEP)
#define AT(of, index) ((of).entries[(ptrdiff_t)(index)*STEP_OF(of)])

/* Leaves the larger value in a and the smaller in b. */
#define EXCHANGE(a, b)                                                                             \
    do {                                                                                           \
        const lanes exchanged = lanes_max(a, b);                                                   \
        (b) = THE_OTHER(a, b, exchanged);                                                          \
        (a) = exchanged;                                                                           \
    } while (0)

#include "compiled_networks.h"

INLINE list list_from(list whole, ptrdiff_t first)
{
    const list rest = {&AT(whole, first), whole.step};
    return rest;
}

INLINE void copy_list(list from, int count, list to)
{
    UNROLLED
    for (int i = 0; i < count; i++) {
        AT(to, i) = AT(from, i);
    }
}

INLINE void clear_list(list entries, int first, int end)
{
    const lanes lowest = lanes_of(LOWEST);
    UNROLLED
    for (int i = first; i < end; i++) {
        AT(entries, i) = lowest;
    }
}

/* How many entries of a sorted column matter. */
INLINE int sorted_entries(list_shape shape)
{
    return shape.years < shape.depth ? shape.years : shape.depth;
}

/* Makes a list of full depth from one sorted column. */
INLINE void start_list(list_shape shape, list column, list entries)
{
    copy_list(column, sorted_entries(shape), entries);
    clear_list(entries, sorted_entries(shape), shape.depth);
}

INLINE void run_table(const network *table, list wires, list out)
{
    const int32_t *next = table->wires;
    for (int i = 0; i < table->exchanges; i++, next += 2) {
        const int32_t first = next[0];
        const int32_t second = next[1];
        lanes larger = AT(wires, first);
        lanes smaller = AT(wires, second);
        EXCHANGE(larger, smaller);
        AT(wires, first) = larger;
        AT(wires, second) = smaller;
    }
    for (int i = 0; i < table->outputs; i++) {
        AT(out, i) = AT(wires, next[i]);
    }
}

INLINE void sort_column(const sweep *job, list_shape shape, list column, list wires)
{
    if (!shape.is_compiled) {
        copy_list(column, shape.years, wires);
        run_table(&job->sort, wires, column);
        return;
    }
#define SORT_CLASS(class_years, class_depth)                                                       \
    if (shape.years == (class_years)) {                                                            \
        sort_##class_years(column, column);                                                        \
    }
    SIZE_CLASSES(SORT_CLASS)
}

/* `out` may be either input. */
INLINE void merge_column(const sweep *job, list_shape shape, list entries, list column, list wires,
                         list out)
{
    if (!shape.is_compiled) {
        copy_list(entries, shape.depth, wires);
        copy_list(column, sorted_entries(shape), list_from(wires, shape.depth));
        run_table(&job->merge, wires, out);
        return;
    }
#define MERGE_CLASS(class_years, class_depth)                                                      \
    if (shape.years == (class_years)) {                                                            \
        merge_##class_years(entries, column, out);                                                 \
    }
    SIZE_CLASSES(MERGE_CLASS)
}

INLINE bool stays_in_registers(list_shape shape)
{
    return HAS_MANY_REGISTERS && shape.is_compiled;
}

/* The values at places `depth` and `depth - 1`, counted from 1, in the union of two lists. The
 * values max(a[i], b[depth - 1 - i]) are the union's `depth` largest. They fall and then rise, so
 * the two smallest are neighbours: one at an even i, and one at an odd i. */
INLINE void select_pair(list_shape shape, list a, list b, int depth, lanes *farther, lanes *nearer)
{
    const list b_last = list_from(b, depth - 1);
    const int end = stays_in_registers(shape) ? shape.depth : depth;
    lanes even = lanes_of(HIGHEST);
    lanes odd = even;
    UNROLLED
    for (int i = 0; i < end; i += 2) {
        if (i < depth) {
            even = lanes_min(even, lanes_max(AT(a, i), AT(b_last, -i)));
        }
        if (i + 1 < end && i + 1 < depth) {
            odd = lanes_min(odd, lanes_max(AT(a, i + 1), AT(b_last, -i - 1)));
        }
    }
    *farther = lanes_min(even, odd);
    *nearer = depth > 1 ? lanes_max(even, odd) : even;
}

#endif
