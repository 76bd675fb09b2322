/* The script that `seaheat job` gives to sbatch. */
#ifndef SEAHEAT_CLI_BATCH_SCRIPT_H
#define SEAHEAT_CLI_BATCH_SCRIPT_H

#include <stdio.h>

#include "flags/arguments.h"

typedef enum {
    LAUNCHER_MPIRUN,
    LAUNCHER_SRUN,
    LAUNCHER_NONE
} launcher_kind;

typedef struct {
    int nodes;
    int tasks_per_node;
    int cpus_per_task; /* 0 leaves it to SLURM */
    bool has_memory;   /* through --sbatch */
    bool can_resume;
    launcher_kind launcher;
    const char *folder;
    const char *program;
} batch_job;

/* `given` holds the flags that pass into the script as text, and the command as its operands. */
void write_batch_script(FILE *script, const batch_job *job, const arguments *given);

#endif
