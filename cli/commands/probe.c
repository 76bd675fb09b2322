#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/job_flags.h"
#include "flags/run_flags.h"
#include "flags/values.h"
#include "json.h"
#include "launch.h"
#include "probe/allocation.h"
#include "probe/findings.h"
#include "probe/tables.h"

static const char *const kinds[] = {[SEAHEAT_PROBE_DEVICES] = "devices",
                                    [SEAHEAT_PROBE_BANDWIDTH] = "bandwidth",
                                    [SEAHEAT_PROBE_LATENCY] = "latency"};

static const flag_group probe_flags = {
    "Every probe:",
    (const flag[]){
        {.name = "json", .help = "print JSON"},
        {.name = "backend", .value = "NAME", .help = "probe only this one, which must work"},
        {.name = "devices",
         .value = "0,1",
         .help = "GPUs to probe (default: all that are visible)"},
        {0},
    }};

static const flag_group bandwidth_flags = {
    "Bandwidth:",
    (const flag[]){
        {.name = "scratch", .value = "DIR", .help = "where to time writing (default: here)"},
        {.name = "seconds", .value = "0.3", .help = "how long each measurement takes"},
        {.name = "isa", .value = "NAME", .help = "for cpu: avx512, avx2 or portable"},
        {0},
    }};

static const flag_group latency_flags = {
    "Latency:",
    (const flag[]){
        {.name = "bytes", .value = "64", .help = "the size of a message, a multiple of 8"},
        {.name = "iterations", .value = "1000", .help = "round trips to time, after a warm-up"},
        {.name = "timeout", .value = "5", .help = "seconds to wait for a silent peer"},
        {0},
    }};

typedef struct {
    seaheat_probe_kind kind;
    seaheat_probe_options options;
    input_settings input;
    run_settings run;
} settings;

static bool read_kind(const arguments *given, seaheat_probe_kind *kind)
{
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        if (strcmp(operands(given)[0], kinds[i]) == 0) {
            *kind = (seaheat_probe_kind)i;
            return true;
        }
    }
    complain("\"%s\" is not a probe; there are devices, bandwidth and latency", operands(given)[0]);
    return false;
}

static bool lacks_flags(const arguments *given, const flag_group *group, const char *owner)
{
    for (const flag *next = group->flags; next->name; next++) {
        if (flag_text(given, next->name)) {
            complain("--%s is only for seaheat probe %s", next->name, owner);
            return false;
        }
    }
    return true;
}

static bool suits_kind(const arguments *given, seaheat_probe_kind kind)
{
    const size_t paths = operand_count(given) - 1;
    if (kind != SEAHEAT_PROBE_BANDWIDTH && paths > (kind == SEAHEAT_PROBE_DEVICES ? 1 : 0)) {
        complain("usage: seaheat probe %s",
                 kind == SEAHEAT_PROBE_DEVICES ? "devices [PATH]" : "latency");
        return false;
    }
    const bool is_bandwidth = kind == SEAHEAT_PROBE_BANDWIDTH;
    return (is_bandwidth || lacks_flags(given, &bandwidth_flags, "bandwidth")) &&
           ((is_bandwidth && paths > 0) || lacks_flags(given, &input_flags, "bandwidth INPUT")) &&
           (kind == SEAHEAT_PROBE_LATENCY || lacks_flags(given, &latency_flags, "latency"));
}

