#include <stdlib.h>
#include <string.h>

#include "cf/time_units.h"
#include "fuzz/fuzz.h"

/* Units that parse must count from a date, and their unit must not move time back. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *text = strndup((const char *)bytes, count);
    for (calendar_kind calendar = CALENDAR_STANDARD; calendar <= CALENDAR_360_DAY; calendar++) {
        time_units units;
        int64_t epoch;
        int64_t later;
        if (looks_like_time_units(text) && !parse_time_units(text, calendar, &units) &&
            instant_of(&units, 0, &epoch) && instant_of(&units, 1e6, &later) &&
            (later < epoch || !date_exists(calendar, date_from_day(calendar, day_of(later))))) {
            abort();
        }
    }
    free(text);
    return 0;
}
