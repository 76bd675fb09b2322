/* The words of a name, whatever their case and whatever stands between them. */
#ifndef SEAHEAT_BASE_WORDS_H
#define SEAHEAT_BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the text, which may be NULL, has one of the lower-case `words`, which spaces part. A word
 * is a run of letters or of digits: "SeaTemp_2m" has "sea", "temp", "2" and "m". Usual ones may be
 * run together, as in "SEATEMP". */
bool has_word(const char *text, const char *words);

/* Of the word with which a text starts; 1 if it starts with anything else. It is not empty. */
size_t word_length(const char *word);

/* The ASCII letters with which a text starts. */
size_t count_letters(const char *text);

#endif
