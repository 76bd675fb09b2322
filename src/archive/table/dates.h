/* Dates as they are typed in a table, where only a whole column can tell day from month. */
#ifndef SEAHEAT_ARCHIVE_TABLE_DATES_H
#define SEAHEAT_ARCHIVE_TABLE_DATES_H

#include "base/calendar.h"

typedef struct {
    int parts[3];             /* in the order written */
    seaheat_date_order order; /* EVIDENT where the spelling alone does not give one */
    bool has_short_year;
    int month_name;       /* which part was a name, or -1 */
    int64_t milliseconds; /* into the day, on the clock of the table: a zone is passed over */
} written_date;

/* Knows a date by its form; it need not exist. */
bool parse_date(const char *text, written_date *written);
bool is_date(const char *text);

/* The order that its numbers show where its spelling does not, as in 31/01/2024; or EVIDENT. */
seaheat_date_order order_shown(const written_date *written);

/* `order` serves where the spelling gives none. False if they disagree. */
bool settle_date(const written_date *written, seaheat_date_order order, date *when);

#endif
