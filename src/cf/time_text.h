/* The pieces of a written date or time. Each `take` moves the cursor past what it finds. */
#ifndef SEAHEAT_CF_TIME_TEXT_H
#define SEAHEAT_CF_TIME_TEXT_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "base/words.h"

static inline bool take(const char **cursor, const char *word)
{
    const bool found = strncasecmp(*cursor, word, strlen(word)) == 0;
    *cursor += found ? strlen(word) : 0;
    return found;
}

static inline bool take_spaces(const char **cursor)
{
    const size_t count = strspn(*cursor, " \t");
    *cursor += count;
    return count > 0;
}

static inline bool take_number(const char **cursor, int most_digits, int *number)
{
    const char *start = *cursor;
    for (*number = 0; *cursor - start < most_digits && isdigit((unsigned char)**cursor);) {
        *number = 10 * *number + (*(*cursor)++ - '0');
    }
    return *cursor > start;
}

/* H[:M[:S[.fraction]]], or nothing for midnight. */
static inline bool take_clock(const char **cursor, int64_t *milliseconds)
{
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (take_number(cursor, 2, &hour) && take(cursor, ":")) {
        if (!take_number(cursor, 2, &minute) ||
            (take(cursor, ":") && !take_number(cursor, 2, &second))) {
            return false;
        }
    }
    *milliseconds = 1000 * (3600 * hour + 60 * minute + second);
    if (take(cursor, ".")) {
        for (int digit, worth = 100; take_number(cursor, 1, &digit); worth /= 10) {
            *milliseconds += digit * worth;
        }
    }
    return hour <= 24 && minute < 60 && second <= 60 && !isdigit((unsigned char)**cursor);
}

/* Z, UTC, or an offset such as +8, -6:00 or +0530; or nothing for UTC. */
static inline bool take_zone(const char **cursor, int64_t *milliseconds)
{
    if (take(cursor, "Z") || take(cursor, "UTC") || take(cursor, "GMT")) {
        take_spaces(cursor);
    }
    const bool is_west = take(cursor, "-");
    const bool has_sign = is_west || take(cursor, "+");
    const int hour_digits = count_digits(*cursor) == 3 ? 1 : 2;
    int hours = 0;
    int minutes = 0;
    if (take_number(cursor, hour_digits, &hours)) {
        take(cursor, ":");
        take_number(cursor, 2, &minutes);
    } else if (has_sign) {
        return false;
    }
    *milliseconds = (is_west ? -60000 : 60000) * (60 * hours + minutes);
    return hours <= 14 && minutes < 60;
}

#endif
