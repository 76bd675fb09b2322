#include "base/water.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/words.h"

/* What follows "with" or "after" tells how it was made, as in "SST with bias correction". */
static bool subject_has_word(const char *long_name, const char *words)
{
    char subject[512];
    snprintf(subject, sizeof subject, "%s", long_name ? long_name : "");
    static const char *const links[] = {" with ", " after "};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        char *link = strstr(subject, links[i]);
        if (link) {
            *link = '\0';
        }
    }
    return has_word(subject, words);
}

bool is_derived_quantity(quantity_names names)
{
    const char *const anywhere =
        "anomaly anomalies anom anoms ssta tosa hotspot hotspots dhw difference diff trend "
        "tendency gradient deviation std stdev stddev sd variance squared square sq error err "
        "uncertainty increment detrended flag flags count number nobs dtime adjustment correction";
    const char *const of_any_clause = "anomaly anomalies trend detrended";
    /* A long name may say "masked, QC applied". */
    const char *const in_names = "qc qartod quality status mask";
    return has_word(names.standard_name, anywhere) || has_word(names.name, anywhere) ||
           subject_has_word(names.long_name, anywhere) ||
           has_word(names.long_name, of_any_clause) || has_word(names.standard_name, in_names) ||
           has_word(names.name, in_names);
}

static quantity_kind quantity_in(const char *text)
{
    if (has_word(text, "sst tos thetao bigthetao tob wtmp wtemp lswt sosstsst votemper")) {
        return QUANTITY_WATER;
    }
    if (has_word(text, "air atmp atemp atmosphere atmospheric dew dewp dewpoint soil land "
                       "ice snow tas tasmax tasmin")) {
        return QUANTITY_OTHER;
    }
    if (has_word(text, "temperature temperatures temp temperatur")) {
        return has_word(text, "sea water ocean seawater marine lake river bottom")
                   ? QUANTITY_WATER
                   : QUANTITY_UNSTATED;
    }
    return has_word(text,
                    "salinity sal psal sss chl chla chlorophyll oxygen nitrate wind wspd wave "
                    "wvht hs pressure pres height level sla ssh tide speed velocity discharge "
                    "flow humidity rain rainfall precip precipitation")
               ? QUANTITY_OTHER
               : QUANTITY_UNSTATED;
}

quantity_kind named_quantity(quantity_names names)
{
    if (is_derived_quantity(names)) {
        return QUANTITY_OTHER;
    }
    const char *const texts[] = {names.standard_name, names.name, names.long_name};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (quantity_in(texts[i]) != QUANTITY_UNSTATED) {
            return quantity_in(texts[i]);
        }
    }
    /* ROMS and MOM say no more than this. */
    if (has_word(names.name, "temp") && has_word(names.long_name, "potential conservative")) {
        return QUANTITY_WATER;
    }
    const bool has_other_units = names.units && *names.units && scale_of(names.units) == SCALE_NONE;
    return has_other_units ? QUANTITY_OTHER : QUANTITY_UNSTATED;
}

seaheat_quantity seaheat_named_quantity(const char *name, const char *standard_name,
                                        const char *long_name, const char *units)
{
    const quantity_kind named =
        named_quantity((quantity_names){name, standard_name, long_name, units});
    return named == QUANTITY_WATER   ? SEAHEAT_QUANTITY_WATER
           : named == QUANTITY_OTHER ? SEAHEAT_QUANTITY_OTHER
                                     : SEAHEAT_QUANTITY_NAMED;
}

bool is_water_temperature(seaheat_quantity given, quantity_kind named, bool is_presumed)
{
    if (given != SEAHEAT_QUANTITY_NAMED) {
        return given == SEAHEAT_QUANTITY_WATER;
    }
    return named == QUANTITY_WATER || (named == QUANTITY_UNSTATED && is_presumed);
}

value_range water_range(temperature_scale scale)
{
    /* So that 268.15 K is within it as a float too. */
    const double slack = 1e-4;
    return (value_range){convert_temperature(-5 - slack, SCALE_CELSIUS, scale),
                         convert_temperature(50 + slack, SCALE_CELSIUS, scale)};
}

value_range other_range(seaheat_quantity given, const char *units)
{
    const bool may_be_temperature =
        units && *units ? scale_of(units) != SCALE_NONE : given != SEAHEAT_QUANTITY_OTHER;
    const double limit = may_be_temperature ? 900 : 9e14;
    return (value_range){-limit, limit};
}

temperature_scale scale_by_value(double value)
{
    const temperature_scale scale = value > 200 ? SCALE_KELVIN : SCALE_CELSIUS;
    const value_range range = water_range(scale);
    const bool is_possible = value >= range.low && value <= range.high;
    return value == 0 || (!is_possible && is_usual_marker(value)) ? SCALE_NONE : scale;
}

/* Such as 99, 999.9 and -8888, to the six digits that a float keeps. */
static bool repeats_a_digit(double size)
{
    const short_text written = short_print("%.6g", size);
    const char digit[] = {written.text[0], '.', '\0'};
    const size_t length = strlen(written.text);
    return strspn(written.text, digit) == length && (digit[0] == '9' || size >= 700);
}

bool is_usual_marker(double value)
{
    /* Round numbers, absolute zero, the ends of integer types, and those of Campbell's loggers. */
    static const double sizes[] = {0,     1000,  10000, 273.15, 459.67, 127,  128, 255,
                                   32767, 32768, 65535, 327.67, 327.68, 6999, 7999};
    const double size = fabs(value);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (fabs(size - sizes[i]) <= 1e-6 * sizes[i]) {
            return true;
        }
    }
    return size >= 99999 || repeats_a_digit(size);
}
