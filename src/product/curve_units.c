#include "product/curve_units.h"

double telling_value(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i]) && scale_by_value(values[i]) != SCALE_NONE) {
            return values[i];
        }
    }
    return NAN;
}

temperature_scale scale_of_curves(const char *units, double telling)
{
    return (units && *units) || isnan(telling) ? scale_of(units) : scale_by_value(telling);
}

seaheat_status check_water_curve(const char *name, temperature_scale scale, const double *values,
                                 size_t count, seaheat_error *error)
{
    const value_range possible = water_range(scale);
    for (size_t i = 0; i < count; i++) {
        /* Release 0.1.0 took land that is stored as 0 for sea. */
        if ((values[i] < possible.low || values[i] > possible.high) && values[i] != 0) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: holds %.7g, which is impossible for water in %s; correct its units, "
                        "or make it again",
                        name, values[i], scale_name(scale));
        }
    }
    return SEAHEAT_OK;
}

static short_text units_text(const char *units)
{
    return units && *units ? short_print("the units \"%s\"", units) : short_print("no units");
}

seaheat_status match_units(const char *name, const char *units, double telling,
                           const source_facts *facts, unit_change *found, seaheat_error *error)
{
    const temperature_scale from = scale_of_curves(units, telling);
    const result_subject ours = subject_of(facts);
    TRY(find_unit_change(&ours, from, facts->scale, name, found, error));
    TRY(check_water_curve(name, from, &telling, from != SCALE_NONE, error));
    const bool have_scales = from != SCALE_NONE && facts->scale != SCALE_NONE;
    const bool lacks_values = facts->is_water && (isnan(telling) || facts->scale == SCALE_NONE);
    if (have_scales || (from == SCALE_NONE && same_units(units, facts->units)) || lacks_values) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: has %s, and %s has %s, so they may not agree; give both the same units%s",
                name, units_text(units).text, facts->input->paths[0], units_text(facts->units).text,
                ours.quantity == QUANTITY_UNSTATED ? ", or pass --quantity water" : "");
}
