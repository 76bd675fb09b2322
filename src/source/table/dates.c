#include "source/table/dates.h"

#include "base/numbers.h"
#include "base/words.h"
#include "cf/time_text.h"
#include "cf/time_units.h"

/* Its place in the list, from 1, if the text has its first three letters or more; or 0. */
static int take_name(const char **cursor, const char *const *names, size_t count)
{
    size_t length = 0;
    while (!isascii((*cursor)[length]) || isalpha((*cursor)[length])) {
        length++;
    }
    for (size_t i = 0; length >= 3 && i < count; i++) {
        if (strncasecmp(*cursor, names[i], length) == 0) {
            *cursor += length;
            return (int)i + 1;
        }
    }
    return 0;
}

static int take_month_name(const char **cursor)
{
    static const char *const names[][12] = {
        {"january", "february", "march", "april", "may", "june", "july", "august", "september",
         "october", "november", "december"},
        {"januar", "februar", "märz", "april", "mai", "juni", "juli", "august", "september",
         "oktober", "november", "dezember"},
        {"janvier", "février", "mars", "avril", "mai", "juin", "juillet", "août", "septembre",
         "octobre", "novembre", "décembre"},
        {"enero", "febrero", "marzo", "abril", "mayo", "junio", "julio", "agosto", "septiembre",
         "octubre", "noviembre", "diciembre"}};
    int month = take(cursor, "Mrz") ? 3 : 0; /* as German spreadsheets shorten it */
    for (size_t i = 0; i < COUNT_OF(names) && month == 0; i++) {
        month = take_name(cursor, names[i], COUNT_OF(names[i]));
    }
    return month;
}

bool parse_month_name(const char *text, int *month)
{
    *month = take_month_name(&text);
    return *month > 0 && *text == '\0';
}

static void take_weekday(const char **cursor)
{
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    if (take_name(cursor, names, COUNT_OF(names))) {
        *cursor += strspn(*cursor, "., ");
    }
}

/* ---- The day ------------------------------------------------------------------------------- */

/* YYYYMMDD, in a range that keeps most other numbers out. */
static bool take_packed_date(const char **cursor, written_date *written)
{
    const int earliest = count_digits(*cursor) == 8 ? 1000 : 1850; /* 1.5e9 is a Unix time */
    int16_t *parts = written->parts;
    for (int i = 0, number; i < 3; i++) {
        take_number(cursor, i == 0 ? 4 : 2, &number);
        parts[i] = (int16_t)number;
    }
    written->order = SEAHEAT_DATE_ORDER_YMD;
    return parts[0] >= earliest && parts[0] < 3000 && parts[1] >= 1 && parts[1] <= 12 &&
           parts[2] >= 1 && parts[2] <= 31;
}

/* ISO 8601's year and day of the year: 2024-031. */
static void take_ordinal_date(const char **cursor, written_date *written)
{
    int year;
    int day;
    take_number(cursor, 4, &year);
    take(cursor, "-");
    take_number(cursor, 3, &day);
    *written = (written_date){.parts = {(int16_t)year, 1, (int16_t)day},
                              .order = SEAHEAT_DATE_ORDER_YMD,
                              .counts_from_new_year = true};
}

/* As in "31st", and the Chinese for year, month and day. */
static void take_ending(const char **cursor)
{
    static const char *const endings[] = {"st", "nd", "rd", "th", "年", "月", "日"};
    const bool may_have_one = !isascii(**cursor) || isalpha(**cursor);
    for (size_t i = 0; may_have_one && i < COUNT_OF(endings) && !take(cursor, endings[i]);) {
        i++;
    }
}

