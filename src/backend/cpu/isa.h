/* The instruction sets that the cpu back end is compiled for. */
#ifndef SEAHEAT_BACKEND_CPU_ISA_H
#define SEAHEAT_BACKEND_CPU_ISA_H

#include "base/error.h"
#include "kernel/slab.h"

struct baseline_step;
struct ladder;
struct yearly_pools;

/* The slab has `row_starts`, from its own first column on, and its rows are in one piece. Scratch
 * is as tile.h says. */
typedef void cpu_kernel(const struct ladder *side, const slab *samples, const curves *result,
                        void *scratch);
typedef void cpu_smoother(const double *const *rows, int width, size_t cells, double *result);

typedef void cpu_deriver(const struct baseline_step *step);
typedef void cpu_yearly_kernel(const struct yearly_pools *order);

typedef struct instruction_set {
    const char *name;
    int vector_bytes;
    cpu_kernel *kernels[3]; /* by sample_type */
    cpu_smoother *smooth;
    const struct strip_searcher *search;
    cpu_deriver *derive;
    cpu_yearly_kernel *yearly_kernels[3];
} instruction_set;

/* NULL asks for the best that this processor has. */
seaheat_status isa_find(const char *name, const instruction_set **found, seaheat_error *error);

#endif
