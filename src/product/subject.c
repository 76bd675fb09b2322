#include "product/subject.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cf/results.h"

static short_text text_or_none(const char *text)
{
    return short_print("%s", text ? text : "");
}

result_subject subject_of(const source_facts *source)
{
    const seaheat_input_options *input = source->input;
    const bool is_other = input->quantity == SEAHEAT_QUANTITY_OTHER ||
                          named_quantity(source->names) == QUANTITY_OTHER;
    return (result_subject){
        .is_whole = true,
        .name = text_or_none(source->names.name),
        .standard_name = text_or_none(source->names.standard_name),
        .long_name = text_or_none(source->names.long_name),
        .quantity = source->is_water ? QUANTITY_WATER
                    : is_other       ? QUANTITY_OTHER
                                     : QUANTITY_UNSTATED,
        .level_index = input->level,
        .level = source->level,
        .member = text_or_none(source->member),
        .ice_limit = input->ice_variable ? input->ice_limit : NAN,
        .mask = text_or_none(input->mask_variable),
        .mask_value = input->mask_variable ? input->mask_value : NAN,
        .has_region = input->has_region,
        .box = {input->west, input->east, input->south, input->north},
        .is_point = input->has_point,
        .has_regions = input->regions,
        .has_sites = input->sites,
        .is_area_mean = input->area_mean,
        .origin = source->origin,
    };
}

quantity_names subject_names(const result_subject *self)
{
    return (quantity_names){self->name.text, self->standard_name.text, self->long_name.text, NULL};
}

seaheat_status find_unit_change(const result_subject *self, temperature_scale from,
                                temperature_scale to, const char *path, unit_change *found,
                                seaheat_error *error)
{
    const quantity_names names = subject_names(self);
    const bool is_other = self->quantity == QUANTITY_OTHER;
    *found = (unit_change){from, to, .is_difference = is_other && is_derived_quantity(names)};
    if (changes_values(*found) && is_other && named_quantity(names) != QUANTITY_OTHER) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: cannot be converted from %s to %s, since its names do not tell whether it "
                    "is a temperature or an anomaly; keep to one unit",
                    path, scale_name(from), scale_name(to));
    }
    return SEAHEAT_OK;
}

/* ---- From the attributes that record_input writes ------------------------------------------ */

static bool recall_numbers(const variable *globals, const char *name, size_t count, double *values)
{
    const attribute *found = find_attribute(globals, name);
    if (!found || found->count != count) {
        return false;
    }
    memcpy(values, found->numbers, count * sizeof *values);
    return true;
}

static void recall_quantity(const variable *globals, result_subject *self)
{
    const short_text word = text_or_none(attribute_text(globals, "quantity"));
    self->name = text_or_none(attribute_text(globals, "input_variable"));
    self->standard_name = text_or_none(attribute_text(globals, "input_standard_name"));
    self->long_name = text_or_none(attribute_text(globals, "input_long_name"));
    self->is_whole = *word.text;
    self->quantity = !self->is_whole                   ? named_quantity(subject_names(self))
                     : strcmp(word.text, "water") == 0 ? QUANTITY_WATER
                     : strcmp(word.text, "other") == 0 ? QUANTITY_OTHER
                                                       : QUANTITY_UNSTATED;
}

static void recall_cells(const variable *globals, result_subject *self)
{
    double box[4] = {0};
    double point[2];
    self->mask = text_or_none(attribute_text(globals, "mask_variable"));
    self->mask_value = recorded_number(globals, "mask_value", NAN);
    self->has_region = recall_numbers(globals, "region", 4, box);
    self->box = (region){box[0], box[1], box[2], box[3]};
    self->is_point = recall_numbers(globals, "point", 2, point);
    self->has_regions = attribute_text(globals, "regions_file");
    self->has_sites = attribute_text(globals, "sites_file");
    self->is_area_mean = *text_or_none(attribute_text(globals, "area_mean")).text;
    self->origin = (cell_origin){.diagonal = recorded_number(globals, "cell_diagonal", 0)};
}

static seaheat_status recall_means(const variable *globals, arena *memory, cell_origin *origin,
                                   seaheat_error *error)
{
    const attribute *counts = find_attribute(globals, "area_mean_cells");
    const attribute *distances = find_attribute(globals, "area_mean_distances");
    if (!counts || !distances || 2 * counts->count != 3 * distances->count) {
        return SEAHEAT_OK;
    }
    mean_origin *means;
    TRY(ALLOCATE(memory, means, counts->count / 3, error));
    for (size_t i = 0; i < counts->count / 3; i++) {
        means[i] = mean_from_numbers(counts->numbers + 3 * i, distances->numbers + 2 * i);
    }
    origin->means = means;
    origin->mean_count = counts->count / 3;
    return SEAHEAT_OK;
}

static void recall_baseline(const variable *globals, result_subject *self)
{
    const short_text text = text_or_none(attribute_text(globals, "baseline"));
    char *end;
    const long first = strtol(text.text, &end, 10);
    const long last = *end == ':' ? strtol(end + 1, NULL, 10) : LONG_MAX;
    self->is_detrended = *text_or_none(attribute_text(globals, "detrend")).text;
    self->is_like_heatwaver =
        strcmp(text_or_none(attribute_text(globals, "preset")).text, "heatwaver") == 0;
    self->has_baseline = first >= -MAX_YEAR && first <= last && last < MAX_YEAR;
    self->first_year = self->has_baseline ? (int)first : 0;
    self->last_year = self->has_baseline ? (int)last : 0;
}

seaheat_status recall_subject(const variable *globals, arena *memory, result_subject *self,
                              seaheat_error *error)
{
    const double index = recorded_number(globals, "level", -1);
    *self = (result_subject){.level_index = index >= 0 && index <= INT32_MAX ? (int)index : -1,
                             .level = recorded_number(globals, "level_coordinate", NAN),
                             .member = text_or_none(attribute_text(globals, "member_coordinate")),
                             .ice_limit = recorded_number(globals, "ice_limit", NAN)};
    recall_quantity(globals, self);
    recall_cells(globals, self);
    recall_baseline(globals, self);
    return recall_means(globals, memory, &self->origin, error);
}
