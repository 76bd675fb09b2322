/* A set is pooled into the rows of the next, and smoothed from there into its own, which are then
 * still in the cache. */
#include "pass/baselines/maker.h"

#include "base/numbers.h"

typedef enum {
    CURVES,
    COUNTS,
    SLOPES,
    DERIVED,
    LISTS,
    BLOCK_COUNT
} block;

enum {
    CIRCLE_ROWS = 2 * MAX_SLOTS
};

static size_t set_values(const curve_recipe *recipe, size_t stride)
{
    return (size_t)recipe->baselines->slots.count * curve_count(recipe) * stride;
}

/* Whether the lists of the years give means too. */
static bool has_exact_sums(const baseline_plan *plan)
{
    return !derives_samples(plan->settings) && plan->encoding.type == SAMPLE_INT16;
}

static void size_blocks(const curve_recipe *recipe, maker_size size, size_t bytes[BLOCK_COUNT])
{
    const baseline_plan *plan = recipe->baselines;
    const bool derives = derives_samples(plan->settings);
    const size_t stride = slab_row_stride(size.held, SAMPLE_FLOAT64);
    const size_t slab_rows =
        (size_t)batch_columns(recipe, recipe->batches.most_pools) * (size_t)plan->years * derives;
    const size_t total_rows = 2 * (size_t)plan->pooled.column_count * !has_exact_sums(plan);
    bytes[CURVES] = ((size_t)plan->set_count + 1) * set_values(recipe, stride) * sizeof(double);
    bytes[COUNTS] = MAX_SLOTS * stride * sizeof(int32_t);
    bytes[SLOPES] = stride * sizeof(double) * plan->settings->detrends;
    bytes[DERIVED] = size_max(slab_rows, total_rows) *
                     slab_row_stride(size.at_once, SAMPLE_FLOAT64) * sizeof(double);
    bytes[LISTS] =
        size.sharers * yearly_scratch_bytes(&plan->yearly, sample_bytes(plan->encoding.type));
}

size_t baseline_maker_bytes(const curve_recipe *recipe, maker_size size)
{
    size_t bytes[BLOCK_COUNT];
    size_blocks(recipe, size, bytes);
    size_t total = CIRCLE_ROWS * sizeof(double *);
    for (int i = 0; i < BLOCK_COUNT; i++) {
        total += bytes[i];
    }
    return total;
}

static seaheat_status share_tables(baseline_maker *self, seaheat_error *error)
{
    const void *shared[BASELINE_TABLES] = {0};
    for (int i = 0; i < BASELINE_TABLES; i++) {
        const baseline_table *own = &self->recipe->baselines->tables[i];
        if (own->bytes > 0) {
            TRY(self->calls->share(self->hardware, own->items, own->bytes, &shared[i], error));
        }
    }
    self->blank.slots = shared[SLOT_FACTS];
    self->blank.least_samples = self->yearly.least_samples = shared[LEAST_SAMPLES];
    self->blank.slot_days = shared[SLOT_DAYS];
    self->blank.column_days = shared[COLUMN_DAYS];
    self->blank.day_slots = shared[DAY_SLOTS];
    self->yearly.slots = shared[SLOT_STEPS];
    self->yearly.steps = shared[YEAR_STEPS];
    return SEAHEAT_OK;
}

static seaheat_status share_circle(baseline_maker *self, arena *memory, seaheat_error *error)
{
    const baseline_plan *plan = self->recipe->baselines;
    const slot_choice *pooled = &plan->pooled;
    const double **rows;
    TRY(ALLOCATE(memory, rows, CIRCLE_ROWS, error));
    for (int i = 0; i < CIRCLE_ROWS; i++) {
        const int index = wrap_slot(&pooled->table, i - pooled->smoothing / 2);
        rows[i] = made_row(self, calendar_slot(plan, index), 0);
    }
    const void *shared;
    TRY(self->calls->share(self->hardware, rows, CIRCLE_ROWS * sizeof *rows, &shared, error));
    self->circle = shared;
    return SEAHEAT_OK;
}

