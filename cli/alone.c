/* The plain program is one process. */
#include "launch.h"

const char advice_for_strangers[] = "run seaheat-mpi in place of seaheat, to share it among them";

void launch_begin(int *count, char ***words)
{
    (void)count;
    (void)words;
}

int launch_end(int exit_code)
{
    return exit_code;
}

seaheat_ranks *launch_ranks(void)
{
    return NULL;
}

bool launch_leads(void)
{
    return true;
}

bool leader_says(bool answer)
{
    return answer;
}

const seaheat_link *launch_link(void)
{
    return NULL;
}

void abort_ranks(const seaheat_error *error)
{
    (void)error;
}
