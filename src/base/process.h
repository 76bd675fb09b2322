/* Naming this process so that another, on any machine, can later ask whether it still lives. */
#ifndef SEAHEAT_BASE_PROCESS_H
#define SEAHEAT_BASE_PROCESS_H

#include <stdbool.h>

typedef struct {
    int pid;
    unsigned long long start; /* in ticks since the boot, as a pid may be used again */
    char machine[64];         /* one boot and one pid namespace; "-" if that is unknown */
    char host[65];            /* for messages */
} process_name;

process_name own_process_name(void);

/* As one line of text. The first sets errno; the second gives an unknown machine for a bad line. */
bool write_process_name(int descriptor, const process_name *name);
process_name read_process_name(int descriptor);

typedef enum {
    PROCESS_LIVES,
    PROCESS_ENDED,
    PROCESS_ELSEWHERE /* so that there is no telling */
} process_state;

process_state find_process(const process_name *name);

#endif
