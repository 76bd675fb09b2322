#include "batch_script.h"

#include "quoting.h"

static const char toolkit_lines[] =
    "[ -d \"$toolkit\" ] || { echo \"seaheat: this node has no $toolkit\" >&2; exit 1; }\n"
    "[ ! -f \"$toolkit/env.sh\" ] || . \"$toolkit/env.sh\"\n"
    "export PATH=\"$toolkit/bin:$PATH\"\n"
    "export LD_LIBRARY_PATH=\"$toolkit/lib:$toolkit/lib64:$toolkit/hip/lib"
    "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"\n";

static void write_directive(FILE *script, const char *option, const char *value)
{
    if (value) {
        fprintf(script, "#SBATCH %s", option);
        quote_for_sbatch(script, value);
        fputc('\n', script);
    }
}

static void write_directives(FILE *script, const batch_job *job, const arguments *given)
{
    const char *name = flag_text(given, "job-name");
    write_directive(script, "--job-name=", name ? name : "seaheat");
    write_directive(script, "--partition=", flag_text(given, "partition"));
    write_directive(script, "--account=", flag_text(given, "account"));
    fprintf(script, "#SBATCH --nodes=%d\n#SBATCH --ntasks-per-node=%d\n", job->nodes,
            job->tasks_per_node);
    if (job->cpus_per_task) {
        fprintf(script, "#SBATCH --cpus-per-task=%d\n", job->cpus_per_task);
    }
    write_directive(script, "--gres=", flag_text(given, "gres"));
    const char *memory = flag_text(given, "mem");
    if (flag_text(given, "exclusive")) {
        fputs("#SBATCH --exclusive\n", script);
        /* A whole node comes with all of its cores, but not all of its memory. */
        memory = memory || job->has_memory ? memory : "0";
    }
    write_directive(script, "--mem=", memory);
    write_directive(script, "--time=", flag_text(given, "time"));
    write_directive(script, "--output=", flag_text(given, "log"));
    for (size_t i = 0; nth_flag_text(given, "sbatch", i); i++) {
        write_directive(script, "", nth_flag_text(given, "sbatch", i));
    }
}

static void write_line(FILE *script, const char *start, const char *word, const char *end)
{
    fputs(start, script);
    quote_for_shell(script, word);
    fprintf(script, "%s\n", end);
}

static void write_environment(FILE *script, const batch_job *job, const arguments *given)
{
    for (size_t i = 0; nth_flag_text(given, "module", i); i++) {
        write_line(script, "module load ", nth_flag_text(given, "module", i), " || exit");
    }
    if (flag_text(given, "toolkit")) {
        write_line(script, "toolkit=", flag_text(given, "toolkit"), "");
        fputs(toolkit_lines, script);
    }
    write_line(script, "cd ", job->folder, " || exit");
}

/* Ranks share out their node's cores themselves, and a launcher might bind each to only one. */
static void write_launcher(FILE *script, const batch_job *job, const arguments *given)
{
    if (job->launcher == LAUNCHER_MPIRUN) {
        fputs(" mpirun --bind-to none", script);
    } else {
        fputs(" srun --cpu-bind=none --kill-on-bad-exit=1", script);
    }
    /* The srun of SLURM 22.05 does not inherit this. */
    if (job->launcher == LAUNCHER_SRUN && job->cpus_per_task) {
        fprintf(script, " --cpus-per-task=%d", job->cpus_per_task);
    }
    for (size_t i = 0; nth_flag_text(given, "launcher-option", i); i++) {
        fputc(' ', script);
        quote_for_shell(script, nth_flag_text(given, "launcher-option", i));
    }
}

void write_batch_script(FILE *script, const batch_job *job, const arguments *given)
{
    /* Only a login shell is sure to know `module`. */
    fputs(flag_text(given, "module") ? "#!/bin/bash -l\n" : "#!/bin/bash\n", script);
    write_directives(script, job, given);
    fputc('\n', script);
    write_environment(script, job, given);
    if (job->can_resume) {
        fputs("# With --resume, the command goes on from where a job ran out of time.\n", script);
    }
    /* Open MPI would leave the ranks one second to save their work. */
    if (job->can_resume && job->launcher == LAUNCHER_MPIRUN) {
        fputs("export OMPI_MCA_odls_base_sigkill_timeout="
              "\"${OMPI_MCA_odls_base_sigkill_timeout:-10}\"\n",
              script);
    }
    fputs("exec", script);
    if (job->launcher != LAUNCHER_NONE) {
        write_launcher(script, job, given);
    }
    quote_all_for_shell(script, (const char *const[]){job->program, NULL});
    quote_all_for_shell(script, operands(given));
    fputc('\n', script);
}
