/* Compiled once for each stored type, under the name KERNEL. */
#include "backend/openmp/kernel.h"

#pragma omp declare target
/* Lanes are one cell of one device thread. */
#define UNROLLED
/* An array that a loop indexes lies on the lane's stack, for which GCC sets aside 128 bytes. */
#define ALL_UNROLLED _Pragma("GCC unroll 16")
#include "kernel/curves/scalar.h"

#define lanes_max(a, b) ((lanes)((a) > (b) ? (a) : (b)))
#define lanes_min(a, b) ((lanes)((a) > (b) ? (b) : (a)))
#define THE_OTHER(a, b, larger) lanes_min(a, b)

#define LIST_STEP 64
#define NETWORK static __attribute__((noinline))
#define HAS_MANY_REGISTERS false

#include "kernel/baselines/yearly.h"
#include "kernel/curves/sweep.h"

/* GCC 12 crashes where this is inlined into a `simd` loop. */
static __attribute__((noinline)) void sweep_cell(const sweep *side, const slab *samples,
                                                 const curves *result, char *scratch, size_t cell)
{
    char *piece = &scratch[cell / LIST_STEP * scratch_piece_bytes(side->shape, side->window)];
    group self = group_at(cell, side->shape, side->window, piece, (int)(cell % LIST_STEP));
    sweep_all_columns(side, side->shape, samples, result, &self);
}
static __attribute__((noinline)) void pool_cell_years(const yearly_pools *order, int first_slot,
                                                      size_t cell)
{
    const size_t piece = cell / LIST_STEP * YEARLY_SLOTS_AT_ONCE + (size_t)first_slot;
    const year_lists lists = begin_year_lists(order, cell, piece, (int)(cell % LIST_STEP));
    for (int i = first_slot; i < order->slot_count; i += YEARLY_SLOTS_AT_ONCE) {
        pool_slot_years(order, i, &lists);
    }
}

#pragma omp end declare target

openmp_kernel KERNEL;

/* The structs are copied as they are, since their pointers are the device's already. GCC gives a
 * thread a whole wave, whose lanes only `simd` fills. */
void KERNEL(int device, const sweep *side, const slab *samples, const curves *result, void *scratch)
{
    const size_t cells = samples->cells;
    (void)device; /* for a compiler that passes over the pragma */
#pragma omp target teams distribute parallel for simd device(device) is_device_ptr(scratch)        \
    map(to                                                                                         \
        : side[:1], samples                                                                        \
        [:1], result                                                                               \
        [:1])
    for (size_t cell = 0; cell < cells; cell++) {
        sweep_cell(side, samples, result, scratch, cell);
    }
}

openmp_yearly_kernel YEARLY_NAME(KERNEL);

void YEARLY_NAME(KERNEL)(int device, const yearly_pools *order)
{
    const size_t cells = order->record.cells;
    (void)device;
#pragma omp target teams distribute parallel for simd device(device) map(to : order[:1])
    for (size_t index = 0; index < YEARLY_SLOTS_AT_ONCE * cells; index++) {
        pool_cell_years(order, (int)(index / cells), index % cells);
    }
}
