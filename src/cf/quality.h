/* Quality flags, of whatever scheme, on GHRSST's scale. */
#ifndef SEAHEAT_CF_QUALITY_H
#define SEAHEAT_CF_QUALITY_H

#include "seaheat.h"

typedef enum {
    QUALITY_NO_DATA,
    QUALITY_BAD,
    QUALITY_WORST,
    QUALITY_LOW,        /* suspect */
    QUALITY_ACCEPTABLE, /* probably good, or not evaluated */
    QUALITY_BEST        /* good, or a meaning that says nothing of quality */
} quality_level;

/* What a value needs to stay, from the option `quality`, which may be NULL. */
seaheat_status least_quality(const char *option, quality_level *least, seaheat_error *error);

/* Of one of CF's flag_meanings, such as "probably_bad_data". */
quality_level quality_of_meaning(const char *meaning);

/* Of a flag of QARTOD: 1 passed, 2 not evaluated, 3 suspect, 4 failed, 9 missing. */
quality_level quality_of_qartod(double flag);

#endif
