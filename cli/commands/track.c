#include "commands/commands.h"
#include "searching.h"

static const flag_group choice_flags = {
    "What is tracked:",
    (const flag[]){
        {.name = "period", .value = "FIRST:LAST", .help = "these dates (default: all)"},
        {.name = "region", .value = "W,E,S,N", .help = "only this box, in degrees"},
        {.name = "level", .value = "INDEX", .help = "which of several levels, from 0"},
        {.name = "member", .value = "INDEX", .help = "which member of an ensemble, from 0"},
        {.name = "scratch",
         .value = "DIR",
         .help = "for working files (default: beside the output)"},
        {0},
    }};

static bool read_flags(const arguments *given, search_settings *job)
{
    return read_tracking_flags(given, &job->options);
}

static seaheat_status compute(const search_settings *job, seaheat_report *report,
                              seaheat_error *error)
{
    return seaheat_track(&job->input.options, &job->options, &job->output, &job->run.options,
                         report, error);
}

static bool check_track(const arguments *given)
{
    return check_search(given, &(search_settings){read_flags, compute, .only_tracks = true});
}

static int run_track(const arguments *given)
{
    return run_search(given, &(search_settings){read_flags, compute, .only_tracks = true});
}

const command track_command = {
    .name = "track",
    .usage = "DAILY.nc [--tracks FILE] [--objects FILE] [--labels FILE.nc]",
    .summary = "Follow the heatwaves of a daily result through space and time.",
    .groups = {&tracking_flags, &choice_flags, &storage_flags, &thread_flags},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_track,
    .runs_on_all_ranks = true,
    .check = check_track,
};
