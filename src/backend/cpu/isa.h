/* The instruction sets that the cpu back end is compiled for. */
#ifndef SEAHEAT_BACKEND_CPU_ISA_H
#define SEAHEAT_BACKEND_CPU_ISA_H

#include "kernel/curves/plan.h"

/* A kernel sweeps one cache line of every row at a time, and has scratch for those cells. */
#define STRIP_BYTES 64

typedef void cpu_kernel(const sweep *side, const slab *samples, const curves *result,
                        void *scratch);

typedef struct instruction_set {
    const char *name;
    int vector_bytes;
    cpu_kernel *kernels[3]; /* by sample_type */
} instruction_set;

/* NULL asks for the best that this processor has. */
seaheat_status isa_find(const char *name, const instruction_set **found, seaheat_error *error);

#endif
