#include "pass/reporting.h"

#include <string.h>

#include "base/machine.h"
#include "base/numbers.h"
#include "base/ranks.h"

void report_input(const day_source *source, seaheat_report *report)
{
    const source_facts *facts = source->facts;
    snprintf(report->variable, sizeof report->variable, "%s", facts->variable);
    snprintf(report->reader, sizeof report->reader, "%s", facts->reader);
    report->cells = grid_cells(facts->grid);
    report->days = facts->days;
    report->absent_days = facts->absent_days;
    report->files = facts->files;
    report->skipped_files = facts->skipped_files.count;
    report->bytes_read += source->bytes_read + source->bytes_inflated;
    report->bytes_inflated_on_devices += source->bytes_inflated;
    report->peak_memory_bytes = peak_resident_bytes();
    report_dropped(&facts->dropped, report);
    export_lone_mean(&facts->origin, report->area_mean_cells);
}

void report_pass(const seaheat_run_options *run, const day_source *source, const pass_plan *plan,
                 const pass_totals *totals, seaheat_report *report)
{
    const plan_shape *shape = &plan->shape;
    report->threads = shape->threads;
    report->tiles = tile_count(&plan->tiles);
    report->tile_rows = plan->tiles.longest[ROWS];
    report->tile_columns = plan->tiles.longest[COLUMNS];
    report->teams = shape->teams;
    report->batch_slots = (int)shape->batch;
    report->planned_memory_bytes = size_max(report->planned_memory_bytes, plan->process_bytes);
    report->bytes_read += run->dry_run ? bytes_to_read(source, plan) : 0;
    report->bytes_exchanged += totals->bytes_sent;
    report->read_seconds += totals->read_seconds / shape->threads;
    report->compute_seconds += totals->compute_seconds / shape->threads;
    report->write_seconds += totals->write_seconds / shape->threads;
}

static void add_report(seaheat_report *all, const seaheat_report *one)
{
    all->bytes_read += one->bytes_read;
    all->bytes_inflated_on_devices += one->bytes_inflated_on_devices;
    all->bytes_written_mapped += one->bytes_written_mapped;
    all->bytes_exchanged += one->bytes_exchanged;
    all->peak_memory_bytes = size_max(all->peak_memory_bytes, one->peak_memory_bytes);
    all->catalog_seconds = fmax(all->catalog_seconds, one->catalog_seconds);
    all->read_seconds = fmax(all->read_seconds, one->read_seconds);
    all->transfer_seconds = fmax(all->transfer_seconds, one->transfer_seconds);
    all->compute_seconds = fmax(all->compute_seconds, one->compute_seconds);
    all->write_seconds = fmax(all->write_seconds, one->write_seconds);
    for (size_t i = 0; i < one->device_count && all->device_count < SEAHEAT_MAX_DEVICES; i++) {
        memcpy(all->devices[all->device_count++], one->devices[i], sizeof one->devices[i]);
    }
}

static void carry_report(serializer *load, void *context)
{
    seaheat_report *all = context;
    seaheat_report one = *all;
    CARRY(load, one);
    if (is_unpacking(load)) {
        add_report(all, &one);
    }
}

seaheat_status report_ranks(const seaheat_run_options *run, seaheat_report *report,
                            seaheat_error *error)
{
    const uint64_t foreseen = report->bytes_read; /* by a dry run, for all ranks */
    arena unused = {0};
    report->ranks = rank_count(run);
    TRY(ranks_share(run, carry_report, report, &unused, error));
    report->bytes_read = run->dry_run ? foreseen : report->bytes_read;
    return SEAHEAT_OK;
}
