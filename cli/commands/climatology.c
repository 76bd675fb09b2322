#include <stdint.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/job_flags.h"
#include "flags/run_flags.h"
#include "flags/values.h"
#include "launch.h"
#include "probe/findings.h"
#include "report.h"

static const char layouts[] = "cf|mcc2026";

static const flag_group output_flags = {
    "Output:",
    (const flag[]){
        {.name = "output", .value = "OUTPUT", .help = "the file or folder to write", .letter = 'o'},
        {.name = "layout", .value = layouts, .help = "one file, or a folder of one file a day"},
        {0},
    }};

static const flag_group prediction_flags = {
    "With --dry-run:",
    (const flag[]){
        {.name = "bandwidth", .value = "FILE.json", .help = "predict the time from that probe"},
        {0},
    }};

static bool read_output_flags(const arguments *given, seaheat_layout preset,
                              seaheat_output_options *output)
{
    int layout = (int)preset;
    const bool is_right =
        read_storage_flags(given, output) && flag_choice(given, "layout", layouts, &layout);
    output->layout = (seaheat_layout)layout;
    output->path = flag_text(given, "output");
    return is_right;
}

typedef struct {
    input_settings input;
    seaheat_climatology_options options;
    seaheat_output_options output;
    run_settings run;
    const char *bandwidth;
} settings;

static bool read_settings(const arguments *given, settings *job)
{
    seaheat_layout layout;
    job->bandwidth = flag_text(given, "bandwidth");
    if (job->bandwidth && !flag_text(given, "dry-run")) {
        complain("--bandwidth is only for --dry-run");
        return false;
    }
    return read_input_flags(given, &job->input) &&
           read_climatology_flags(given, &job->options, &layout) &&
           read_output_flags(given, layout, &job->output) && read_run_flags(given, &job->run);
}

static seaheat_status compute(const settings *job, seaheat_report *report, seaheat_error *error)
{
    return seaheat_climatology(&job->input.options, &job->options, &job->output, &job->run.options,
                               report, error);
}

static int predict(const settings *job, seaheat_report *report)
{
    saved_findings bandwidth;
    if (!load_findings(job->bandwidth, &bandwidth)) {
        return EXIT_FAILURE;
    }
    seaheat_error error;
    const seaheat_status status =
        seaheat_predict_climatology(&job->input.options, &job->options, &job->output,
                                    &job->run.options, bandwidth.findings, report, &error);
    free_findings(&bandwidth);
    return conclude(status, &error);
}

static bool check_climatology(const arguments *given)
{
    settings job;
    if (!read_settings(given, &job)) {
        return false;
    }
    seaheat_error error;
    prepare_rehearsal(&job.input.options, &job.run.options, job.output.path);
    return judge_rehearsal(compute(&job, NULL, &error), &error);
}

static int run_climatology(const arguments *given)
{
    settings job;
    if (!read_settings(given, &job) || !join_ranks(&job.run)) {
        return EXIT_USAGE;
    }
    const char *report_path = flag_text(given, "report");
    if (!leader_says(launch_leads() && check_report_path(report_path, job.output.path))) {
        return EXIT_FAILURE;
    }
    seaheat_report report = {.size = sizeof report};
    seaheat_error error;
    const int exit_code =
        job.bandwidth ? predict(&job, &report) : conclude(compute(&job, &report, &error), &error);
    if (exit_code != EXIT_SUCCESS || !launch_leads()) {
        return exit_code;
    }
    if (job.run.options.dry_run) {
        print_plan(&report);
    } else if (!flag_text(given, "quiet")) {
        print_summary(&report, job.output.path);
    }
    if (job.bandwidth) {
        print_prediction(&report);
    }
    return write_report(&report, report_path, !job.run.options.no_sync) ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}

const command climatology_command = {
    .name = "climatology",
    .usage = "INPUT... -o OUTPUT",
    .summary = "Compute the mean and thresholds of every cell and day of the year.",
    .groups = {&output_flags, &climatology_flags, &input_flags, &storage_flags, &thread_flags,
               &engine_flags, &prediction_flags},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_climatology,
    .runs_on_all_ranks = true,
    .check = check_climatology,
};
