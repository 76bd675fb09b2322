#include "base/dropped.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

void note_marker(marker_list *markers, double value)
{
    size_t place = 0;
    while (place < markers->count && markers->values[place] < value) {
        place++;
    }
    if (place == SEAHEAT_MAX_MARKERS ||
        (place < markers->count && markers->values[place] == value)) {
        return;
    }
    markers->count = size_min(markers->count + 1, SEAHEAT_MAX_MARKERS);
    memmove(&markers->values[place + 1], &markers->values[place],
            (markers->count - 1 - place) * sizeof value);
    markers->values[place] = value;
}

void report_dropped(const dropped_values *dropped, seaheat_report *report)
{
    report->marker_values = dropped->marker_values;
    memcpy(report->markers, dropped->markers.values, sizeof report->markers);
    report->marker_count = dropped->markers.count;
    report->flagged_values = dropped->flagged_values;
    report->zero_land_cells = dropped->zero_land_cells;
}

void warn_of_markers(const seaheat_run_options *run, const char *variable,
                     const dropped_values *dropped)
{
    seaheat_error named = {""};
    for (size_t i = 0; i < dropped->markers.count; i++) {
        error_append(&named, "%s%g", i > 0 ? " or " : "", dropped->markers.values[i]);
    }
    if (dropped->markers.count > 0) {
        tell(run, SEAHEAT_WARNING,
             "%s holds %s, which is impossible and usually marks missing data; %" PRIu64
             " %s as missing",
             variable, named.message, dropped->marker_values,
             dropped->marker_values == 1 ? "value counts" : "values count");
    }
}

seaheat_status refuse_impossible(const impossible_value *found, seaheat_error *error)
{
    const bool has_units = found->units && *found->units;
    error_append(error,
                 "%s is %g%s%s %s, which no %s can be; correct the value or %s, pass it to "
                 "--missing if it marks missing data",
                 found->variable, found->value, has_units ? " " : "", has_units ? found->units : "",
                 found->place, found->is_water ? "water" : "temperature",
                 has_units ? "the units" : "state the units");
    if (found->is_water || !has_units) {
        error_append(error, ", or pass --quantity other if this is no %s",
                     found->is_water ? "water temperature" : "temperature");
    }
    return SEAHEAT_ERROR_INPUT;
}
