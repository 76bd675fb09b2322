#include <stdint.h>
#include <string.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/values.h"
#include "searching.h"

static const flag_group output_flags = {
    "Output (netCDF, or CSV if the name ends in .csv):",
    (const flag[]){
        {.name = "events", .value = "FILE", .help = "a table of every event"},
        {.name = "annual", .value = "FILE", .help = "statistics of each year, and their trends"},
        {.name = "daily", .value = "FILE", .help = "each day's anomaly and category"},
        {.name = "coverage",
         .value = "FILE",
         .help = "the share of the sea that is in one, by day"},
        {.name = "latest", .value = "FILE.nc", .help = "a map of the input's last day"},
        {.name = "save-climatology", .value = "FILE", .help = "the one that is made on the way"},
        {.name = "update", .help = "read only what has changed since the last such run"},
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
        {.name = "min-duration", .value = "5", .help = "the fewest days beyond the threshold"},
        {.name = "max-gap", .value = "2", .help = "the most days between runs of one event"},
        {.name = "ice-margin",
         .value = "0.25",
         .help = "least kelvin from mean to threshold near freezing"},
        {.name = "threshold", .value = "V", .help = "a fixed one, in the input's units"},
        {.name = "above", .value = "V", .help = "a hot day must also be above this"},
        {.name = "below", .value = "V", .help = "a cold day must also be below this"},
        {.name = "rank", .help = "rank each cell's events, and give their return periods"},
        {0},
    }};

static const flag_group yearly_flags = {
    "A baseline for each year:",
    (const flag[]){
        {.name = "moving", .value = "N", .help = "the N years before it"},
        {.name = "centred", .help = "or the N around it; N is odd"},
        {.name = "leave-out", .help = "without the year's own values"},
        {0},
    }};

static bool read_yearly_flags(const arguments *given, seaheat_climatology_options *climatology)
{
    climatology->is_centred = flag_text(given, "centred");
    climatology->leaves_out = flag_text(given, "leave-out");
    if (flag_text(given, "moving") && flag_text(given, "edges") &&
        climatology->edges != SEAHEAT_EDGES_BASELINE) {
        complain("the windows of --moving stop at its baseline; leave out --edges");
        return false;
    }
    return flag_integer(given, "moving", 1, SEAHEAT_MAX_YEARS, &climatology->moving_years);
}

/* Of the flags that make a climatology, only these two mean something for a saved one. */
static bool pick_threshold(const arguments *given, const flag_group *group,
                           const seaheat_climatology_options *climatology,
                           seaheat_detect_options *options)
{
    for (const flag *next = group->flags; next->name; next++) {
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

static bool read_flags(const arguments *given, search_settings *job)
{
    seaheat_detect_options *options = &job->options;
    seaheat_layout layout;
    options->climatology = flag_text(given, "climatology");
    options->events = flag_text(given, "events");
    options->save_climatology = flag_text(given, "save-climatology");
    options->coverage = flag_text(given, "coverage");
    options->latest = flag_text(given, "latest");
    options->updates = flag_text(given, "update");
    options->ranks_events = flag_text(given, "rank");
    return read_climatology_flags(given, &job->climatology, &layout) &&
           read_yearly_flags(given, &job->climatology) && read_tracking_flags(given, options) &&
           (!options->climatology ||
            (pick_threshold(given, &climatology_flags, &job->climatology, options) &&
             pick_threshold(given, &yearly_flags, &job->climatology, options))) &&
           flag_integer(given, "min-duration", 1, SEAHEAT_MAX_RULE_DAYS, &options->min_duration) &&
           flag_integer(given, "max-gap", 0, SEAHEAT_MAX_RULE_DAYS, &options->max_gap) &&
           flag_number(given, "ice-margin", &options->ice_margin) &&
           flag_number(given, "threshold", &options->threshold) &&
           flag_number(given, "above", &options->above) &&
           flag_number(given, "below", &options->below);
}

static seaheat_status compute(const search_settings *job, seaheat_report *report,
                              seaheat_error *error)
{
    return seaheat_detect(&job->input.options, &job->climatology, &job->options, &job->output,
                          &job->run.options, report, error);
}

static bool check_detect(const arguments *given)
{
    return check_search(given, &(search_settings){.read = read_flags, .compute = compute});
}

static int run_detect(const arguments *given)
{
    return run_search(given, &(search_settings){.read = read_flags, .compute = compute});
}

const command detect_command = {
    .name = "detect",
    .usage = "INPUT... [--climatology FILE] [--events FILE] [--annual FILE] [--daily FILE]",
    .summary = "Find marine heatwaves or cold spells, with annual statistics and trends.",
    .groups = {&output_flags, &tracking_flags, &detection_flags, &report_flags, &climatology_flags,
               &yearly_flags, &input_flags, &storage_flags, &thread_flags, &engine_flags},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_detect,
    .runs_on_all_ranks = true,
    .check = check_detect,
};
