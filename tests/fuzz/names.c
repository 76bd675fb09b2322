#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "cf/names.h"
#include "fuzz/fuzz.h"

static int sign(int order)
{
    return (order > 0) - (order < 0);
}

/* Two lines, taken as the names of files and then as units. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *text = strndup((const char *)bytes, count);
    char *second = text;
    const char *first = strsep(&second, "\n");
    date when;
    if (second &&
        ((date_in_name(first, &when) &&
          !date_exists(CALENDAR_360_DAY, (date){when.year, when.month, 1})) ||
         sign(compare_name_patterns(first, second)) !=
             -sign(compare_name_patterns(second, first)) ||
         !is_named_like(first, first) || same_units(first, second) != same_units(second, first))) {
        abort();
    }
    free(text);
    return 0;
}