/* Three parts, such as 2024-01-31, 31.1.24, 31JAN2024 or Jan 31, 2024. */
static bool take_parted_date(const char **cursor, written_date *written)
{
    ptrdiff_t digit_counts[3] = {0};
    for (int i = 0, number; i < 3; i++) {
        *cursor += i > 0 ? strspn(*cursor, written->month_name ? "-/._, " : "-/._ ") : 0;
        const char *start = *cursor;
        if (take_number(cursor, 4, &number)) {
            digit_counts[i] = *cursor - start;
            if (isdigit((unsigned char)**cursor)) {
                return false;
            }
            take_ending(cursor);
        } else if (i < 2 && !written->month_name && (number = take_month_name(cursor)) > 0) {
            written->month_name = (uint8_t)(i + 1);
        } else {
            return false;
        }
        written->parts[i] = (int16_t)number;
    }
    if (digit_counts[0] == 4) {
        written->order = SEAHEAT_DATE_ORDER_YMD;
        return digit_counts[1] <= 2 && digit_counts[2] <= 2;
    }
    written->has_short_year = digit_counts[2] <= 2;
    if (written->month_name == 1) {
        written->order = SEAHEAT_DATE_ORDER_MDY;
    } else if (written->month_name && !written->has_short_year) {
        written->order = SEAHEAT_DATE_ORDER_DMY;
    }
    return digit_counts[0] <= 2 && digit_counts[1] <= 2 && digit_counts[2] != 3;
}

static bool take_day(const char **cursor, written_date *written)
{
    *written = (written_date){0};
    take_weekday(cursor);
    const size_t count = count_digits(*cursor);
    if (count == 4 && (*cursor)[4] == '-' && count_digits(*cursor + 5) == 3) {
        take_ordinal_date(cursor, written);
        return true;
    }
    const bool is_packed = count >= 8 && count <= 14 && count % 2 == 0;
    return is_packed ? take_packed_date(cursor, written) : take_parted_date(cursor, written);
}

/* ---- The time of day ----------------------------------------------------------------------- */

/* HHMM[SS] without a mark, or H.MM[.SS] as in Finland and Italy. */
static bool take_marked_clock(const char **cursor, const char *mark, int64_t *milliseconds)
{
    int parts[3] = {0};
    for (size_t i = 0; i < COUNT_OF(parts) && (i == 0 || take(cursor, mark)); i++) {
        take_number(cursor, 2, &parts[i]);
    }
    *milliseconds = INT64_C(1000) * (3600 * parts[0] + 60 * parts[1] + parts[2]);
    return parts[1] < 60 && parts[2] <= 60;
}

static void take_half_of_day(const char **cursor, int64_t *milliseconds)
{
    const int64_t half = DAY_MILLISECONDS / 2;
    const char *next = *cursor;
    take_spaces(&next);
    const bool is_afternoon = take(&next, "P");
    if ((is_afternoon || take(&next, "A")) &&
        (take(&next, "M") || take(&next, ".m.") || take(&next, ". m.")) &&
        count_letters(next) == 0) {
        *milliseconds = *milliseconds % half + (is_afternoon ? half : 0);
        *cursor = next;
    }
}

static bool take_time_of_day(const char **cursor, written_date *written)
{
    const size_t count = count_digits(*cursor);
    int64_t milliseconds;
    if (count == 0 || !(count == 4 || count == 6  ? take_marked_clock(cursor, "", &milliseconds)
                        : (*cursor)[count] == '.' ? take_marked_clock(cursor, ".", &milliseconds)
                                                  : take_clock(cursor, &milliseconds))) {
        return false;
    }
    take_half_of_day(cursor, &milliseconds);
    /* 24:00 still belongs to the day written. */
    written->milliseconds = (int32_t)(milliseconds - (milliseconds == DAY_MILLISECONDS));
    return milliseconds <= DAY_MILLISECONDS;
}

/* Such as "Z", "-06:00", "AEDT" or "GMT+1 (Europe/Paris)", or nothing. */
static bool parse_zone(const char *text, written_date *written)
{
    take_spaces(&text);
    written->zone = 0;
    if (*text && count_letters(text) == 0 && !strchr("+-([", *text)) {
        return false;
    }
    for (; isascii(*text) && *text && (isalnum(*text) || strchr(" +-:/_()[]", *text)); text++) {
        written->zone = (uint16_t)(31 * written->zone + *text);
    }
    return *text == '\0';
}

