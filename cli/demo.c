#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "commands.h"
#include "console.h"
#include "report.h"
#include "run_flags.h"

static seaheat_status make_archive(const char *folder, const seaheat_run_options *run,
                                   seaheat_error *error)
{
    seaheat_synth_options archive;
    seaheat_synth_options_init(&archive, sizeof archive);
    archive.folder = folder;
    archive.product = SEAHEAT_PRODUCT_OISST;
    archive.rows = 90;
    archive.columns = 180;
    /* The summer, and the 20 days on each side that its windows and smoothing draw on. */
    archive.first_day = (seaheat_month_day){5, 12};
    archive.last_day = (seaheat_month_day){9, 20};
    return seaheat_synth(&archive, run, error);
}

static seaheat_status make_climatology(const char *folder, const char *path, const char *line,
                                       const seaheat_run_options *run, seaheat_report *report,
                                       seaheat_error *error)
{
    seaheat_input_options input;
    seaheat_input_options_init(&input, sizeof input);
    input.paths = &folder;
    input.path_count = 1;

    seaheat_climatology_options summer;
    seaheat_climatology_options_init(&summer, sizeof summer);
    summer.has_days = true;
    summer.first_day = (seaheat_month_day){6, 1};
    summer.last_day = (seaheat_month_day){8, 31};

    seaheat_output_options output;
    seaheat_output_options_init(&output, sizeof output);
    output.path = path;
    output.command = line;
    return seaheat_climatology(&input, &summer, &output, run, report, error);
}

static int run_demo(const arguments *given)
{
    run_settings run;
    if (!read_run_flags(given, &run)) {
        return EXIT_USAGE;
    }
    const char *folder = operand_count(given) > 0 ? operands(given)[0] : "seaheat-demo";
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        complain("%s: cannot write: %s", folder, strerror(errno));
        return EXIT_FAILURE;
    }
    char *archive = allocate_text("%s/archive", folder);
    char *result = allocate_text("%s/climatology.nc", folder);
    const bool talks = !flag_text(given, "quiet");
    if (talks) {
        fprintf(stderr, "Making 30 synthetic summers, stored as OISST is, in %s.\n", archive);
    }
    seaheat_report report = {.size = sizeof report};
    seaheat_error error;
    seaheat_status status = make_archive(archive, &run.options, &error);
    if (status == SEAHEAT_OK) {
        status =
            make_climatology(archive, result, command_line(given), &run.options, &report, &error);
    }
    const int exit_code = conclude(status, &error);
    if (status == SEAHEAT_OK && talks) {
        print_summary(&report, result);
        printf("The result is %s. The same job by hand:\n"
               "  seaheat climatology %s --days 06-01:08-31 -o %s\n",
               result, archive, result);
    }
    free(result);
    free(archive);
    return exit_code;
}

const command demo_command = {
    .name = "demo",
    .usage = "[DIR]",
    .summary = "Make a small synthetic archive, and run the job on it.",
    .groups = {&thread_flags},
    .max_operands = 1,
    .run = run_demo,
};
