#include "environment.h"

#include <stdlib.h>
#include <unistd.h>

#include "console.h"
#include "launch.h"

/* 0 unless the variable holds a count. */
static uint64_t count_in(const char *name)
{
    const char *text = getenv(name);
    if (!text) {
        return 0;
    }
    char *end;
    const long count = strtol(text, &end, 10);
    return *end == '\0' && count > 0 && count <= INT32_MAX ? (uint64_t)count : 0;
}

static uint64_t granted_mebibytes(void)
{
    const uint64_t per_node = count_in("SLURM_MEM_PER_NODE");
    const uint64_t on_node = count_in("SLURM_CPUS_ON_NODE");
    const uint64_t cores = on_node > 0 ? on_node : count_in("SLURM_CPUS_PER_TASK");
    return per_node > 0 ? per_node : count_in("SLURM_MEM_PER_CPU") * (cores > 0 ? cores : 1);
}

void read_grant(seaheat_run_options *run)
{
    run->granted_cores = count_in("SLURM_CPUS_PER_TASK");
    run->granted_bytes = granted_mebibytes() << 20;
}

/* The shell of `srun --pty` is the first task of a step, and a command that is typed there inherits
 * its variables. A launcher that is started from it sets them anew. */
static bool is_typed_in_a_shell(void)
{
    return getenv("SLURM_PTY_PORT") && count_in("SLURM_TASK_PID") != (uint64_t)getpid() &&
           count_in("SLURM_PROCID") == 0 && count_in("PMI_RANK") == 0 &&
           !getenv("OMPI_COMM_WORLD_SIZE");
}

bool is_among_strangers(void)
{
    /* The innermost launcher first. Not SLURM_NTASKS, since a batch script has it too. */
    static const char *const task_counts[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                              "SLURM_STEP_NUM_TASKS", NULL};
    const char *const *name = task_counts;
    while (*name && !getenv(*name)) {
        name++;
    }
    if (!*name || count_in(*name) <= 1 || is_typed_in_a_shell()) {
        return false;
    }
    complain("%s tasks were started, and each would do the whole job; %s (if they are separate "
             "jobs, unset %s in each)",
             getenv(*name), advice_for_strangers, *name);
    return true;
}