static bool read_settings(const arguments *given, settings *probe)
{
    seaheat_probe_options *options = &probe->options;
    seaheat_probe_options_init(options, sizeof *options);
    int bytes = (int)options->message_bytes;
    if (!read_kind(given, &probe->kind) || !suits_kind(given, probe->kind) ||
        !read_input_flags(given, &probe->input) || !read_run_flags(given, &probe->run) ||
        !flag_number(given, "seconds", &options->seconds) ||
        !flag_number(given, "timeout", &options->timeout_seconds) ||
        !flag_integer(given, "bytes", 8, SEAHEAT_MAX_LATENCY_BYTES, &bytes) ||
        !flag_integer(given, "iterations", 1, SEAHEAT_MAX_LATENCY_ITERATIONS,
                      &options->iterations)) {
        return false;
    }
    options->message_bytes = (size_t)bytes;
    options->path = flag_text(given, "scratch");
    seaheat_input_options *input = &probe->input.options;
    input->paths++; /* past the probe's name */
    input->path_count--;
    if (input->path_count > 0 && probe->kind == SEAHEAT_PROBE_DEVICES) {
        options->path = input->paths[0];
    } else if (input->path_count > 0) {
        options->input = input;
    }
    return true;
}

/* Names each failure on standard error, and returns whether there is one. */
static bool complain_of_failures(const seaheat_finding *findings)
{
    bool has_failed = false;
    for (const seaheat_finding *list = findings->first; list; list = list->next) {
        for (const seaheat_finding *row = list->first; row; row = row->next) {
            const seaheat_finding *state = member_of(row, "state");
            if (state && strcmp(state->text, "failed") == 0) {
                complain("%s: %s", row->first->text, member_of(row, "reason")->text);
                has_failed = true;
            }
        }
    }
    return has_failed;
}

static int show(const seaheat_finding *findings, seaheat_probe_kind kind, bool as_json)
{
    const seaheat_finding *allocation =
        kind == SEAHEAT_PROBE_DEVICES ? describe_allocation() : NULL;
    console_clear();
    if (as_json) {
        json_t *all = findings_json(findings);
        if (allocation) {
            json_object_set_new(all, allocation->name, findings_json(allocation));
        }
        json_print(all, stdout);
    } else {
        for (const seaheat_finding *next = findings->first; next; next = next->next) {
            print_finding(next);
        }
        if (allocation) {
            print_finding(allocation);
        }
    }
    fflush(stdout);
    return complain_of_failures(findings) ? EXIT_FAILURE : EXIT_SUCCESS;
}

static bool check_probe(const arguments *given)
{
    settings probe;
    if (!read_settings(given, &probe)) {
        return false;
    }
    seaheat_finding *none;
    seaheat_error error;
    probe.run.options.dry_run = true;
    return judge_rehearsal(
        seaheat_probe(probe.kind, &probe.options, &probe.run.options, &none, &error), &error);
}

static int run_probe(const arguments *given)
{
    settings probe;
    if (!read_settings(given, &probe)) {
        return EXIT_USAGE;
    }
    if (probe.kind == SEAHEAT_PROBE_LATENCY) {
        probe.options.link = launch_link();
    } else if (!launch_leads()) {
        return EXIT_SUCCESS;
    } else if (launch_ranks()) {
        complain("warning: only rank 0 is probed, with its share of its node; for whole nodes, run "
                 "srun --ntasks-per-node 1 seaheat probe %s",
                 kinds[probe.kind]);
    }
    seaheat_finding *findings;
    seaheat_error error;
    const seaheat_status status =
        seaheat_probe(probe.kind, &probe.options, &probe.run.options, &findings, &error);
    if (status != SEAHEAT_OK) {
        if (probe.options.link && status != SEAHEAT_ERROR_USAGE) {
            abort_ranks(&error);
        }
        return conclude(status, &error);
    }
    const int exit_code =
        launch_leads() ? show(findings, probe.kind, flag_text(given, "json")) : EXIT_SUCCESS;
    seaheat_findings_free(findings);
    return exit_code;
}

const command probe_command = {
    .name = "probe",
    .usage = "devices|bandwidth|latency [PATH...] [--json]",
    .summary = "Show what this machine has, whether it works, and how fast its links are.",
    .groups = {&probe_flags, &latency_flags, &bandwidth_flags, &input_flags, &thread_flags},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_probe,
    .check = check_probe,
    .runs_on_all_ranks = true,
};
