#include "flags/arguments.h"

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"
#include "quoting.h"

enum {
    MAX_FLAGS = 96,
    HELP = MAX_FLAGS + 1 /* popt returns this for --help, and 1 + its index for any other flag */
};

typedef struct {
    const flag *which;
    char *value;
} occurrence;

struct arguments {
    const flag *flags[MAX_FLAGS];
    char *values[MAX_FLAGS];
    int flag_count;
    occurrence *occurrences;
    size_t occurrence_count;
    const char **operands;
    size_t operand_count;
    char *line;
    bool is_check;
};

typedef struct {
    struct poptOption groups[MAX_FLAG_GROUPS + 2];
    struct poptOption flags[MAX_FLAGS + MAX_FLAG_GROUPS];
} popt_tables;

static void list_flags(const command *chosen, arguments *given, popt_tables *tables)
{
    struct poptOption *group = tables->groups;
    struct poptOption *option = tables->flags;
    *group++ = (struct poptOption){"help", 'h', POPT_ARG_NONE, NULL, HELP, "show this help", NULL};
    for (int i = 0; i < MAX_FLAG_GROUPS && chosen->groups[i]; i++) {
        *group++ = (struct poptOption){
            .argInfo = POPT_ARG_INCLUDE_TABLE, .arg = option, .descrip = chosen->groups[i]->title};
        for (const flag *next = chosen->groups[i]->flags; next->name; next++) {
            given->flags[given->flag_count++] = next;
            *option++ =
                (struct poptOption){.longName = next->name,
                                    .shortName = next->letter,
                                    .argInfo = next->value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                    .val = given->flag_count,
                                    .descrip = next->help,
                                    .argDescrip = next->value};
        }
        option++; /* a zeroed entry ends each table */
    }
}

static void keep_value(arguments *given, int index, char *value)
{
    char *earlier = given->values[index];
    given->values[index] = earlier && given->flags[index]->adds_up
                               ? allocate_text("%s,%s", earlier, value)
                               : allocate_text("%s", value ? value : "");
    free(earlier);
    const size_t count = ++given->occurrence_count;
    given->occurrences = allocated(realloc(given->occurrences, count * sizeof(occurrence)));
    given->occurrences[count - 1] = (occurrence){given->flags[index], value};
}

static char *join_words(const char **words)
{
    char *line = NULL;
    size_t length = 0;
    FILE *text = allocated(open_memstream(&line, &length));
    fputs("seaheat", text);
    quote_all_for_shell(text, words);
    fclose(text);
    return line;
}

static int parse_and_run(const command *chosen, poptContext parser, arguments *given)
{
    int code;
    while ((code = poptGetNextOpt(parser)) > 0 && code != HELP) {
        keep_value(given, code - 1, poptGetOptArg(parser));
    }
    if (code == HELP && given->is_check) {
        complain("--help needs no job; run seaheat %s --help", chosen->name);
        return EXIT_USAGE;
    }
    if (code == HELP) {
        printf("%s\n\n", chosen->summary);
        poptPrintHelp(parser, stdout, 0);
        return EXIT_SUCCESS;
    }
    if (code < -1) {
        complain("%s: %s; see seaheat %s --help", poptBadOption(parser, 0), poptStrerror(code),
                 chosen->name);
        return EXIT_USAGE;
    }
    given->operands = poptGetArgs(parser);
    while (given->operands && given->operands[given->operand_count]) {
        given->operand_count++;
    }
    if (given->operand_count < chosen->min_operands ||
        given->operand_count > chosen->max_operands) {
        complain("usage: seaheat %s %s", chosen->name, chosen->usage);
        return EXIT_USAGE;
    }
    if (given->is_check) {
        return !chosen->check || chosen->check(given) ? EXIT_SUCCESS : EXIT_USAGE;
    }
    return chosen->run(given);
}

/* `words` start with the command's name. */
static int take_words(const command *chosen, int count, const char **words, bool is_check)
{
    arguments given = {.line = join_words(words), .is_check = is_check};
    popt_tables tables = {0};
    list_flags(chosen, &given, &tables);
    const unsigned manner = POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_NO_EXEC |
                            (chosen->takes_command ? POPT_CONTEXT_POSIXMEHARDER : 0);
    poptContext parser =
        allocated(poptGetContext("seaheat", count - 1, words + 1, tables.groups, manner));
    char *usage = allocate_text("seaheat %s %s", chosen->name, chosen->usage);
    poptSetOtherOptionHelp(parser, usage);

    const int exit_code = parse_and_run(chosen, parser, &given);

    poptFreeContext(parser);
    for (int i = 0; i < given.flag_count; i++) {
        free(given.values[i]);
    }
    for (size_t i = 0; i < given.occurrence_count; i++) {
        free(given.occurrences[i].value);
    }
    free(given.occurrences);
    free(usage);
    free(given.line);
    return exit_code;
}

int run_command(const command *chosen, int count, const char **words)
{
    return take_words(chosen, count - 1, words + 1, false);
}

bool check_command(const command *chosen, const arguments *outer)
{
    return take_words(chosen, (int)outer->operand_count, outer->operands, true) == EXIT_SUCCESS;
}

const char *flag_text(const arguments *given, const char *name)
{
    for (int i = 0; i < given->flag_count; i++) {
        if (strcmp(given->flags[i]->name, name) == 0) {
            return given->values[i];
        }
    }
    return NULL;
}

const char *nth_flag_text(const arguments *given, const char *name, size_t index)
{
    for (size_t i = 0; i < given->occurrence_count; i++) {
        if (strcmp(given->occurrences[i].which->name, name) == 0 && index-- == 0) {
            return given->occurrences[i].value;
        }
    }
    return NULL;
}

const char *const *operands(const arguments *given)
{
    return given->operands;
}

size_t operand_count(const arguments *given)
{
    return given->operand_count;
}

const char *command_line(const arguments *given)
{
    return given->line;
}
