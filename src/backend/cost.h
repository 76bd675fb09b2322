/* The model by which "auto" chooses. docs/backends.md states it. */
#ifndef SEAHEAT_BACKEND_COST_H
#define SEAHEAT_BACKEND_COST_H

#include "backend/cpu/isa.h"
#include "backend/cpu/ladder.h"
#include "kernel/curves/plan.h"

#define GPU_START_SECONDS 0.5
#define LINK_BYTES_PER_SECOND 25e9 /* PCIe 4, since the card is not known yet */

/* Of the back end alone: reading and writing cost the same on either. */
typedef struct {
    double cpu_seconds;
    double gpu_seconds;
} job_cost;

/* The share of some work that the host should do itself, so that it ends together with the card.
 * All three times are on the clock, and for all of that work. */
static inline double share_for_host(double on_card, double to_send, double on_host)
{
    return on_card > to_send ? (on_card - to_send) / (on_card - to_send + on_host) : 0;
}

/* The seconds that a core takes for one column of a vector of cells. */
double ladder_effort(const ladder_plan *ladders);

/* In proportion to a device's time for a column. */
double sweep_effort(const sweep_plan *plan);

job_cost estimate_cost(const ladder_plan *ladders, const sweep_plan *plan,
                       const instruction_set *isa, int threads, size_t cells, int pools);

#endif
