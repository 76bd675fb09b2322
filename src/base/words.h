/* The words and numbers of a text, whatever their case and the caller's locale. */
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

/* The ASCII letters, or the digits, with which a text starts. */
size_t count_letters(const char *text);
size_t count_digits(const char *text);

/* As strtod, with a decimal point. Moves the cursor past the number, if there is one. */
double take_decimal(const char **cursor);

#endif
