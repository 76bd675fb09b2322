#include "pass/curves/time_estimate.h"

static const double sorting_share = 0.45; /* of reducing; the rest is merging */

time_estimate estimate_time(const plan_work *work, const unit_costs *costs)
{
    return (time_estimate){
        .reading = reading_seconds(work->reading, costs->reading) / work->readers,
        .reducing = work->columns * costs->per_column / work->reducers,
        .writing = work->write_requests * costs->per_write_request / work->reducers,
        .touching = work->touched_bytes * costs->per_byte_touched / work->threads,
    };
}

double weighted_columns(int pools, int batches, int window)
{
    const double sorts = pools + batches * (window - 1.0);
    const double merges = fmax(pools, sorts / 2);
    return sorting_share * sorts + (1 - sorting_share) * merges;
}
