/* What the title of a column says. */
#ifndef SEAHEAT_SOURCE_TABLE_TITLES_H
#define SEAHEAT_SOURCE_TABLE_TITLES_H

#include "base/text.h"
#include "base/units.h"
#include "source/table/sheet.h"

typedef enum {
    COLUMN_DATE, /* or else a year, with a month and a day or with a day of the year */
    COLUMN_YEAR,
    COLUMN_MONTH,
    COLUMN_DAY,
    COLUMN_DAY_OF_YEAR,
    COLUMN_CLOCK, /* or else the next three */
    COLUMN_HOUR,
    COLUMN_MINUTE,
    COLUMN_SECOND,
    COLUMN_LATITUDE, /* these six tell one series from another */
    COLUMN_LONGITUDE,
    COLUMN_DEPTH,
    COLUMN_STATION,
    COLUMN_PARAMETER,
    COLUMN_UNITS,
    COLUMN_NOTE, /* such as a row's number, or a remark */
    COLUMN_VALUE,
    COLUMN_ROLE_COUNT
} column_role;

/* "TEMPERATURE ( C )" gives "TEMPERATURE". */
short_text name_in(const char *title);

/* What is in its first brackets, or "". */
short_text remark_in(const char *title);

bool is_named_as(const char *title, column_role role);

/* The first, or NO_COLUMN. */
int named_column(const row *names, column_role role);

/* Whether the name has a word for a date or a time. */
bool names_a_date(const char *title);

/* Whether it has a year and a day. */
bool names_date_parts(const row *names);

/* As in "sst [K]", "Temp, °F (LGR S/N: 1)" and "Temp_C_Avg". */
temperature_scale scale_in(const char *title);

#endif
