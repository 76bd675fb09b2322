#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/job_flags.h"
#include "flags/run_flags.h"
#include "flags/values.h"
#include "launch.h"
#include "report.h"

static const flag_group output_flags = {
    "Output (netCDF, or CSV if the name ends in .csv):",
    (const flag[]){
        {.name = "events", .value = "FILE", .help = "a table of every event"},
        {.name = "annual", .value = "FILE", .help = "statistics of each year, and their trends"},
        {.name = "daily", .value = "FILE", .help = "each day's anomaly and category"},
        {.name = "save-climatology", .value = "FILE", .help = "the one that is made on the way"},
        {.name = "scratch",
         .value = "DIR",
         .help = "for working files (default: beside the output)"},
        {0},
    }};

static const flag_group detection_flags = {
    "Detection:",
    (const flag[]){
        {.name = "climatology",
         .value = "FILE",
         .help = "a saved one (default: make one on the way)"},
        {.name = "period",
         .value = "FIRST:LAST",
         .help = "the dates to report (default: the whole input)"},
        {.name = "min-duration", .value = "5", .help = "the fewest days beyond the threshold"},
        {.name = "max-gap", .value = "2", .help = "the most days between runs of one event"},
        {.name = "min-coverage",
         .value = "0.9",
         .help = "share of its days that makes a year complete"},
        {.name = "ice-margin",
         .value = "0.25",
         .help = "least kelvin from mean to threshold near freezing"},
        {.name = "threshold", .value = "V", .help = "a fixed one, in the input's units"},
        {.name = "above", .value = "V", .help = "a hot day must also be above this"},
        {.name = "below", .value = "V", .help = "a cold day must also be below this"},
        {0},
    }};

static const char trends[] = "linear|sen";

static const flag_group summary_flags = {
    "Summaries:",
    (const flag[]){
        {.name = "season", .value = "12-01:03-31", .help = "the days that annual statistics take"},
        {.name = "trend", .value = trends, .help = "least squares, or the median slope"},
        {.name = "rank", .help = "rank each cell's events, and give their return periods"},
        {0},
    }};

/* Of the climatology's flags, only these two mean something for a saved one. */
static bool pick_threshold(const arguments *given, const seaheat_climatology_options *climatology,
                           seaheat_detect_options *options)
{
    for (const flag *next = climatology_flags.flags; next->name; next++) {
        if (!flag_text(given, next->name)) {
            continue;
        }
        if (strcmp(next->name, "percentile") != 0 && strcmp(next->name, "cold") != 0) {
            complain("--%s is for making a climatology, but --climatology names a saved one; give "
                     "only one of the two",
                     next->name);
            return false;
        }
        options->percentile = climatology->percentiles[0];
    }
    return true;
}

static bool read_detection_flags(const arguments *given,
                                 const seaheat_climatology_options *climatology,
                                 seaheat_detect_options *options)
{
    seaheat_detect_options_init(options, sizeof *options);
    options->climatology = flag_text(given, "climatology");
    options->events = flag_text(given, "events");
    options->annual = flag_text(given, "annual");
    options->daily = flag_text(given, "daily");
    options->save_climatology = flag_text(given, "save-climatology");
    options->scratch = flag_text(given, "scratch");
    options->has_period = flag_text(given, "period");
    return (!options->climatology || pick_threshold(given, climatology, options)) &&
           flag_period(given, "period", &options->first_day, &options->last_day) &&
           flag_integer(given, "min-duration", 1, SEAHEAT_MAX_RULE_DAYS, &options->min_duration) &&
           flag_integer(given, "max-gap", 0, SEAHEAT_MAX_RULE_DAYS, &options->max_gap) &&
           flag_number(given, "min-coverage", &options->min_coverage) &&
           flag_number(given, "ice-margin", &options->ice_margin) &&
           flag_number(given, "threshold", &options->threshold) &&
           flag_number(given, "above", &options->above) &&
           flag_number(given, "below", &options->below);
}

static bool read_summary_flags(const arguments *given, seaheat_detect_options *options)
{
    int trend = (int)options->trend;
    const bool is_read =
        flag_days(given, "season", &options->season_first, &options->season_last) &&
        flag_choice(given, "trend", trends, &trend);
    options->has_season = flag_text(given, "season");
    options->trend = (seaheat_trend)trend;
    options->ranks_events = flag_text(given, "rank");
    return is_read;
}

typedef struct {
    input_settings input;
    seaheat_climatology_options climatology;
    seaheat_detect_options options;
    seaheat_output_options output;
    run_settings run;
} settings;

static bool read_settings(const arguments *given, settings *job)
{
    seaheat_layout layout;
    return read_input_flags(given, &job->input) &&
           read_climatology_flags(given, &job->climatology, &layout) &&
           read_detection_flags(given, &job->climatology, &job->options) &&
           read_summary_flags(given, &job->options) && read_storage_flags(given, &job->output) &&
           read_run_flags(given, &job->run);
}

static seaheat_status compute(const settings *job, seaheat_report *report, seaheat_error *error)
{
    return seaheat_detect(&job->input.options, &job->climatology, &job->options, &job->output,
                          &job->run.options, report, error);
}

static bool check_detect(const arguments *given)
{
    settings job;
    if (!read_settings(given, &job)) {
        return false;
    }
    seaheat_error error;
    prepare_rehearsal(&job.input.options, &job.run.options,
                      job.options.events || job.options.annual || job.options.daily);
    return judge_rehearsal(compute(&job, NULL, &error), &error);
}

static int run_detect(const arguments *given)
{
    settings job;
    if (!read_settings(given, &job) || !join_ranks(&job.run)) {
        return EXIT_USAGE;
    }
    const char *report_path = flag_text(given, "report");
    if (!leader_says(launch_leads() && check_report_path(report_path, job.options.events) &&
                     check_report_path(report_path, job.options.annual) &&
                     check_report_path(report_path, job.options.daily) &&
                     check_report_path(report_path, job.options.save_climatology))) {
        return EXIT_FAILURE;
    }
    seaheat_report report = {.size = sizeof report};
    seaheat_error error;
    const int exit_code = conclude(compute(&job, &report, &error), &error);
    if (exit_code != EXIT_SUCCESS || !launch_leads()) {
        return exit_code;
    }
    if (job.run.options.dry_run) {
        print_detection_plan(&report);
    } else if (!flag_text(given, "quiet")) {
        print_detection_summary(&report, &job.options);
    }
    /* Once more, since only the library knows the name of the trends. */
    return check_report_path(report_path, NULL) &&
                   write_report(&report, report_path, !job.run.options.no_sync)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}

const command detect_command = {
    .name = "detect",
    .usage = "INPUT... [--climatology FILE] [--events FILE] [--annual FILE] [--daily FILE]",
    .summary = "Find marine heatwaves or cold spells, with annual statistics and trends.",
    .groups = {&output_flags, &detection_flags, &summary_flags, &climatology_flags, &input_flags,
               &storage_flags, &thread_flags, &engine_flags},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_detect,
    .runs_on_all_ranks = true,
    .check = check_detect,
};
