/* Keeping within --memory, which covers the whole process. */
#ifndef SEAHEAT_BASE_MEMORY_LIMIT_H
#define SEAHEAT_BASE_MEMORY_LIMIT_H

#include "seaheat.h"

/* What the process holds now, with room for what no plan counts: stacks, and netCDF-C at work. */
uint64_t memory_in_use(const seaheat_run_options *run);

typedef struct {
    uint64_t in_use; /* by this process */
    uint64_t spare;
    int threads;
} plan_room;

/* Collective: what every rank has for a plan. */
seaheat_status find_room(const seaheat_run_options *run, uint64_t reserved, plan_room *room,
                         seaheat_error *error);

/* Room for any job on one series, for a refusal that comes before its plan and must be the last. */
uint64_t series_job_bytes(size_t days);

/* Fails, saying that the job needs `needed` bytes in all. */
seaheat_status refuse_memory_limit(const seaheat_run_options *run, uint64_t needed,
                                   seaheat_error *error);

/* Fails, for a plan of that size which the system would not give its memory. */
seaheat_status refuse_allocation(uint64_t bytes, seaheat_error *error);

/* Lowers run->threads until a stage fits that needs `shared` bytes, and `each` for every thread. */
seaheat_status fit_threads(seaheat_run_options *run, size_t shared, size_t each,
                           seaheat_error *error);

/* The same for a stage whose least need the job's plan counts, and so never a refusal. */
void fit_threads_or_one(seaheat_run_options *run, size_t each);

#endif
