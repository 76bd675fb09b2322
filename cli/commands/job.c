#include <errno.h>
#include <limits.h>
#include <regex.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "batch_script.h"
#include "commands/commands.h"
#include "console.h"
#include "flags/run_flags.h"
#include "flags/values.h"
#include "streams.h"

static const char launchers[] = "mpirun|srun";

static const flag_group sbatch_flags = {
    "Allocation, as for sbatch:",
    (const flag[]){
        {.name = "partition", .value = "NAME", .help = "the queue", .letter = 'p'},
        {.name = "account", .value = "NAME", .help = "who is charged", .letter = 'A'},
        {.name = "job-name", .value = "NAME", .help = "(default: seaheat)", .letter = 'J'},
        {.name = "nodes", .value = "1", .help = "how many nodes", .letter = 'N'},
        {.name = "ntasks-per-node",
         .value = "N",
         .help = "ranks (default: 1, or on several nodes one for each card)"},
        {.name = "cpus-per-task", .value = "N", .help = "cores of each rank", .letter = 'c'},
        {.name = "gres", .value = "dcu:4", .help = "cards of each node, such as dcu:4 or gpu:2"},
        {.name = "exclusive", .help = "whole nodes, with all of their memory"},
        {.name = "mem", .value = "64G", .help = "memory of each node"},
        {.name = "time", .value = "HH:MM:SS", .help = "the wall-clock limit", .letter = 't'},
        {0},
    }};

static const flag_group script_flags = {
    "Script:",
    (const flag[]){
        {.name = "log", .value = "FILE", .help = "where messages go (default: slurm-%j.out)"},
        {.name = "sbatch", .value = "OPTION", .help = "any other option of sbatch; repeatable"},
        {.name = "module", .value = "NAME", .help = "load this module; repeatable"},
        {.name = "toolkit", .value = "DIR", .help = "the folder of DTK, ROCm or CUDA"},
        {.name = "launcher", .value = launchers, .help = "what starts several ranks"},
        {.name = "launcher-option", .value = "WORD", .help = "pass this to it; repeatable"},
        {.name = "submit", .help = "give the script to sbatch, instead of printing it"},
        {0},
    }};

#define ONE_LINE "^[^\n\r]+$"
#define RESOURCE "[[:alpha:]][[:alnum:]_./-]*(:[[:alnum:]_.-]+){0,3}"

static const struct {
    const char *flag;
    const char *pattern;
    const char *expected;
} forms[] = {
    {"partition", ONE_LINE, "one line of text"},
    {"account", ONE_LINE, "one line of text"},
    {"job-name", ONE_LINE, "one line of text"},
    {"log", ONE_LINE, "one line of text"},
    {"gres", "^" RESOURCE "(," RESOURCE ")*$", "a name and a count, such as dcu:4"},
    {"mem", "^[0-9]+([KMGTkmgt]B?)?$", "a size such as 64G"},
    {"time", "^([0-9]+-)?[0-9]+(:[0-9]+){0,2}$", "minutes, HH:MM:SS or DAYS-HH:MM:SS"},
    {"sbatch", "^--[a-z][a-z0-9-]*(=[^\n\r]*)?$", "one long option, such as --sbatch=--qos=long"},
    {"module", "^[^-]", "a module's name"},
    {"toolkit", "^/[^:]*$", "an absolute path without a colon"},
};

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
        return false;
    }
    const bool is_match = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_match;
}

static bool check_forms(const arguments *given)
{
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        const char *text;
        for (size_t j = 0; (text = nth_flag_text(given, forms[i].flag, j)); j++) {
            if (!matches(text, forms[i].pattern)) {
                complain("--%s takes %s, not \"%s\"", forms[i].flag, forms[i].expected, text);
                return false;
            }
        }
    }
    return true;
}

static bool read_extra_options(const arguments *given, batch_job *job)
{
    const char *option;
    for (size_t i = 0; (option = nth_flag_text(given, "sbatch", i)); i++) {
        /* The rest of the script depends on these, so they must not change behind its back. */
        if (matches(option, "^--(nodes|ntasks[a-z-]*|cpus-per-task)(=|$)")) {
            complain("--sbatch cannot pass %s; use --nodes, --ntasks-per-node and --cpus-per-task",
                     option);
            return false;
        }
        job->has_memory |= matches(option, "^--mem(-per-[cg]pu)?=");
    }
    return true;
}

/* The count of the first dcu or gpu in a list such as nvme:1,gpu:a100:4, or else 1. */
static int count_cards(const char *resources)
{
    char *list = allocate_text("%s", resources ? resources : "");
    int cards = 1;
    for (char *rest = list; rest;) {
        const char *resource = strsep(&rest, ",");
        if (matches(resource, "^(dcu|gpu)(:.+)?:[1-9][0-9]{0,2}$")) {
            parse_integers(strrchr(resource, ':') + 1, '\0', 1, 1, &cards);
            break;
        }
    }
    free(list);
    return cards;
}

