/* What the commands `detect` and `coral` share: both search each cell's days. */
#ifndef SEAHEAT_CLI_SEARCHING_H
#define SEAHEAT_CLI_SEARCHING_H

#include "flags/job_flags.h"
#include "flags/run_flags.h"

extern const flag_group report_flags;

typedef struct search_settings search_settings;
struct search_settings {
    /* The command's own. The first follows the flags that all have, and is false after a message.
     */
    bool (*read)(const arguments *given, search_settings *job);
    seaheat_status (*compute)(const search_settings *job, seaheat_report *report,
                              seaheat_error *error);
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
