/* What a job tells of a climatology that it writes to a caller's arrays. */
#include "product/curves.h"

#include <math.h>
#include <string.h>

#include "base/options.h"

void seaheat_curves_init(seaheat_curves *climatology, size_t size)
{
    const seaheat_curves defaults = {.level = NAN};
    options_export(climatology, size, &defaults, sizeof defaults);
}

seaheat_status check_curve_room(const seaheat_curves *result, const curve_contents *contents,
                                seaheat_error *error)
{
    bool has_arrays = result->mean;
    for (size_t i = 0; i < contents->settings->percentile_count; i++) {
        has_arrays = has_arrays && result->thresholds[i];
    }
    if (!has_arrays) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the curves need an array for the mean, and one for each percentile");
    }
    if (contents->settings->detrends && !result->slope) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "detrended curves need an array for the slope");
    }
    if (result->slots < (size_t)contents->slot_count) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "the curves have room for %zu slots, but this job writes %d", result->slots,
                    contents->slot_count);
    }
    return SEAHEAT_OK;
}

void describe_array_curves(seaheat_curves *result, const curve_contents *contents)
{
    const source_facts *facts = contents->source;
    result->slots = (size_t)contents->slot_count;
    for (int i = 0; i < contents->slot_count; i++) {
        result->days[i] = (seaheat_month_day){contents->slots[i].month, contents->slots[i].day};
    }
    result->percentile_count = contents->settings->percentile_count;
    memcpy(result->percentiles, contents->settings->percentiles, sizeof result->percentiles);
    result->slope = contents->settings->detrends ? result->slope : NULL;
    result->first_year = contents->settings->first_year;
    result->last_year = contents->settings->last_year;
    result->is_like_heatwaver = contents->settings->is_like_heatwaver;
    result->calendar = calendar_name(facts->calendar);
    result->units = facts->units && *facts->units ? facts->units : scale_name(facts->scale);
    result->name = facts->names.name;
    result->standard_name = facts->names.standard_name;
    result->long_name = facts->names.long_name;
    result->level = facts->level;
    result->cells = grid_cells(facts->grid);
    result->quantity = facts->is_water ? SEAHEAT_QUANTITY_WATER : SEAHEAT_QUANTITY_OTHER;
    export_lone_mean(&facts->origin, result->area_mean_cells);
}
