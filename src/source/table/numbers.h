/* Numbers as they are typed in a table. */
#ifndef SEAHEAT_SOURCE_TABLE_NUMBERS_H
#define SEAHEAT_SOURCE_TABLE_NUMBERS_H

#include "base/units.h"

/* What Sea-Bird's programs write for a bad value. It would pass for 0. */
#define SEA_BIRD_MARKER (-9.99e-29)

typedef struct {
    double value;
    char mark;               /* '.', ',' or none */
    bool may_be_grouped;     /* as 1.234 and 12,345 are, by thousands */
    temperature_scale scale; /* of a unit that follows it, as in "15.2 °C" */
} written_number;

/* With a decimal point or comma, in any locale. */
bool parse_number(const char *text, written_number *number);

/* NaN if the text is none. */
double number_in(const char *text);

bool is_number(const char *text);

/* Such as "", "NA" and "NaN". */
bool means_missing(const char *text);

#endif