seaheat_status baseline_maker_open(baseline_maker *self, maker_size size, arena *memory,
                                   seaheat_error *error)
{
    const baseline_plan *plan = self->recipe->baselines;
    const seaheat_climatology_options *settings = plan->settings;
    size_t bytes[BLOCK_COUNT];
    void *blocks[BLOCK_COUNT] = {0};
    size_blocks(self->recipe, size, bytes);
    for (int i = 0; i < BLOCK_COUNT; i++) {
        if (bytes[i] > 0) {
            TRY(self->calls->allocate(self->hardware, bytes[i], &blocks[i], error));
        }
    }
    self->curves = blocks[CURVES];
    self->blank = (baseline_step){
        .record = {.days = (int)record_days(plan), .encoding = plan->encoding},
        .years = plan->years,
        .all_years = plan->all_years,
        .window = plan->pooled.window,
        .slot_count = plan->slots.count,
        .clock = baseline_clock(traits_of(settings), plan->calendar, plan->days.first),
        .pools_anomalies = settings->pool == SEAHEAT_POOL_ANOMALIES,
        .rounds = settings->is_like_heatwaver,
        .slopes = blocks[SLOPES],
        .counts = blocks[COUNTS],
        .curve_count = (int)curve_count(self->recipe),
        .stride = slab_row_stride(size.held, SAMPLE_FLOAT64),
        .derived = blocks[DERIVED],
        .derived_stride = slab_row_stride(size.at_once, SAMPLE_FLOAT64)};
    self->yearly = plan->yearly;
    self->yearly.stride = self->blank.stride;
    self->yearly.scratch = blocks[LISTS];
    TRY(share_tables(self, error));
    return share_circle(self, memory, error);
}

/* ---- One set ------------------------------------------------------------------------------- */

static seaheat_status take_step(const baseline_maker *self, baseline_step step,
                                baseline_step_kind kind, int rows, seaheat_error *error)
{
    step.kind = kind;
    step.rows = (size_t)rows;
    return self->calls->derive(self->hardware, &step, error);
}

static seaheat_status pool_means(const baseline_maker *self, const baseline_step *set,
                                 seaheat_error *error)
{
    TRY(take_step(self, *set, SUM_COLUMNS, self->recipe->baselines->pooled.column_count, error));
    return take_step(self, *set, AVERAGE_POOLS, set->slot_count, error);
}

static seaheat_status pool_batch(const baseline_maker *self, baseline_step set, const batch *pools,
                                 seaheat_error *error)
{
    const baseline_plan *plan = self->recipe->baselines;
    const int first_slot = calendar_slot(plan, pools->first_slot);
    const slab samples = {.samples = set.derived,
                          .cells = set.record.cells,
                          .row_stride = set.derived_stride,
                          .ring_columns = batch_columns(self->recipe, pools->pools),
                          .pools = pools->pools};
    const thinning result = {{set.pooled, set.counts, set.stride, set.slots->numbers + first_slot},
                             set.least_samples + first_slot,
                             pools->pools,
                             set.curve_count,
                             samples.cells};
    set.first_column = pools->first_column;
    TRY(take_step(self, set, plan->settings->is_like_heatwaver ? LAY_OUT_YEARS : DERIVE_SAMPLES,
                  samples.ring_columns * set.years, error));
    return self->calls->reduce(self->hardware, &samples, &result, error);
}

