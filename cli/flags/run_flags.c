#include "flags/run_flags.h"

#include "console.h"
#include "environment.h"
#include "flags/values.h"
#include "launch.h"

const flag_group thread_flags = {
    "Running:",
    (const flag[]){
        {.name = "threads", .value = "N", .help = "threads to use (default: all cores)"},
        {.name = "memory", .value = "2G", .help = "memory limit (default: half of what is free)"},
        {.name = "quiet", .help = "print only warnings and errors", .letter = 'q'},
        {0},
    }};

const flag_group engine_flags = {
    "Resources:",
    (const flag[]){
        {.name = "backend", .value = "NAME", .help = "auto, cpu, reference, cuda, hip or openmp"},
        {.name = "isa", .value = "NAME", .help = "for cpu: avx512, avx2 or portable"},
        {.name = "devices", .value = "0,1", .help = "GPUs to use (default: all that are visible)"},
        {.name = "device-memory",
         .value = "4G",
         .help = "limit on each GPU (default: what is free)"},
        {.name = "resume", .help = "go on from the work that a stopped run has finished"},
        {.name = "strict", .help = "fail on any warning, and write nothing"},
        {.name = "no-sync", .help = "do not force the outputs to the disk"},
        {.name = "dry-run", .help = "print the plan, and stop"},
        {.name = "report", .value = "FILE.json", .help = "write what ran, and how long it took"},
        {0},
    }};

static bool read_devices(const arguments *given, run_settings *run)
{
    const char *text = flag_text(given, "devices");
    if (!text) {
        return true;
    }
    run->options.devices = run->devices;
    run->options.device_count = parse_integers(text, ',', 1, SEAHEAT_MAX_DEVICES, run->devices);
    return run->options.device_count > 0 ||
           wrong_value(given, "devices", "device numbers such as 0,1");
}

bool read_run_flags(const arguments *given, run_settings *run)
{
    seaheat_run_options *options = &run->options;
    seaheat_run_options_init(options, sizeof *options);
    options->backend = flag_text(given, "backend");
    options->isa = flag_text(given, "isa");
    options->resume = flag_text(given, "resume");
    options->dry_run = flag_text(given, "dry-run");
    options->strict = flag_text(given, "strict");
    options->no_sync = flag_text(given, "no-sync");
    read_grant(options);
    console_attach(options, flag_text(given, "quiet"));
    return flag_integer(given, "threads", 1, SEAHEAT_MAX_THREADS, &options->threads) &&
           flag_bytes(given, "memory", &options->memory_bytes) &&
           flag_bytes(given, "device-memory", &options->device_memory_bytes) &&
           read_devices(given, run);
}

bool join_ranks(run_settings *run)
{
    run->options.ranks = launch_ranks();
    return run->options.ranks || !is_among_strangers();
}

void prepare_rehearsal(seaheat_input_options *input, seaheat_run_options *run, bool has_output)
{
    static const char *const no_file = "";
    input->paths = &no_file;
    input->path_count = 1;
    run->dry_run |= has_output;
}

bool judge_rehearsal(seaheat_status status, const seaheat_error *error)
{
    if (status == SEAHEAT_ERROR_USAGE) {
        complain("%s", error->message);
    }
    return status != SEAHEAT_ERROR_USAGE;
}
