#include "base/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_in_word(char letter)
{
    return isascii(letter) && isalnum(letter);
}

size_t word_length(const char *word)
{
    size_t length = 1;
    while (is_in_word(*word) && is_in_word(word[length]) && !isdigit(word[length]) == !isdigit(word[0]) &&
           !(islower(word[length - 1]) && isupper(word[length]))) {
        length++;
    }
    return length;
}

static bool is_listed(const char *word, size_t length, const char *words)
{
    while (*words) {
        const size_t listed = strcspn(words, " ");
        if (listed == length && strncasecmp(word, words, length) == 0) {
            return true;
        }
        words += listed + (words[listed] == ' ');
    }
    return false;
}

bool has_word(const char *text, const char *words)
{
    while (text && *text) {
        const size_t length = word_length(text);
        if (is_listed(text, length, words)) {
            return true;
        }
        text += length;
    }
    return false;
}