bool parse_clock(const char *text, written_date *written)
{
    return take_time_of_day(&text, written) && parse_zone(text, written);
}

/* ---- Both ---------------------------------------------------------------------------------- */

/* As C's ctime and the date command write it: "Wed Jan 31 12:00:00 UTC 2024". */
static bool parse_year_last(const char *text, written_date *written)
{
    int day;
    int year;
    *written = (written_date){.order = SEAHEAT_DATE_ORDER_MDY, .month_name = 1};
    take_weekday(&text);
    const int month = take_month_name(&text);
    if (!month || !take_spaces(&text) || !take_number(&text, 2, &day) || !take_spaces(&text) ||
        text[count_digits(text)] != ':' || !take_time_of_day(&text, written)) {
        return false;
    }
    take_spaces(&text);
    text += count_letters(text);
    take_spaces(&text);
    const bool has_year = strlen(text) == 4 && take_number(&text, 4, &year) && *text == '\0';
    written->parts[0] = (int16_t)month;
    written->parts[1] = (int16_t)day;
    written->parts[2] = (int16_t)(has_year ? year : 0);
    return has_year;
}

/* "13:30 31/01/2024". */
static bool parse_clock_first(const char *text, written_date *written)
{
    written_date clock;
    if (text[count_digits(text)] != ':' || !take_time_of_day(&text, &clock)) {
        return false;
    }
    text += strspn(text, ", ");
    const bool is_whole = take_day(&text, written) && *text == '\0';
    written->milliseconds = clock.milliseconds;
    return is_whole;
}

bool parse_date(const char *text, written_date *written)
{
    if (parse_year_last(text, written) || parse_clock_first(text, written)) {
        return true;
    }
    if (!take_day(&text, written)) {
        return false;
    }
    const char *clock = text + strspn(text, *text == ',' && text[1] != ' ' ? "" : "Tt_:, ");
    /* ".0" is left where 20240131 was held as a float. */
    return *text == '\0' || strcmp(text, ".0") == 0 || strcasecmp(clock, "Z") == 0 ||
           strcasecmp(clock, "UTC") == 0 || parse_clock(clock, written);
}

bool is_date(const char *text)
{
    written_date written;
    return parse_date(text, &written);
}

/* Whether a word can be nothing but a zone: neither a value, nor a word for a missing one. */
static bool is_clearly_zone(const char *word, size_t length)
{
    if (*word == '+' || *word == '-') {
        return length >= 5 && strspn(word + 1, "0123456789:") == length - 1;
    }
    const size_t letters = count_letters(word);
    return letters >= 3 && letters <= 5 &&
           (strchr("TZ", word[letters - 1]) || strncmp(word, "UTC", letters) == 0);
}

size_t stamp_length(const char *text)
{
    written_date written;
    const char *end = text;
    if (!take_day(&end, &written) ||
        (!written.month_name && memchr(text, ' ', (size_t)(end - text)))) {
        return 0;
    }
    const char *clock = end + strspn(end, "T, ");
    if (clock[count_digits(clock)] != ':' || !take_time_of_day(&clock, &written)) {
        return (size_t)(end - text);
    }
    end = clock;
    take_spaces(&clock);
    const size_t length = strcspn(clock, " ");
    return (size_t)((is_clearly_zone(clock, length) ? clock + length : end) - text);
}

short_text date_text(const written_date *written)
{
    const int16_t *parts = written->parts;
    if (written->counts_from_new_year) {
        return short_print("%d-%03d", parts[0], parts[2]);
    }
    const char mark = written->order == SEAHEAT_DATE_ORDER_YMD ? '-' : '/';
    return short_print("%02d%c%02d%c%02d", parts[0], mark, parts[1], mark, parts[2]);
}
