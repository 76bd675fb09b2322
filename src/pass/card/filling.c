#include "pass/card/filling.h"

#include <math.h>

#include "backend/cost.h"
#include "base/numbers.h"
#include "pass/card/rates.h"

/* The card inflates each batch while the host reads the next. The first is all its own. */
double filling_seconds(const fill_work *work, const fill_costs *costs, double *host_share)
{
    const double blocks = (double)work->batch_blocks;
    const double threads = (double)size_min(work->threads, work->batch_blocks);
    const double to_send =
        fmax((work->stored_bytes * costs->read_by_core + work->chunks * core_per_request) / threads,
             work->stored_bytes * costs->sent);
    const double on_host = work->inflated_bytes * costs->inflated_by_core / threads;
    const double on_card = work->inflated_bytes * costs->inflated_by_card;
    const double one_chunk = work->inflated_bytes / work->chunks * costs->inflated_by_wave;
    const double share = *host_share = share_for_host(on_card, to_send, on_host);
    const double host = blocks * (share * on_host + (1 - share) * to_send);
    const double card = fmax(blocks * (1 - share) * on_card, one_chunk) + per_launch;
    const size_t batches = divide_up(work->blocks, work->batch_blocks);
    return blocks * to_send + (double)(batches - 1) * fmax(host, card) + card;
}
