#include "archive/table/dates.h"

#include "archive/time_text.h"
#include "base/numbers.h"

enum {
    HALF_DAY_MILLISECONDS = 43200000,
    FIRST_SHORT_YEAR = 69 /* as in POSIX, two digits stand for 1969 to 2068 */
};

/* In full, or by its first three letters or more. */
static bool take_month_name(const char **cursor, int *month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    size_t length = 0;
    while (isalpha((unsigned char)(*cursor)[length])) {
        length++;
    }
    for (size_t i = 0; length >= 3 && i < COUNT_OF(names); i++) {
        if (strncasecmp(*cursor, names[i], length) == 0) {
            *month = (int)i + 1;
            *cursor += length;
            return true;
        }
    }
    return false;
}

/* YYYYMMDD, in a range that keeps most other numbers out. */
static bool take_packed_date(const char **cursor, written_date *written)
{
    int *parts = written->parts;
    written->order = SEAHEAT_DATE_ORDER_YMD;
    return take_number(cursor, 4, &parts[0]) && take_number(cursor, 2, &parts[1]) &&
           take_number(cursor, 2, &parts[2]) && parts[0] >= 1000 && parts[0] < 3000 &&
           parts[1] >= 1 && parts[1] <= 12 && parts[2] >= 1 && parts[2] <= 31;
}

/* Three parts, such as 2024-01-31, 31.1.24, 31JAN2024 or Jan 31, 2024. */
static bool take_parted_date(const char **cursor, written_date *written)
{
    ptrdiff_t digit_counts[3] = {0};
    for (int i = 0; i < 3; i++) {
        *cursor += i > 0 ? strspn(*cursor, written->month_name >= 0 ? "-/., " : "-/. ") : 0;
        const char *start = *cursor;
        if (take_number(cursor, 4, &written->parts[i]) && !isdigit((unsigned char)**cursor)) {
            digit_counts[i] = *cursor - start;
        } else if (i < 2 && written->month_name < 0 &&
                   take_month_name(cursor, &written->parts[i])) {
            written->month_name = i;
        } else {
            return false;
        }
    }
    if (digit_counts[0] == 4) {
        written->order = SEAHEAT_DATE_ORDER_YMD;
        return digit_counts[1] <= 2 && digit_counts[2] <= 2;
    }
    written->has_short_year = digit_counts[2] <= 2;
    if (written->month_name >= 0 && !written->has_short_year) {
        written->order = written->month_name == 0 ? SEAHEAT_DATE_ORDER_MDY : SEAHEAT_DATE_ORDER_DMY;
    }
    return digit_counts[0] <= 2 && digit_counts[1] <= 2 && digit_counts[2] != 3;
}

static bool take_time_of_day(const char **cursor, int64_t *milliseconds)
{
    if (!take(cursor, "T") && !take_spaces(cursor)) {
        return true;
    }
    if (!take_clock(cursor, milliseconds)) {
        return false;
    }
    take_spaces(cursor);
    const bool is_afternoon = take(cursor, "PM");
    if (is_afternoon || take(cursor, "AM")) {
        *milliseconds =
            *milliseconds % HALF_DAY_MILLISECONDS + (is_afternoon ? HALF_DAY_MILLISECONDS : 0);
        take_spaces(cursor);
    }
    int64_t zone;
    return take_zone(cursor, &zone);
}

bool parse_date(const char *text, written_date *written)
{
    *written = (written_date){.month_name = -1};
    const bool is_packed = strspn(text, "0123456789") == 8;
    return (is_packed ? take_packed_date(&text, written) : take_parted_date(&text, written)) &&
           take_time_of_day(&text, &written->milliseconds) && *text == '\0';
}

bool is_date(const char *text)
{
    written_date written;
    return parse_date(text, &written);
}

seaheat_date_order order_shown(const written_date *written)
{
    if (written->order != SEAHEAT_DATE_ORDER_EVIDENT || written->has_short_year) {
        return SEAHEAT_DATE_ORDER_EVIDENT;
    }
    return written->parts[0] > 12   ? SEAHEAT_DATE_ORDER_DMY
           : written->parts[1] > 12 ? SEAHEAT_DATE_ORDER_MDY
                                    : SEAHEAT_DATE_ORDER_EVIDENT;
}

bool settle_date(const written_date *written, seaheat_date_order order, date *when)
{
    const int *parts = written->parts;
    order = written->order == SEAHEAT_DATE_ORDER_EVIDENT ? order : written->order;
    *when = order == SEAHEAT_DATE_ORDER_YMD   ? (date){parts[0], parts[1], parts[2]}
            : order == SEAHEAT_DATE_ORDER_DMY ? (date){parts[2], parts[1], parts[0]}
                                              : (date){parts[2], parts[0], parts[1]};
    if (written->has_short_year) {
        when->year += when->year >= FIRST_SHORT_YEAR ? 1900 : 2000;
    }
    return written->month_name < 0 || written->month_name == (order != SEAHEAT_DATE_ORDER_MDY);
}
