#include <stdint.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/values.h"
#include "searching.h"

static const flag_group output_flags = {
    "Output (netCDF, or CSV if the name ends in .csv):",
    (const flag[]){
        {.name = "daily", .value = "FILE", .help = "HotSpots, Degree Heating Weeks and alerts"},
        {.name = "annual", .value = "FILE", .help = "statistics of each year, and their trends"},
        {.name = "scratch",
         .value = "DIR",
         .help = "for working files (default: beside the output)"},
        {0},
    }};

static const flag_group maximum_flags = {
    "The maximum monthly mean:",
    (const flag[]){
        {.name = "baseline",
         .value = "1985:2012",
         .help = "the years that its lines are fitted to"},
        {.name = "reference-year", .value = "1988.2857", .help = "where those lines are read"},
        {.name = "mmm", .value = "VALUE|FILE", .help = "a given one, in degrees Celsius"},
        {.name = "climatology", .value = "FILE", .help = "the same as --mmm FILE"},
        {0},
    }};

static bool read_flags(const arguments *given, search_settings *job)
{
    seaheat_coral_options *coral = &job->coral;
    const char *maximum = flag_text(given, "mmm");
    seaheat_coral_options_init(coral, sizeof *coral);
    coral->mmm_file = flag_text(given, "climatology");
    if (maximum && coral->mmm_file) {
        complain("--mmm and --climatology both give the maximum monthly mean; give only one");
        return false;
    }
    double value;
    if (maximum && parse_numbers(maximum, ',', 1, 1, &value)) {
        coral->mmm = value;
    } else if (maximum) {
        coral->mmm_file = maximum;
    }
    return flag_years(given, "baseline", &coral->first_year, &coral->last_year) &&
           flag_number(given, "reference-year", &coral->reference_year);
}

static seaheat_status compute(const search_settings *job, seaheat_report *report,
                              seaheat_error *error)
{
    return seaheat_coral(&job->input.options, &job->coral, &job->options, &job->output,
                         &job->run.options, report, error);
}

static bool check_coral(const arguments *given)
{
    return check_search(given, &(search_settings){.read = read_flags, .compute = compute});
}

static int run_coral(const arguments *given)
{
    return run_search(given, &(search_settings){.read = read_flags, .compute = compute});
}

const command coral_command = {
    .name = "coral",
    .usage = "INPUT... [--daily FILE] [--annual FILE]",
    .summary = "Compute coral heat stress: HotSpots, Degree Heating Weeks and alerts.",
    .groups = {&output_flags, &maximum_flags, &report_flags, &input_flags, &storage_flags,
               &thread_flags, &engine_flags},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_coral,
    .runs_on_all_ranks = true,
    .check = check_coral,
};
