/* What a variable's attributes say of its stored values: which are missing, and how to unpack. */
#ifndef SEAHEAT_CF_VALUE_CODING_H
#define SEAHEAT_CF_VALUE_CODING_H

#include "base/water.h"
#include "storage/header.h"

enum {
    MAX_MARKERS = 8 + SEAHEAT_MAX_MISSING_VALUES
};

/* A stored value is present when it lies from `low` to `high` and equals no marker. The type holds
 * all of those, and the markers lie in that range, in ascending order. */
typedef struct {
    stored_type type; /* with _Unsigned applied */
    double low;
    double high;
    double markers[MAX_MARKERS];
    int marker_count;
    bool has_range; /* from an attribute */
    double scale;
    double offset;
} value_coding;

seaheat_status read_coding(const header *contents, const variable *source, value_coding *coding,
                           seaheat_error *error);

/* The same for a coordinate, which no valid range masks. */
seaheat_status read_coordinate_coding(const header *contents, const variable *source,
                                      value_coding *coding, seaheat_error *error);

/* The same for a water temperature in that scale, which may be unknown. */
seaheat_status read_water_coding(const header *contents, const variable *source,
                                 temperature_scale scale, value_coding *coding,
                                 seaheat_error *error);

value_range unpacked_range(const value_coding *coding);

/* Fails for a valid range that leaves no value. */
seaheat_status refuse_range(const char *path, const char *name, const value_coding *coding,
                            seaheat_error *error);

/* Takes the user's marker as stored or, where packed integers cannot hold it, as unpacked. False
 * where it is neither, and so matches nothing. */
bool add_marker(value_coding *coding, double marker);

/* An attribute's numbers, also where it spells them as text. Returns how many: 0 where there is no
 * such attribute, and -1 for anything but up to `most` numbers. */
int attribute_numbers(const variable *owner, const char *name, double *numbers, int most);

static inline bool is_integer(stored_type type)
{
    return type < STORED_FLOAT32;
}

static inline bool is_packed(const value_coding *coding)
{
    return coding->scale != 1 || coding->offset != 0;
}

#endif