static bool read_allocation(const arguments *given, batch_job *job)
{
    int launcher = LAUNCHER_MPIRUN;
    job->nodes = 1;
    if (!flag_integer(given, "nodes", 1, INT_MAX, &job->nodes)) {
        return false;
    }
    /* One process drives all the cards of one node, and needs no MPI. */
    job->tasks_per_node = job->nodes == 1 ? 1 : count_cards(flag_text(given, "gres"));
    if (!flag_integer(given, "ntasks-per-node", 1, INT_MAX, &job->tasks_per_node) ||
        !flag_integer(given, "cpus-per-task", 1, INT_MAX, &job->cpus_per_task) ||
        !flag_choice(given, "launcher", launchers, &launcher)) {
        return false;
    }
    const bool is_alone = job->nodes == 1 && job->tasks_per_node == 1;
    job->launcher = is_alone ? LAUNCHER_NONE : (launcher_kind)launcher;
    return true;
}

static bool read_payload(const arguments *given, batch_job *job)
{
    const command *payload = find_command(operands(given)[0]);
    if (!payload || payload == &job_command) {
        complain("\"%s\" is not a command that a job can run; name one of seaheat's, such as "
                 "climatology",
                 operands(given)[0]);
        return false;
    }
    if (job->launcher != LAUNCHER_NONE && !payload->runs_on_all_ranks) {
        complain("%s runs as one process; leave out --nodes and --ntasks-per-node", payload->name);
        return false;
    }
    for (size_t i = 0; i < MAX_FLAG_GROUPS; i++) {
        job->can_resume |= payload->groups[i] == &engine_flags;
    }
    return check_command(payload, given);
}

/* This program, or the seaheat-mpi beside it, whatever PATH the job will have. */
static char *find_program(const batch_job *job)
{
    char *own = realpath("/proc/self/exe", NULL);
    if (!own || job->launcher == LAUNCHER_NONE) {
        return own;
    }
    char *beside = allocate_text("%.*s/seaheat-mpi", (int)(strrchr(own, '/') - own), own);
    free(own);
    return beside;
}

/* Becomes sbatch, and so returns only on failure. */
static int submit(const batch_job *job, const arguments *given)
{
    FILE *script = tmpfile();
    if (!script) {
        complain("cannot make a temporary file: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    write_batch_script(script, job, given);
    if (fseek(script, 0, SEEK_SET) == 0 && !ferror(script) &&
        dup2(fileno(script), STDIN_FILENO) >= 0) {
        execlp("sbatch", "sbatch", NULL);
    }
    complain("cannot run sbatch: %s; without --submit the script is printed", strerror(errno));
    fclose(script);
    return EXIT_FAILURE;
}

/* A job that cannot open its log fails without a word. */
static void check_log(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    char *folder = slash ? allocate_text("%.*s/", (int)(slash - path), path) : NULL;
    if (folder && !strchr(folder, '%') && access(folder, F_OK) != 0) {
        complain("warning: %s: %s; make this folder for --log before the job starts", folder,
                 strerror(errno));
    }
    free(folder);
}

static int deliver(const batch_job *job, const arguments *given)
{
    const bool submits = flag_text(given, "submit");
    if (access(job->program, X_OK) != 0) {
        complain("%sseveral ranks need %s; build seaheat where MPI is installed",
                 submits ? "" : "warning: ", job->program);
        if (submits) {
            return EXIT_FAILURE;
        }
    }
    if (!flag_text(given, "exclusive") && !job->cpus_per_task) {
        complain("warning: SLURM may give each task only one core; pass --exclusive or "
                 "--cpus-per-task");
    }
    check_log(flag_text(given, "log"));
    if (submits) {
        return submit(job, given);
    }
    streams_keep_output_raw();
    write_batch_script(stdout, job, given);
    return EXIT_SUCCESS;
}

static int run_job(const arguments *given)
{
    batch_job job = {0};
    if (!check_forms(given) || !read_extra_options(given, &job) || !read_allocation(given, &job) ||
        !read_payload(given, &job)) {
        return EXIT_USAGE;
    }
    char *folder = getcwd(NULL, 0);
    char *program = folder ? find_program(&job) : NULL;
    int exit_code = EXIT_FAILURE;
    if (program) {
        job.folder = folder;
        job.program = program;
        exit_code = deliver(&job, given);
    } else {
        complain("cannot find %s: %s", folder ? "this program" : "the current folder",
                 strerror(errno));
    }
    free(folder);
    free(program);
    return exit_code;
}

const command job_command = {
    .name = "job",
    .usage = "[OPTION...] -- COMMAND [ARGUMENT...]",
    .summary = "Print or submit a SLURM script that runs another command.",
    .groups = {&sbatch_flags, &script_flags},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_job,
    .takes_command = true,
};
