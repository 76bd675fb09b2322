/* The instruction sets that the cpu back end is compiled for. */
#ifndef SEAHEAT_BACKEND_CPU_ISA_H
#define SEAHEAT_BACKEND_CPU_ISA_H

#include "base/error.h"
#include "kernel/slab.h"

struct ladder;

/* The slab has `row_starts`, from its own first column on, and its rows are in one piece. Scratch
 * is as tile.h says. */
typedef void cpu_kernel(const struct ladder *side, const slab *samples, const curves *result,
                        void *scratch);
typedef void cpu_smoother(const double *const *rows, int width, size_t cells, double *result);

typedef struct instruction_set {
    const char *name;
    int vector_bytes;
    cpu_kernel *kernels[3]; /* by sample_type */
    cpu_smoother *smooth;
    const struct strip_searcher *search;
} instruction_set;

/* NULL asks for the best that this processor has. */
seaheat_status isa_find(const char *name, const instruction_set **found, seaheat_error *error);

#endif
