/* Writes any text so that it is read back as one word, unchanged. */
#ifndef SEAHEAT_CLI_QUOTING_H
#define SEAHEAT_CLI_QUOTING_H

#include <stdio.h>

void quote_for_shell(FILE *stream, const char *word);

/* Each of the words, which end with NULL, after a space. */
void quote_all_for_shell(FILE *stream, const char *const *words);

/* For an #SBATCH line, which has no way to hold a line break. */
void quote_for_sbatch(FILE *stream, const char *word);

#endif
