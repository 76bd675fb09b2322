/* CF time units, such as "days since 1978-01-01 12:00:00". */
#ifndef SEAHEAT_CF_TIME_UNITS_H
#define SEAHEAT_CF_TIME_UNITS_H

#include "cf/durations.h"

/* An instant counts milliseconds, in UTC, from the start of its calendar's day 0. */
typedef struct {
    double unit_milliseconds;
    int64_t epoch;
    bool is_absolute; /* CDO's YYYYMMDD.fraction, on this calendar */
    calendar_kind calendar;
} time_units;

/* Whether the text, which may be NULL, is meant as time units. */
bool looks_like_time_units(const char *text);

/* NULL, or what is wrong with the text, to follow "the time units". */
const char *parse_time_units(const char *text, calendar_kind calendar, time_units *units);

/* False for a value that is no date: NaN, or beyond MAX_YEAR. */
bool instant_of(const time_units *units, double value, int64_t *instant);

int day_of(int64_t instant);

#endif