/* The curves from `first` up to `end`. */
static seaheat_status smooth_curves(const baseline_maker *self, const baseline_step *set, int first,
                                    int end, seaheat_error *error)
{
    const slot_choice *pooled = &self->recipe->baselines->pooled;
    if (pooled->averages_leap_day) {
        TRY(take_step(self, *set, FILL_LEAP_DAY, end, error));
    }
    for (int which = first; which < end; which++) {
        const smoothing order = {self->circle,
                                 set->slots->circled,
                                 set->slot_count,
                                 pooled->smoothing,
                                 set->record.cells,
                                 curve_in(set, set->finished, 0, which),
                                 (size_t)set->curve_count * set->stride,
                                 (size_t)(curve_in(set, set->pooled, 0, which) - self->curves)};
        TRY(self->calls->smooth(self->hardware, &order, error));
    }
    return SEAHEAT_OK;
}

/* Curves without a 29 February serve it from the days beside it. */
static seaheat_status bridge_leap_day(const baseline_maker *self, baseline_step set, int count,
                                      seaheat_error *error)
{
    set.pooled = set.finished;
    return take_step(self, set, FILL_LEAP_DAY, count, error);
}

static seaheat_status pool_derived(const baseline_maker *self, const baseline_step *set,
                                   seaheat_error *error)
{
    const baseline_plan *plan = self->recipe->baselines;
    if (set->slopes) {
        TRY(take_step(self, *set, FIT_SLOTS, set->slot_count, error));
        TRY(take_step(self, *set, FIT_SLOPES, 1, error));
    }
    if (plan->settings->is_like_heatwaver) {
        TRY(take_step(self, *set, AVERAGE_SLOTS, set->slot_count, error));
    }
    if (set->pools_anomalies) {
        TRY(pool_means(self, set, error));
        TRY(smooth_curves(self, set, 0, 1, error));
        TRY(plan->pooled.table.count < set->slot_count ? bridge_leap_day(self, *set, 1, error)
                                                       : SEAHEAT_OK);
    }
    const batch_list *list = &self->recipe->batches;
    for (int i = 0; i < list->count; i++) {
        TRY(pool_batch(self, *set, &list->batches[i], error));
    }
    return SEAHEAT_OK;
}

static seaheat_status make_set(const baseline_maker *self, const baseline_step *set,
                               seaheat_error *error)
{
    const baseline_plan *plan = self->recipe->baselines;
    const bool derives = derives_samples(plan->settings);
    if (!has_exact_sums(plan)) {
        TRY(derives ? pool_derived(self, set, error) : pool_means(self, set, error));
    }
    TRY(smooth_curves(self, set, set->pools_anomalies, set->curve_count, error));
    if (derives || plan->written_count < set->slot_count) {
        TRY(take_step(self, *set, FINISH_SLOTS, set->slot_count, error));
    }
    const slot_facts *facts = plan->tables[SLOT_FACTS].items;
    const bool lacks_leap_day = plan->slots.leap_day >= 0 && !facts->is_written[LEAP_SLOT];
    return lacks_leap_day ? bridge_leap_day(self, *set, set->curve_count, error) : SEAHEAT_OK;
}

seaheat_status make_baselines(const baseline_maker *self, day_rows samples, size_t first,
                              size_t cells, const stage *progress, seaheat_error *error)
{
    const baseline_plan *plan = self->recipe->baselines;
    baseline_step set = self->blank;
    set.record.rows = samples;
    set.record.cells = cells;
    set.slopes = set.slopes ? set.slopes + first : NULL;
    set.counts += first;
    set.pooled = self->curves + first;
    if (cells > 0 && !derives_samples(plan->settings)) {
        yearly_pools order = self->yearly;
        order.record = set.record;
        order.pooled = set.pooled + set_values(self->recipe, set.stride);
        TRY(self->calls->pool_years(self->hardware, &order, error));
    }
    for (int i = 0; cells > 0 && i < plan->set_count && !progress->stopping; i++) {
        set.own = plan->sets[i];
        set.finished = set.pooled;
        set.pooled += set_values(self->recipe, set.stride);
        TRY(make_set(self, &set, error));
        set.least_samples += set.slot_count;
    }
    return SEAHEAT_OK;
}
