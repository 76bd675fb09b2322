/* The pairs of runs, of one day or of two, that have the same or neighbouring cells. */
#ifndef SEAHEAT_PASS_SPACE_CONTACTS_H
#define SEAHEAT_PASS_SPACE_CONTACTS_H

#include "pass/space/patches.h"

/* `row` is the second's. */
typedef void (*contact_visitor)(void *context, const patch_run *first, const patch_run *second,
                                size_t row);

INLINE bool begins_in_reach(const patch_run *one, const patch_run *other, uint32_t reach,
                            const bool *gaps)
{
    return one->first < other->end + (reach & !gaps[other->end]);
}

/* Of the first day's row that lies `rows_away` from each of the second's. With a `reach` of 1,
 * cells in neighbouring columns touch. Inlined, so that the visitor is too. */
INLINE void visit_contacts(const patch_rules *rules, const day_patches *first,
                           const day_patches *second, int rows_away, uint32_t reach,
                           contact_visitor visit, void *context)
{
    const size_t rows = rules->shape[ROWS];
    const bool *const *gaps = rules->search->gaps;
    for (size_t row = 0; row < rows; row++) {
        const size_t unwrapped = row + (size_t)rows_away;
        if ((unwrapped >= rows && !rules->wraps[ROWS]) ||
            (rows_away != 0 && gaps[ROWS][row + (rows_away > 0)])) {
            continue;
        }
        const size_t other = unwrapped < rows ? unwrapped : rows_away < 0 ? rows - 1 : 0;
        const patch_run *ours = first->runs + first->row_starts[other];
        const patch_run *our_end = first->runs + first->row_starts[other + 1];
        const patch_run *theirs = second->runs + second->row_starts[row];
        const patch_run *their_end = second->runs + second->row_starts[row + 1];
        if (ours == our_end || theirs == their_end) {
            continue;
        }
        if (reach > 0 && rules->wraps[COLUMNS]) {
            if (ours->first == 0 && their_end[-1].end == rules->shape[COLUMNS]) {
                visit(context, ours, their_end - 1, row);
            }
            if (theirs->first == 0 && our_end[-1].end == rules->shape[COLUMNS]) {
                visit(context, our_end - 1, theirs, row);
            }
        }
        /* Runs of a row never touch, so the one that ends first touches no later one. */
        while (ours < our_end && theirs < their_end) {
            if (begins_in_reach(ours, theirs, reach, gaps[COLUMNS]) &&
                begins_in_reach(theirs, ours, reach, gaps[COLUMNS])) {
                visit(context, ours, theirs, row);
            }
            const bool is_ours_done = ours->end <= theirs->end;
            theirs += theirs->end <= ours->end;
            ours += is_ours_done;
        }
    }
}

/* In the next row. */
static inline uint32_t diagonal_reach(const patch_rules *rules)
{
    return rules->search->rules->neighbours == 8;
}

#endif
