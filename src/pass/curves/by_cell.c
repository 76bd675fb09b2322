/* A climatology that needs whole records, on the host. A team reads all days of its tile into a
 * cube, and one thread then takes a band from its samples to its written curves. */
#include "base/machine.h"
#include "pass/baselines/on_host.h"
#include "pass/curves/pass.h"

typedef struct {
    const curve_pass *pass;
    arena memory;
    host_maker maker;
    sea_rows cells;
} worker;

result_set written_results(const curve_recipe *recipe)
{
    result_set all = {0};
    for (int i = 0; i < recipe->slots.written_count; i++) {
        add_result(&all, i);
    }
    return all;
}

size_t cell_worker_bytes(const curve_recipe *recipe, size_t band_cells)
{
    return host_maker_bytes(recipe, band_cells) + piece_cells_for(band_cells) * sizeof(double);
}

seaheat_status plan_curves_by_cell(curve_pass *self, arena *memory, seaheat_error *error)
{
    plan_host_maker(&self->recipe);
    TRY(choose_curve_shape(self, memory, error));
    pass_plan *plan = &self->plan;
    team_step *steps;
    TRY(ALLOCATE(memory, steps, 2, error));
    TRY(list_consecutive_reads(self->recipe.baselines->days, memory, &plan->reads, error));
    const result_set all = written_results(&self->recipe);
    steps[0] = (team_step){plan->reads, .reads_serve = all};
    steps[1] = (team_step){.band_work = self, .bands_serve = all, .finishes = all};
    plan->steps = steps;
    plan->step_count = 2;
    return SEAHEAT_OK;
}

static seaheat_status take_band(void *context, const band_task *task, seaheat_error *error)
{
    worker *self = context;
    const curve_pass *pass = self->pass;
    pass_totals *totals = task->totals;
    const double start = seconds_now();
    TRY(make_on_host(&self->maker, band_in_cube(pass->source, &pass->plan.shape, task),
                     task->sea_cells, task->progress, error));
    const double made = seconds_now();
    totals->compute_seconds += made - start;
    self->cells.span = task->cells;
    self->cells.sea_cells = task->sea_cells;
    TRY(task->progress->stopping
            ? SEAHEAT_OK
            : write_host_curves(&self->maker, &self->cells, pass->result, task->finished_in_tile,
                                &totals->has_values, error));
    totals->write_seconds += seconds_now() - made;
    return SEAHEAT_OK;
}

static seaheat_status equip_and_serve(worker *self, team *own, int thread, seaheat_error *error)
{
    const curve_pass *pass = self->pass;
    const size_t cells = pass->plan.shape.band_cells;
    self->cells = (sea_rows){&pass->plan.sea, .piece_cells = piece_cells_for(cells)};
    TRY(ALLOCATE(&self->memory, self->cells.piece, self->cells.piece_cells, error));
    TRY(host_maker_open(&self->maker, &pass->recipe, cells, thread, &self->memory, error));
    return serve_team(own, take_band, self, error);
}

static seaheat_status work(void *context, team *own, int thread, seaheat_error *error)
{
    worker self = {.pass = context};
    const seaheat_status status = equip_and_serve(&self, own, thread, error);
    host_maker_close(&self.maker);
    arena_free(&self.memory);
    return status;
}

seaheat_status run_curves_by_cell(const curve_pass *self, pass_totals *totals, seaheat_error *error)
{
    const team_work all = {"climatology", &self->plan, self->source,           self->recipe.isa,
                           self->log,     work,        .context = (void *)self};
    return run_teams(self->source->run, &all, totals, error);
}
