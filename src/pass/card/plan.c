#include "pass/card/plan.h"

#include <math.h>

#include "backend/cost.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/text.h"
#include "pass/card/cube.h"
#include "pass/card/rates.h"
#include "pass/card/shapes.h"

enum {
    USUAL_MULTIPROCESSORS = 60 /* where a plugin cannot tell */
};

void expect_cards(const day_source *source, double share, engine *backend)
{
    const seaheat_input_options *input = source->facts->input;
    const double on_host = share * source_guess_deflated_bytes(source) * core_per_byte_inflated /
                           (source->run->threads * rank_count(source->run));
    if (on_host > 2 * GPU_START_SECONDS && !input->has_point && !input->has_region &&
        !input->area_mean && !input->sites) {
        engine_wake(backend);
    }
}

static seaheat_status add_step(pass_plan *plan, team_step **steps, team_step step, arena *memory,
                               seaheat_error *error)
{
    size_t count = (size_t)plan->step_count++;
    TRY(APPEND(memory, *steps, count, step, error));
    plan->steps = *steps;
    return SEAHEAT_OK;
}

static seaheat_status list_batches(const card_job *job, pass_plan *plan, team_step **steps,
                                   arena *memory, seaheat_error *error)
{
    static const batch_end ends[2][2] = {{{false, false}, {false, true}},
                                         {{true, false}, {true, true}}};
    const read_list days = job->days;
    const size_t blocks = plan->shape.batch / job->source->facts->storage.block_days;
    for (size_t first = 0, end = 0; first < days.count; first = end) {
        for (size_t i = 0; i < blocks; i++) {
            end = cut_between_blocks(job->source, days, end + 1, SIZE_MAX);
        }
        const team_step sending = {{days.items + first, end - first}, .reads_serve = job->results};
        const team_step launch = {.band_work = &ends[first == 0][end == days.count],
                                  .bands_serve = job->results,
                                  .is_lone = true};
        TRY(add_step(plan, steps, sending, memory, error));
        TRY(add_step(plan, steps, launch, memory, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status list_steps(const card_job *job, pass_plan *plan, arena *memory,
                                 seaheat_error *error)
{
    const bool inflates = plan->shape.hold.chunks > 0;
    const team_step reading = {job->days, .reads_serve = job->results, .is_review = inflates};
    const team_step working = {
        .band_work = plan, .bands_serve = job->results, .finishes = job->results};
    team_step *steps = NULL;
    plan->reads = job->days;
    TRY(inflates ? list_batches(job, plan, &steps, memory, error) : SEAHEAT_OK);
    TRY(add_step(plan, &steps, reading, memory, error));
    return add_step(plan, &steps, working, memory, error);
}

static seaheat_status agree_on_least(const seaheat_run_options *run, size_t own, size_t *least,
                                     seaheat_error *error)
{
    uint64_t value = own;
    TRY(ranks_least(run, &value, error));
    *least = value;
    return SEAHEAT_OK;
}

static seaheat_status measure_cards(card_prospect *self, const device_set *cards,
                                    seaheat_error *error)
{
    const seaheat_run_options *run = self->job->source->run;
    size_t budget = SIZE_MAX;
    size_t multiprocessors = SIZE_MAX;
    for (const device *card = cards->members; card < cards->members + cards->count; card++) {
        const int count = card->facts.multiprocessors;
        budget = size_min(budget, card->budget_bytes);
        multiprocessors =
            size_min(multiprocessors, divide_up(count > 0 ? (size_t)count : USUAL_MULTIPROCESSORS,
                                                cards->ranks_on_each));
    }
    bool cannot_inflate = !cards->members->calls->inflate;
    TRY(ranks_any(run, &cannot_inflate, error));
    self->can_inflate = !cannot_inflate;
    TRY(agree_on_least(run, cards->count, &self->cards, error));
    TRY(agree_on_least(run, budget, &self->budget_bytes, error));
    return agree_on_least(run, multiprocessors, &self->multiprocessors, error);
}

/* A GPU's runtime is loaded only where it may win. */
static seaheat_status find_cards(const card_prospect *prospect, device_set **cards,
                                 seaheat_error *error)
{
    const card_job *job = prospect->job;
    const day_source *source = job->source;
    /* Ranks that each have a tile would each inflate all of it, where a relay does so once. */
    const bool needs_relay =
        rank_count(source->run) > 1 && source->facts->storage.is_blocked && job->pooled_days > 0;
    const bool suits = prospect->is_deflated || !(job->only_if_faster || needs_relay);
    *cards = NULL;
    if (suits && (!engine_is_auto(job->backend) || seconds_to_gain(prospect) > GPU_START_SECONDS)) {
        TRY(engine_devices(job->backend, cards, error));
    }
    bool lacks_cards = !*cards;
    TRY(ranks_any(source->run, &lacks_cards, error));
    *cards = lacks_cards ? NULL : *cards;
    return SEAHEAT_OK;
}

static seaheat_status refuse_card(const card_prospect *prospect, const device_set *cards,
                                  seaheat_error *error)
{
    seaheat_error cause;
    error_set(&cause,
              "out of device memory: the job may use %s, but needs %s; free the card, or use "
              "--backend cpu",
              size_text(prospect->budget_bytes).text, size_text(prospect->least_card_bytes).text);
    return device_failure(cards->members, &cause, error);
}

seaheat_status plan_on_cards(const card_job *job, arena *memory, pass_plan *plan,
                             seaheat_error *error)
{
    const seaheat_run_options *run = job->source->run;
    card_prospect prospect = prospect_of(job);
    device_set *cards;
    *plan = (pass_plan){0};
    TRY(find_cards(&prospect, &cards, error));
    if (!cards) {
        return SEAHEAT_OK;
    }
    TRY(measure_cards(&prospect, cards, error));
    shape_search search = {
        job->source,         run, job->sea, job->reserved_bytes, .propose = propose_on_cards,
        .context = &prospect};
    TRY(find_shape(&search, error));

    const bool is_auto = engine_is_auto(job->backend);
    const job_cost cost = {seconds_on_host(&prospect),
                           search.best_cost + (is_auto ? GPU_START_SECONDS : 0)};
    const bool may_serve = !job->only_if_faster || search.best.hold.chunks > 0;
    bool is_taken =
        (may_serve && cost.gpu_seconds < cost.cpu_seconds) || (!is_auto && !job->only_if_faster);
    TRY(ranks_any(run, &is_taken, error));
    if (!is_taken) {
        return SEAHEAT_OK;
    }
    if (prospect.least_card_bytes > prospect.budget_bytes) {
        return refuse_card(&prospect, cards, error);
    }
    TRY(adopt_shape(&search, memory, plan, error));
    engine_settle(job->backend, true, &cost);
    cards->count = (size_t)plan->shape.teams;
    plan->cards = cards;
    return list_steps(job, plan, memory, error);
}
