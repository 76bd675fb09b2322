#include "probe/allocation.h"

#include <stdlib.h>

static const char *const variables[][2] = {
    {"job", "SLURM_JOB_ID"},
    {"partition", "SLURM_JOB_PARTITION"},
    {"nodes", "SLURM_JOB_NODELIST"},
    {"tasks", "SLURM_NTASKS"},
    {"cpus_on_node", "SLURM_CPUS_ON_NODE"},
    {"cpus_per_task", "SLURM_CPUS_PER_TASK"},
    {"mib_per_node", "SLURM_MEM_PER_NODE"},
    {"mib_per_cpu", "SLURM_MEM_PER_CPU"},
    {"job_gpus", "SLURM_JOB_GPUS"},
    {"step_gpus", "SLURM_STEP_GPUS"},
    {"cuda_visible", "CUDA_VISIBLE_DEVICES"},
    {"hip_visible", "HIP_VISIBLE_DEVICES"},
    {"rocr_visible", "ROCR_VISIBLE_DEVICES"},
};

enum {
    VARIABLE_COUNT = sizeof variables / sizeof variables[0]
};

/* Fills the finding after `last`, and returns it. */
static seaheat_finding *append(seaheat_finding *last, const char *name, const char *text)
{
    last->next = last + 1;
    last[1] = (seaheat_finding){.kind = SEAHEAT_FINDING_TEXT, .name = name, .text = text};
    return last + 1;
}

const seaheat_finding *describe_allocation(void)
{
    static seaheat_finding members[VARIABLE_COUNT + 2];
    static const seaheat_finding group = {.name = "allocation", .first = members};
    const bool is_in_job = getenv("SLURM_JOB_ID");
    seaheat_finding *last = members;
    *last = (seaheat_finding){
        .kind = SEAHEAT_FINDING_TEXT, .name = "state", .text = is_in_job ? "ok" : "absent"};
    if (!is_in_job) {
        last = append(last, "reason", "this is no SLURM job");
    }
    for (size_t i = 0; i < VARIABLE_COUNT; i++) {
        const char *value = getenv(variables[i][1]);
        if (value) {
            last = append(last, variables[i][0], value);
        }
    }
    return &group;
}
