/* A command's flags and operands, as typed. */
#ifndef SEAHEAT_CLI_FLAGS_ARGUMENTS_H
#define SEAHEAT_CLI_FLAGS_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    const char *value; /* how the help shows its value; NULL for a switch */
    const char *help;
    char letter;
    bool adds_up; /* given twice, its values are joined by a comma; otherwise the last one counts */
} flag;

typedef struct {
    const char *title;
    const flag *flags; /* ends with one that has no name */
} flag_group;

typedef struct arguments arguments;

enum {
    MAX_FLAG_GROUPS = 11
};

typedef struct {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const flag_group *groups[MAX_FLAG_GROUPS];
    size_t min_operands;
    size_t max_operands;
    int (*run)(const arguments *given);    /* returns the exit code */
    bool (*check)(const arguments *given); /* optional: whether run would take the flags' values */
    bool takes_command;                    /* its own flags end at the first operand */
    bool runs_on_all_ranks;                /* of seaheat-mpi; otherwise on its leader alone */
} command;

/* Parses `seaheat NAME ...`, then runs the command or prints its help. Returns the exit code. */
int run_command(const command *chosen, int count, const char **words);

/* Parses the operands of `outer` as `NAME ...`, but does not run them. False after a message. */
bool check_command(const command *chosen, const arguments *outer);

/* NULL where the flag was not given; "" for a switch that was. */
const char *flag_text(const arguments *given, const char *name);

/* Each value of a flag that may be repeated, from 0; NULL after the last. */
const char *nth_flag_text(const arguments *given, const char *name, size_t index);

const char *const *operands(const arguments *given);
size_t operand_count(const arguments *given);

/* The whole command, quoted for a shell. */
const char *command_line(const arguments *given);

#endif
