#include "kernel/curves/network.h"

#include <string.h>

/* The wires of a descending list, `step` entries apart. */
typedef struct {
    int32_t *wires;
    size_t step;
    int count;
} wire_list;

/* While it merges, a list of n wires spreads over fewer than this many times n entries. */
#define MERGE_ROOM 3

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static wire_list every_other(wire_list list, int first)
{
    return (wire_list){list.wires + first * list.step, 2 * list.step, (list.count + 1 - first) / 2};
}

/* A network without `wires` only counts. */
static void add_exchange(network *made, int32_t larger, int32_t other)
{
    if (made->wires) {
        made->wires[2 * (size_t)made->exchanges] = larger;
        made->wires[2 * (size_t)made->exchanges + 1] = other;
    }
    made->exchanges++;
}

/* Returns the length of `merged`. Finishing one half before the other keeps few wires in use at a
 * time, and so spares registers. */
static int merge(network *made, wire_list a, wire_list b, int keep, wire_list merged)
{
    a.count = smaller(a.count, keep);
    b.count = smaller(b.count, keep);
    const int count = a.count + b.count;
    int32_t *out = merged.wires;
    const size_t step = merged.step;
    if (a.count == 0 || b.count == 0 || count == 2) {
        for (int i = 0; i < count; i++) {
            out[i * step] = i < a.count ? a.wires[i * a.step] : b.wires[(i - a.count) * b.step];
        }
        if (a.count == 1 && b.count == 1) {
            add_exchange(made, out[0], out[step]);
        }
        return smaller(count, keep);
    }
    const int even =
        merge(made, every_other(a, 0), every_other(b, 0), keep / 2 + 1, every_other(merged, 0));
    const int odd =
        merge(made, every_other(a, 1), every_other(b, 1), keep / 2, every_other(merged, 1));
    for (size_t i = 0; i < (size_t)smaller(odd, even - 1); i++) {
        add_exchange(made, out[(2 * i + 1) * step], out[(2 * i + 2) * step]);
    }
    if (even == odd + 2) {
        out[(2 * (size_t)odd + 1) * step] = out[(2 * (size_t)odd + 2) * step];
    }
    return smaller(count, keep);
}

/* Merges wires[0..split) with wires[split..count), each sorted first unless it is already, and
 * leaves the result at the start of `wires`. */
static void combine(network *made, int32_t *wires, int split, int count, int keep, bool is_sorted,
                    int32_t *room)
{
    const int rest = count - split;
    if (!is_sorted && count > 1) {
        combine(made, wires, split / 2, split, keep, false, room);
        combine(made, wires + split, rest / 2, rest, keep, false, room);
    }
    made->outputs = merge(made, (wire_list){wires, 1, split}, (wire_list){wires + split, 1, rest},
                          keep, (wire_list){room, 1, 0});
    memcpy(wires, room, made->outputs * sizeof *wires);
}

static void number_wires(int32_t *wires, int count)
{
    for (int i = 0; i < count; i++) {
        wires[i] = i;
    }
}

static bool build(arena *memory, int split, int count, int keep, bool is_sorted, network *made)
{
    int32_t *wires = arena_array(memory, (1 + MERGE_ROOM) * (size_t)count, sizeof *wires);
    if (!wires) {
        return false;
    }
    network counted = {0};
    combine(&counted, wires, split, count, keep, is_sorted, wires + count);
    *made = (network){.wires = arena_array(memory, network_wire_count(&counted), sizeof *wires)};
    if (!made->wires) {
        return false;
    }
    number_wires(wires, count);
    combine(made, wires, split, count, keep, is_sorted, wires + count);
    memcpy(made->wires + 2 * (size_t)made->exchanges, wires, made->outputs * sizeof *wires);
    return true;
}

bool network_for_sort(arena *memory, int count, int keep, network *made)
{
    return build(memory, count / 2, count, keep, false, made);
}

bool network_for_merge(arena *memory, int first_count, int second_count, int keep, network *made)
{
    return build(memory, first_count, first_count + second_count, keep, true, made);
}
