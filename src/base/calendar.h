/* The CF calendars. A day is a number that counts from about year 0 of its own calendar. */
#ifndef SEAHEAT_BASE_CALENDAR_H
#define SEAHEAT_BASE_CALENDAR_H

#include <stdbool.h>

#include "base/text.h"

typedef enum {
    CALENDAR_STANDARD, /* Julian until 4 October 1582, then Gregorian */
    CALENDAR_PROLEPTIC,
    CALENDAR_JULIAN,
    CALENDAR_NOLEAP,
    CALENDAR_ALL_LEAP,
    CALENDAR_360_DAY
} calendar_kind;

typedef struct {
    int year;
    int month;
    int day;
} date;

enum {
    MAX_YEAR = 99999, /* and -MAX_YEAR the earliest */
    MAX_SLOTS = 366,
    GREGORIAN_REFORM_YEAR = 1582
};

/* Takes every name that CF gives a calendar, in any case. */
bool calendar_from_name(const char *name, calendar_kind *calendar);
const char *calendar_name(calendar_kind calendar);

/* Whether some years have a 29 February and others do not. */
bool calendar_has_leap_years(calendar_kind calendar);

double mean_year_days(calendar_kind calendar);

/* The first year from `year` on that has every month and day of the calendar. */
int first_full_year(calendar_kind calendar, int year);

int month_length(calendar_kind calendar, int year, int month);
bool date_exists(calendar_kind calendar, date when);
bool is_on_some_calendar(seaheat_month_day when);
int day_from_date(calendar_kind calendar, date when);
date date_from_day(calendar_kind calendar, int day);
seaheat_date public_date(date when);
seaheat_date public_day(calendar_kind calendar, int day);

/* YYYY-MM-DD. */
short_text day_text(calendar_kind calendar, int day);

#endif
