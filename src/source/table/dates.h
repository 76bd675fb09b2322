/* Dates as they are typed in a table, where only a whole column can tell day from month. */
#ifndef SEAHEAT_SOURCE_TABLE_DATES_H
#define SEAHEAT_SOURCE_TABLE_DATES_H

#include "base/calendar.h"

/* Small, since each row of a table keeps one. */
typedef struct {
    int16_t parts[3];     /* in the order written */
    uint16_t zone;        /* tells zones apart, and no more */
    int32_t milliseconds; /* into the day written, on the clock of the table */
    uint8_t order;        /* a seaheat_date_order: EVIDENT where the spelling gives none */
    uint8_t month_name;   /* which part was a name, from 1; or 0 */
    bool has_short_year;
    bool counts_from_new_year; /* the parts are a year, 1 and a day of that year */
} written_date;

/* Knows a date, with or without a time of day, by its form; it need not exist. */
bool parse_date(const char *text, written_date *written);
bool is_date(const char *text);

/* A time of day, such as "1:30 PM EST". Sets only the clock and the zone. */
bool parse_clock(const char *text, written_date *written);

/* In full, or by its first three letters or more. */
bool parse_month_name(const char *text, int *month);

/* Of the date and time with which the text starts, among values that spaces part; or 0. */
size_t stamp_length(const char *text);

/* Its numbers in the order written. */
short_text date_text(const written_date *written);

#endif
