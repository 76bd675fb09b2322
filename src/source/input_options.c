#include <math.h>

#include "base/options.h"
#include "cf/quality.h"
#include "source/source.h"

void seaheat_input_options_init(seaheat_input_options *options, size_t size)
{
    const seaheat_input_options defaults = {
        .level = -1, .member = -1, .mask_value = NAN, .ice_limit = 0.15};
    options_export(options, size, &defaults, sizeof defaults);
}

static bool is_place(double longitude, double latitude)
{
    return fabs(longitude) <= 720 && fabs(latitude) <= 90;
}

static const char *find_fault(const seaheat_input_options *input)
{
    if (!input->paths || input->path_count == 0) {
        return "no input is named";
    }
    if (input->has_region &&
        (!is_place(input->west, input->south) || !is_place(input->east, input->north) ||
         input->south > input->north)) {
        return "--region takes WEST,EAST,SOUTH,NORTH in degrees, with -90 <= SOUTH <= NORTH <= 90";
    }
    if (input->has_point && !is_place(input->longitude, input->latitude)) {
        return "--point takes LONGITUDE,LATITUDE in degrees, with a latitude from -90 to 90";
    }
    if (input->has_point && (input->has_region || input->area_mean || input->regions)) {
        return "--point cannot be combined with --region or --area-mean, nor with --regions";
    }
    if (input->sites &&
        (input->has_point || input->has_region || input->regions || input->area_mean)) {
        return "--sites cannot be combined with --point, --region, --regions or --area-mean";
    }
    if ((input->regions && !*input->regions) || (input->sites && !*input->sites)) {
        return input->sites ? "--sites names no file" : "--regions names no file";
    }
    if (input->all_levels && input->level >= 0) {
        return "--level takes either an index or all";
    }
    if (!(input->ice_limit > 0 && input->ice_limit <= 100)) {
        return "the limit of --ice must be above 0, and at most 1 (or 100, for percent)";
    }
    if (input->fill_gaps < 0 || input->fill_gaps > SEAHEAT_MAX_RULE_DAYS) {
        return "--fill-gaps must be from 0 to 366";
    }
    if (input->missing_value_count > SEAHEAT_MAX_MISSING_VALUES) {
        return "--missing has too many values";
    }
    if ((unsigned)input->date_order > SEAHEAT_DATE_ORDER_YMD) {
        return "--date-order must be dmy, mdy or ymd";
    }
    if ((unsigned)input->quantity > SEAHEAT_QUANTITY_OTHER) {
        return "--quantity must be water or other";
    }
    return NULL;
}

seaheat_status input_options_import(seaheat_input_options *ours,
                                    const seaheat_input_options *theirs, seaheat_error *error)
{
    seaheat_input_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    quality_level least;
    TRY(least_quality(ours->quality, &least, error));
    const char *fault = find_fault(ours);
    return fault ? FAIL(error, SEAHEAT_ERROR_USAGE, "%s", fault) : SEAHEAT_OK;
}
