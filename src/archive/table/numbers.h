/* Numbers as they are typed in a table. */
#ifndef SEAHEAT_ARCHIVE_TABLE_NUMBERS_H
#define SEAHEAT_ARCHIVE_TABLE_NUMBERS_H

#include <stdbool.h>

typedef struct {
    double value;
    char mark;           /* '.', ',' or none */
    bool may_be_grouped; /* as 1.234 and 12,345 are, by thousands */
} written_number;

/* With a decimal point or comma, in any locale. */
bool parse_number(const char *text, written_number *number);

bool is_number(const char *text);

/* Such as "", "NA" and "NaN". */
bool means_missing(const char *text);

#endif
