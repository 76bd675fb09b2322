#include "console.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double terminal_patience = 0.5; /* seconds before progress shows */
static const double log_interval = 30;

static atomic_int caught_signal;

static struct {
    bool is_silent;
    bool quiet;
    bool is_cancelled;
    bool line_is_open;
    const char *stage;
    double stage_start;
    double last_line;
} console;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void console_clear(void)
{
    if (console.line_is_open) {
        dprintf(STDERR_FILENO, "\r\033[K"); /* which the stream would spell out */
        console.line_is_open = false;
    }
}

void console_silence(void)
{
    console.is_silent = true;
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        close(nowhere);
    }
}

void complain(const char *format, ...)
{
    if (console.is_silent) {
        return;
    }
    console_clear();
    va_list values;
    va_start(values, format);
    fputs("seaheat: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

int conclude(seaheat_status status, const seaheat_error *error)
{
    console_clear();
    if (status == SEAHEAT_OK) {
        return EXIT_SUCCESS;
    }
    complain("%s", error->message);
    console.is_cancelled = status == SEAHEAT_CANCELLED;
    return status == SEAHEAT_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}

void console_end(void)
{
    if (console.is_cancelled && caught_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
}

static void print_progress(const char *stage, double fraction, double elapsed)
{
    fprintf(stderr, "seaheat: %s, %.0f%%", stage, 100 * fraction);
    if (fraction > 0) {
        const long left = (long)(elapsed * (1 - fraction) / fraction) + 1;
        fprintf(stderr, ", ETA %ld:%02ld:%02ld", left / 3600, left / 60 % 60, left % 60);
    }
}

static bool show_progress(void *user, const char *stage, double fraction)
{
    (void)user;
    const double time = now();
    if (!console.stage || strcmp(stage, console.stage) != 0 || fraction == 0) {
        console.stage = stage;
        console.stage_start = time;
    }
    const bool is_terminal = isatty(STDERR_FILENO);
    const double wait = is_terminal ? terminal_patience : log_interval;
    if (!console.quiet && time - console.last_line >= wait) {
        console_clear();
        print_progress(stage, fraction, time - console.stage_start);
        fputs(is_terminal ? "" : "\n", stderr);
        console.line_is_open = is_terminal;
        console.last_line = time;
    }
    return !caught_signal;
}

static void show_message(void *user, seaheat_severity severity, const char *text)
{
    (void)user;
    if (severity == SEAHEAT_WARNING) {
        complain("warning: %s", text);
    } else if (!console.quiet) {
        complain("%s", text);
    }
}

static void catch_signal(int number)
{
    caught_signal = number;
}

/* A batch system sends SIGTERM at the wall-clock limit. */
static bool was_terminated(void *user)
{
    (void)user;
    return caught_signal != SIGINT;
}

void console_attach(seaheat_run_options *run, bool quiet)
{
    console.quiet = quiet || console.is_silent;
    console.last_line = now();
    run->progress = show_progress;
    run->message = show_message;
    run->will_resume = was_terminated;

    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        /* SIGTERM comes twice where mpirun passes on the batch system's. */
        const struct sigaction cancel = {
            .sa_handler = catch_signal,
            .sa_flags = (int)(SA_RESTART | (endings[i] == SIGINT ? SA_RESETHAND : 0))};
        struct sigaction inherited;
        sigaction(endings[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) { /* as under nohup */
            sigaction(endings[i], &cancel, NULL);
        }
    }
}

void *allocated(void *memory)
{
    if (!memory) {
        console.is_silent = false;
        complain("out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

char *allocate_text(const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    return allocated(length < 0 ? NULL : text);
}
