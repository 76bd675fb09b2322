#include "base/words.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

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

/* Of the first, if the text is nothing but stems; or 0. */
static size_t stem_length(const char *text, size_t length)
{
    /* What names are run together from, as in "SSTQC" and "watertemp". */
    static const char *const stems[] = {
        "sst",   "temperature", "temp", "water", "sea",  "surface", "bottom",  "air",
        "ice",   "land",        "wind", "speed", "qc",   "flag",    "anomaly", "anom",
        "error", "std",         "min",  "max",   "mean", "avg"};
    for (size_t i = 0; i < COUNT_OF(stems) && length < 64; i++) {
        const size_t first = tolower(*text) == *stems[i] ? strlen(stems[i]) : 0;
        if (first > 0 && first <= length && strncasecmp(text, stems[i], first) == 0 &&
            (first == length || stem_length(text + first, length - first) > 0)) {
            return first;
        }
    }
    return 0;
}

size_t count_letters(const char *text)
{
    size_t count = 0;
    while (isascii(text[count]) && isalpha(text[count])) {
        count++;
    }
    return count;
}

size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

double take_decimal(const char **cursor)
{
    /* glibc and musl allocate nothing for this locale. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return 0;
    }
    char *end;
    const double number = strtod_l(*cursor, &end, plain);
    freelocale(plain);
    *cursor = end;
    return number;
}

size_t word_length(const char *word)
{
    const size_t letters = count_letters(word);
    if (letters == 0) {
        return size_max(1, count_digits(word));
    }
    size_t length = 1;
    while (length < letters && !(islower(word[length - 1]) && isupper(word[length]))) {
        length++;
    }
    const size_t stem = stem_length(word, length);
    return stem > 0 ? stem : length;
}

bool has_word(const char *text, const char *words)
{
    while (text && *text) {
        const size_t length = word_length(text);
        if (is_listed(text, length, words) || is_listed(text, count_letters(text), words)) {
            return true;
        }
        text += length;
    }
    return false;
}
