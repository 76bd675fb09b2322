#include "base/memory_limit.h"

#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/text.h"

uint64_t memory_in_use(const seaheat_run_options *run)
{
    return resident_bytes() + 8 * MIB + (size_t)run->threads * 128 * KIB;
}

seaheat_status find_room(const seaheat_run_options *run, uint64_t reserved, plan_room *room,
                         seaheat_error *error)
{
    uint64_t threads = (uint64_t)run->threads;
    room->in_use = memory_in_use(run) + reserved;
    room->spare = run->memory_bytes - size_min(room->in_use, run->memory_bytes);
    TRY(ranks_least(run, &room->spare, error));
    TRY(ranks_least(run, &threads, error));
    room->threads = (int)threads;
    return SEAHEAT_OK;
}

/* Detection gives a lone cell a whole strip. */
uint64_t series_job_bytes(size_t days)
{
    return 24 * MIB + days * KIB;
}

seaheat_status refuse_memory_limit(const seaheat_run_options *run, uint64_t needed,
                                   seaheat_error *error)
{
    /* The next run will not start with quite the same amount in use. */
    const short_text enough = size_text(needed + 2 * MIB + needed / 50);
    return FAIL(error, SEAHEAT_ERROR_MEMORY,
                "a memory limit of %s is too small: this job needs at least --memory %s",
                size_text(run->memory_bytes).text, enough.text);
}

seaheat_status refuse_allocation(uint64_t bytes, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_MEMORY, "cannot allocate %s; lower --memory",
                size_text(bytes).text);
}

seaheat_status fit_threads(seaheat_run_options *run, size_t shared, size_t each,
                           seaheat_error *error)
{
    const uint64_t taken = memory_in_use(run) + shared;
    if (taken + each > run->memory_bytes) {
        return refuse_memory_limit(run, taken + each, error);
    }
    run->threads = (int)size_min((size_t)run->threads, (run->memory_bytes - taken) / each);
    return SEAHEAT_OK;
}

void fit_threads_or_one(seaheat_run_options *run, size_t each)
{
    if (fit_threads(run, 0, each, NULL) != SEAHEAT_OK) {
        run->threads = 1;
    }
}
