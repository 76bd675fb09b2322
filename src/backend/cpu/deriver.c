/* The steps of the further baselines, on vectors. Compiled once for each instruction set, under the
 * name KERNEL. */
#include "backend/cpu/isa.h"
#include "kernel/baselines/steps.h"

cpu_deriver KERNEL;

/* `kind` and `type` are constants. */
INLINE void do_rows(const baseline_step *step, baseline_step_kind kind, sample_type type)
{
    baseline_step own = *step;
    own.record.encoding.type = type;
    for (size_t row = 0; row < own.rows; row++) {
        for (size_t cell = 0; cell < own.record.cells; cell += REAL_COUNT) {
            do_baseline_item(&own, kind, row, cell);
        }
    }
}

INLINE void do_typed_rows(const baseline_step *step, baseline_step_kind kind)
{
    const sample_type type = step->record.encoding.type;
    if (type == SAMPLE_INT16) {
        do_rows(step, kind, SAMPLE_INT16);
    } else {
        do_rows(step, kind, type);
    }
}

#define DO_IF_ASKED(constant)                                                                      \
    if (step->kind == (constant)) {                                                                \
        do_typed_rows(step, constant);                                                             \
    }

void KERNEL(const baseline_step *step)
{
    EACH_BASELINE_STEP(DO_IF_ASKED)
}
