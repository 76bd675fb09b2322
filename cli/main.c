#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "commands/commands.h"
#include "console.h"
#include "launch.h"
#include "streams.h"

static const command *const commands[] = {
    &climatology_command, &detect_command,  &track_command,   &coral_command,
    &plot_command,        &inspect_command, &compare_command, &probe_command,
    &job_command,         &synth_command,   &demo_command,    NULL,
};

static void print_help(FILE *stream)
{
    fputs("Exact climatologies and thresholds from daily sea-surface temperature files.\n\n"
          "Usage: seaheat COMMAND [--help]\n"
          "       seaheat --version\n\n",
          stream);
    for (const command *const *next = commands; *next; next++) {
        fprintf(stream, "  %-12s %s\n", (*next)->name, (*next)->summary);
    }
}

static void prepare_process(void)
{
    /* An archive is read faster when its thousands of files can stay open. */
    struct rlimit open_files;
    if (getrlimit(RLIMIT_NOFILE, &open_files) == 0) {
        open_files.rlim_cur = open_files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &open_files);
    }
    /* A write past `ulimit -f` then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

const command *find_command(const char *name)
{
    const command *const *next = commands;
    while (*next && strcmp(name, (*next)->name) != 0) {
        next++;
    }
    return *next;
}

static int dispatch(int count, const char **words)
{
    const command *chosen = count < 2 ? NULL : find_command(words[1]);
    if (!launch_leads() && !(chosen && chosen->runs_on_all_ranks)) {
        return EXIT_SUCCESS;
    }
    if (chosen) {
        return run_command(chosen, count, words);
    }
    if (count < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    const char *name = words[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        printf("seaheat %s\n", seaheat_version());
        return EXIT_SUCCESS;
    }
    complain("\"%s\" is not a command; see seaheat --help", name);
    return EXIT_USAGE;
}

int main(int count, char **words)
{
    streams_begin();
    prepare_process();
    launch_begin(&count, &words);
    int exit_code = dispatch(count, (const char **)words);
    const int cause = streams_end();
    if (cause != 0) {
        complain("cannot write to standard output: %s", strerror(cause));
        exit_code = exit_code == EXIT_SUCCESS ? EXIT_FAILURE : exit_code;
    }
    exit_code = launch_end(exit_code);
    console_end();
    return exit_code;
}
