#include "quoting.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static bool is_plain(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=:,./@%";
    return *word && word[strspn(word, plain)] == '\0';
}

void quote_for_shell(FILE *stream, const char *word)
{
    if (is_plain(word)) {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (const char *letter = word; *letter; letter++) {
        if (*letter == '\'') {
            fputs("'\\''", stream);
        } else {
            fputc(*letter, stream);
        }
        /* sbatch is blind to quotes: it obeys a line that starts with #PBS, and refuses CR LF. */
        if (*letter == '\n' || *letter == '\r') {
            fputs("''", stream);
        }
    }
    fputc('\'', stream);
}

void quote_all_for_shell(FILE *stream, const char *const *words)
{
    for (const char *const *word = words; *word; word++) {
        fputc(' ', stream);
        quote_for_shell(stream, *word);
    }
}

void quote_for_sbatch(FILE *stream, const char *word)
{
    const char *quote = is_plain(word) ? "" : "\"";
    fputs(quote, stream);
    for (const char *letter = word; *letter; letter++) {
        /* Older versions blank out this keyword wherever it stands, even between quotes. */
        const bool is_in_keyword = letter > word && strncasecmp(letter - 1, "packjob", 7) == 0;
        if (*letter == '"' || *letter == '\\' || is_in_keyword) {
            fputc('\\', stream);
        }
        fputc(*letter, stream);
    }
    fputs(quote, stream);
}
