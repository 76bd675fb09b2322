/* seaheat_predict_climatology: a dry run's plan, timed at the rates of a bandwidth probe. */
#include <string.h>

#include "backend/cost.h"
#include "base/numbers.h"
#include "base/options.h"
#include "jobs/climatology.h"
#include "probe/bandwidth/bandwidth.h"

static const char remedy[] = "run seaheat probe bandwidth on this input";

static double find_rate(const seaheat_finding *row, const char *name)
{
    const double value = find_number(row, name);
    return isfinite(value) && value > 0 ? value : NAN;
}

/* The seconds that one unit takes one of a row's threads. Threads beyond those add nothing. */
static double unit_seconds(const seaheat_finding *row, const char *rate, int threads)
{
    const double measured = find_rate(row, "threads");
    return (measured < threads ? threads : measured) / find_rate(row, rate);
}

static const seaheat_finding *find_row(const seaheat_finding *bandwidth, const char *list,
                                       const char *test)
{
    const seaheat_finding *row = find_first_item(bandwidth, list);
    while (row && strcmp(find_text(row, "test"), test) != 0) {
        row = row->next;
    }
    return row;
}

static short_text name_kind(const char *type, const char *storage, const char *reader)
{
    return short_print("%.16s (%.16s, %.16s reader)", type, storage, reader);
}

static seaheat_status check_archive(const seaheat_finding *bandwidth, const job_outline *job,
                                    const seaheat_report *report, seaheat_error *error)
{
    const seaheat_finding *probed = find_member(bandwidth, "archive");
    if (!find_member(probed, "type")) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "--bandwidth has no rates of reading; %s", remedy);
    }
    const short_text theirs = name_kind(find_text(probed, "type"), find_text(probed, "storage"),
                                        find_text(probed, "reader"));
    const short_text ours = name_kind(sample_type_name(job->reduction.encoding.type),
                                      storage_name(job->is_blocked), report->reader);
    if (strcmp(theirs.text, ours.text) != 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "--bandwidth was measured on %s, but the input is %s; %s", theirs.text,
                    ours.text, remedy);
    }
    return SEAHEAT_OK;
}

/* From the first row with as many threads as the job, or else the last. */
static reading_costs find_reading_costs(const seaheat_finding *bandwidth, const job_outline *job)
{
    const int threads = job->shape.threads;
    const seaheat_finding *row = find_first_item(bandwidth, "reading");
    while (row && row->next && find_number(row, "threads") < threads) {
        row = row->next;
    }
    return (reading_costs){unit_seconds(row, "sample_bytes_per_second", threads),
                           job->is_blocked ? 0 : unit_seconds(row, "requests_per_second", threads)};
}

typedef struct {
    double seconds; /* rough ones, of which only ratios count */
    bool is_compiled;
} effort;

static seaheat_status find_effort(const reduction *job, bool is_on_device, effort *found,
                                  seaheat_error *error)
{
    arena memory = {0};
    sweep_plan plan;
    ladder_plan ladders;
    seaheat_status status = plan_sweeps(job, &memory, &plan, error);
    if (status == SEAHEAT_OK) {
        status = plan_ladders(job, &memory, &ladders, error);
    }
    if (status == SEAHEAT_OK) {
        *found = (effort){is_on_device ? sweep_effort(&plan) : ladder_effort(&ladders),
                          plan.sweeps[0].shape.is_compiled &&
                              plan.sweeps[plan.count - 1].shape.is_compiled};
    }
    arena_free(&memory);
    return status;
}

typedef struct {
    unit_costs units;
    double transfer_share; /* of a column */
    double writing_floor;  /* seconds: writers of one file hinder each other */
} measured_costs;

/* From the timed job that is most like this one: sending goes by years, and sweeping by effort. */
static seaheat_status find_column_costs(const seaheat_finding *bandwidth, const job_outline *job,
                                        const seaheat_report *report, measured_costs *costs,
                                        seaheat_error *error)
{
    effort ours;
    effort theirs;
    TRY(find_effort(&job->reduction, report->device_count > 0, &ours, error));
    const double percentile = ours.is_compiled ? COMPILED_PERCENTILE : TABLE_PERCENTILE;
    const reduction timed = timed_reduction(job->reduction.encoding, percentile);
    TRY(find_effort(&timed, report->device_count > 0, &theirs, error));
    const seaheat_finding *row = find_first_item(bandwidth, "reducing");
    while (row && (strcmp(find_text(row, "backend"), report->backend) != 0 ||
                   strcmp(find_text(row, "isa"), report->isa) != 0 ||
                   find_number(row, "percentile") != percentile)) {
        row = row->next;
    }
    const double seconds = unit_seconds(row, "columns_per_second", job->work.threads);
    const double transfer_share = fmin(fmax(find_number(row, "transfer_share"), 0), 1);
    const double transfer = seconds * transfer_share * job->reduction.years / timed.years;
    costs->units.per_column =
        transfer + seconds * (1 - transfer_share) * ours.seconds / theirs.seconds;
    costs->transfer_share = transfer / costs->units.per_column;
    return SEAHEAT_OK;
}

static seaheat_status check_rate(double cost, const char *subject, seaheat_error *error)
{
    if (!isfinite(cost)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "--bandwidth has no rate for %s; %s, with the job's --backend and --isa, "
                    "and a --scratch that can be written",
                    subject, remedy);
    }
    return SEAHEAT_OK;
}

