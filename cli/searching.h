/* What the commands `detect`, `track` and `coral` share: all search each cell's days. */
#ifndef SEAHEAT_CLI_SEARCHING_H
#define SEAHEAT_CLI_SEARCHING_H

#include "flags/job_flags.h"
#include "flags/run_flags.h"

extern const flag_group report_flags;
extern const flag_group tracking_flags;

bool read_tracking_flags(const arguments *given, seaheat_detect_options *options);

typedef struct search_settings search_settings;
struct search_settings {
    /* The command's own. The first follows the flags that all have, and is false after a message.
     */
    bool (*read)(const arguments *given, search_settings *job);
    seaheat_status (*compute)(const search_settings *job, seaheat_report *report,
                              seaheat_error *error);
    bool only_tracks;
    seaheat_climatology_options climatology;
    seaheat_coral_options coral;

    input_settings input;
    seaheat_detect_options options;
    seaheat_output_options output;
    run_settings run;
};

/* A command's `check` and `run`. The job comes with its two functions. */
bool check_search(const arguments *given, search_settings *job);
int run_search(const arguments *given, search_settings *job);

#endif
