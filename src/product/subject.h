/* What a result is of, beyond its grid: as a job's input has it, and as a file records it. */
#ifndef SEAHEAT_PRODUCT_SUBJECT_H
#define SEAHEAT_PRODUCT_SUBJECT_H

#include "base/text.h"
#include "grid/selection.h"
#include "source/source.h"
#include "storage/header.h"

/* Text that is not known is empty, and a number NaN. */
typedef struct {
    /* Release 0.1.0 recorded only the variable's name and the flags, and other programs nothing. */
    bool is_whole;
    short_text name;
    short_text standard_name;
    short_text long_name;
    quantity_kind quantity;
    int level_index; /* -1 without --level */
    double level;
    short_text member; /* that --member picked */
    double ice_limit;
    short_text mask;
    double mask_value;
    bool has_region;
    region box;
    bool is_point;
    bool has_regions;
    bool has_sites;
    bool is_area_mean;
    cell_origin origin;
    bool is_detrended; /* only a file has this, and what follows */
    bool is_like_heatwaver;
    bool has_baseline;
    int first_year;
    int last_year;
} result_subject;

result_subject subject_of(const source_facts *source);
seaheat_status recall_subject(const variable *globals, arena *memory, result_subject *self,
                              seaheat_error *error);

/* They point into the subject. */
quantity_names subject_names(const result_subject *self);

/* Of its values. Fails for a quantity that may as well be a temperature as a difference of two.
 * `path` is the file that a message blames. */
seaheat_status find_unit_change(const result_subject *self, temperature_scale from,
                                temperature_scale to, const char *path, unit_change *found,
                                seaheat_error *error);

#endif
