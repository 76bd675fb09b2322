/* Which column of a table holds the values. */
#ifndef SEAHEAT_SOURCE_TABLE_COLUMNS_H
#define SEAHEAT_SOURCE_TABLE_COLUMNS_H

#include "base/water.h"
#include "source/table/stamps.h"

typedef struct {
    int index;
    short_text name;
    short_text units; /* empty where none are given */
    quantity_kind quantity;
    bool is_temperature; /* by its name or its units, of whatever */
} value_column;

/* The one that `variable` names, or else the one that is clearly the water's temperature. */
seaheat_status find_value_column(const char *path, const heading *top, const stamp_columns *stamps,
                                 const seaheat_input_options *input, value_column *found,
                                 seaheat_error *error);

#endif
