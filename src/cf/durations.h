/* What time units count, such as "days" or "3 hours". */
#ifndef SEAHEAT_CF_DURATIONS_H
#define SEAHEAT_CF_DURATIONS_H

#include "base/calendar.h"

#define DAY_MILLISECONDS INT64_C(86400000)

typedef enum {
    DURATION_KNOWN,
    DURATION_VARIES, /* months or years, which tools and people give different lengths */
    DURATION_UNKNOWN
} duration_verdict;

/* Reads the text up to `end`: one unit of time, times or divided by any numbers. */
duration_verdict parse_duration(const char *text, const char *end, calendar_kind calendar,
                                double *milliseconds);

#endif
