/* Descending lists, with one cell in each lane. A back end defines these first:
 *
 *     lanes, LANE_COUNT      samples side by side, and how many
 *     lane_counter           an integer that counts up to the years, at little cost
 *     lanes_max, lanes_min   lane by lane
 *     EXCHANGE(a, b)         leaves the larger in a and the smaller in b
 *     EACH_LANE(lane)        the head of a loop over the lanes
 *     LIST_STEP              the distance between a list's entries, which other threads' fill
 *     NETWORK                how a compiled network is declared
 *     HAS_MANY_REGISTERS     whether a column and the prefix are best kept in registers
 *     UNROLLED               precedes a loop that must be unrolled for them to stay there
 *     PREFETCH(address)
 */
#ifndef SEAHEAT_BACKEND_ALGORITHM_LISTS_H
#define SEAHEAT_BACKEND_ALGORITHM_LISTS_H

#include "backend/algorithm/layout.h"

#define AT(list, index) ((list)[(ptrdiff_t)(index)*LIST_STEP])

#include "compiled_networks.h"

typedef union {
    lanes all;
    sample lane[LANE_COUNT];
} lane_view;

INLINE lanes lanes_of(sample value)
{
    lane_view same;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        same.lane[lane] = value;
    }
    return same.all;
}

INLINE void copy_list(const lanes *from, int count, lanes *to)
{
    UNROLLED
    for (int i = 0; i < count; i++) {
        AT(to, i) = AT(from, i);
    }
}

INLINE void clear_list(lanes *list, int first, int end)
{
    const lanes lowest = lanes_of(LOWEST);
    UNROLLED
    for (int i = first; i < end; i++) {
        AT(list, i) = lowest;
    }
}

/* How many entries of a sorted column matter. */
INLINE int sorted_entries(list_shape shape)
{
    return shape.years < shape.depth ? shape.years : shape.depth;
}

/* Makes a list of full depth from one sorted column. */
INLINE void start_list(list_shape shape, const lanes *column, lanes *list)
{
    copy_list(column, sorted_entries(shape), list);
    clear_list(list, sorted_entries(shape), shape.depth);
}

INLINE void run_table(const network *table, lanes *wires, lanes *out)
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

INLINE void sort_column(const sweep *job, list_shape shape, lanes *column, lanes *wires)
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
INLINE void merge_column(const sweep *job, list_shape shape, const lanes *list, const lanes *column,
                         lanes *wires, lanes *out)
{
    if (!shape.is_compiled) {
        copy_list(list, shape.depth, wires);
        copy_list(column, sorted_entries(shape), &AT(wires, shape.depth));
        run_table(&job->merge, wires, out);
        return;
    }
#define MERGE_CLASS(class_years, class_depth)                                                      \
    if (shape.years == (class_years)) {                                                            \
        merge_##class_years(list, column, out);                                                    \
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
INLINE void select_pair(list_shape shape, const lanes *a, const lanes *b, int depth, lanes *farther,
                        lanes *nearer)
{
    const lanes *b_last = &AT(b, depth - 1);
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