static seaheat_status find_costs(const seaheat_finding *bandwidth, const job_outline *job,
                                 const seaheat_report *report, measured_costs *costs,
                                 seaheat_error *error)
{
    static const char rate[] = "bytes_per_second";
    const int threads = job->work.threads;
    const double written = (double)report->bytes_written;
    const seaheat_finding *own_files = find_row(bandwidth, "writing", "a file each");
    const seaheat_finding *one_file = find_row(bandwidth, "writing", "one file");
    unit_costs *units = &costs->units;
    TRY(find_column_costs(bandwidth, job, report, costs, error));
    units->reading = find_reading_costs(bandwidth, job);
    units->per_write_request =
        written / job->work.write_requests * unit_seconds(own_files, rate, threads);
    units->per_byte_touched =
        unit_seconds(find_row(bandwidth, "host_memory", "first touch"), rate, threads);
    costs->writing_floor =
        job->output.layout == SEAHEAT_LAYOUT_CF ? written / find_rate(one_file, rate) : 0;
    TRY(check_rate(units->reading.per_byte + units->reading.per_request, "reading", error));
    TRY(check_rate(units->per_column, report->backend, error));
    TRY(check_rate(units->per_write_request + costs->writing_floor, "writing", error));
    return check_rate(units->per_byte_touched, "memory", error);
}

static void predict(const job_outline *job, const measured_costs *costs, seaheat_report *report)
{
    const time_estimate estimate = estimate_time(&job->work, &costs->units);
    const double before_writing = estimate.reading + estimate.touching + estimate.reducing;
    report->catalog_seconds = report->total_seconds; /* the dry run has started as the job will */
    report->read_seconds = estimate.reading + estimate.touching;
    report->transfer_seconds = estimate.reducing * costs->transfer_share;
    report->compute_seconds = estimate.reducing - report->transfer_seconds;
    report->write_seconds = fmax(estimate.writing, costs->writing_floor - before_writing);
    report->total_seconds = report->catalog_seconds + before_writing + report->write_seconds;
}

/* Of the first card. */
static fill_costs find_fill_costs(const seaheat_finding *bandwidth, const job_outline *job)
{
    static const char rate[] = "bytes_per_second";
    const seaheat_finding *sending = find_first_item(bandwidth, "transfers");
    while (sending && strcmp(find_text(sending, "how"), "pinned") != 0) {
        sending = sending->next;
    }
    const seaheat_finding *inflating = find_first_item(bandwidth, "inflating");
    const double by_card = 1 / find_rate(inflating, "inflated_bytes_per_second");
    return (fill_costs){
        unit_seconds(find_row(bandwidth, "host_memory", "copy"), rate, job->shape.threads),
        1 / find_rate(sending, rate), find_reading_costs(bandwidth, job).per_byte, by_card,
        by_card * find_rate(inflating, "chunks")};
}

/* Each tile is read, reduced and written in turn. */
static seaheat_status predict_on_cards(const seaheat_finding *bandwidth, const job_outline *job,
                                       seaheat_report *report, seaheat_error *error)
{
    const fill_costs costs = find_fill_costs(bandwidth, job);
    const double tiles = (double)divide_up(report->tiles, (size_t)job->shape.teams);
    const char *test = job->output.layout == SEAHEAT_LAYOUT_CF ? "one file" : "a file each";
    double share;
    TRY(check_rate(costs.inflated_by_wave + costs.sent, "the card's inflating", error));
    TRY(check_rate(costs.read_by_core + costs.inflated_by_core, "reading", error));
    report->catalog_seconds = report->total_seconds;
    report->read_seconds = tiles * filling_seconds(&job->shape.filling, &costs, &share);
    report->compute_seconds = tiles * job->shape.band_seconds;
    report->write_seconds = (double)report->bytes_written /
                            find_rate(find_row(bandwidth, "writing", test), "bytes_per_second");
    report->total_seconds += report->read_seconds + report->compute_seconds + report->write_seconds;
    return check_rate(report->write_seconds, "writing", error);
}

seaheat_status seaheat_predict_climatology(const seaheat_input_options *input,
                                           const seaheat_climatology_options *options,
                                           const seaheat_output_options *output,
                                           const seaheat_run_options *run,
                                           const seaheat_finding *bandwidth, seaheat_report *report,
                                           seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    seaheat_run_options dry;
    seaheat_report ours = {.size = sizeof ours};
    job_outline job;
    TRY(options_check(report, sizeof *report, error));
    seaheat_run_options_init(&dry, sizeof dry);
    TRY(options_import(&dry, sizeof dry, run, error));
    if (dry.ranks) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--bandwidth predicts one process, not several ranks");
    }
    dry.dry_run = true;
    TRY(outline_climatology(input, options, output, &dry, &ours, &job, error));
    measured_costs costs = {0};
    TRY(check_archive(bandwidth, &job, &ours, error));
    if (job.shape.hold.chunks > 0) {
        TRY(predict_on_cards(bandwidth, &job, &ours, error));
    } else {
        TRY(find_costs(bandwidth, &job, &ours, &costs, error));
        predict(&job, &costs, &ours);
    }
    if (job.output.compress > 0) {
        tell(&dry, SEAHEAT_WARNING, "the prediction leaves out the time that --compress takes");
    }
    if (report) {
        options_export(report, report->size, &ours, sizeof ours);
    }
    return SEAHEAT_OK;
}
