/* CF time units, such as "days since 1978-01-01 12:00:00". */
#ifndef SEAHEAT_CF_TIME_UNITS_H
#define SEAHEAT_CF_TIME_UNITS_H

#include "base/calendar.h"

#define DAY_MILLISECONDS INT64_C(86400000)

typedef enum {
    DURATION_KNOWN,
    DURATION_VARIES, /* months or years, which tools and people give different lengths */
    DURATION_UNKNOWN
} duration_verdict;

/* In durations.c: reads the text up to `end`: one unit of time, times or divided by any numbers. */
duration_verdict parse_duration(const char *text, const char *end, calendar_kind calendar,
                                double *milliseconds);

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
