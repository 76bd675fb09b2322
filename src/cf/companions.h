/* Variables on the temperature's grid that take some of its values away: --ice, and quality flags.
 */
#ifndef SEAHEAT_CF_COMPANIONS_H
#define SEAHEAT_CF_COMPANIONS_H

#include "cf/field.h"
#include "cf/open_file.h"

/* A flag meets it if it has these bits under the mask. */
typedef struct {
    uint64_t mask;
    uint64_t bits;
} flag_test;

typedef struct {
    field values;
    const flag_test *failures; /* NULL for ice */
    size_t failure_count;
} companion;

typedef struct {
    companion *items;
    size_t count;
} companion_list;

/* The variable of that name, on the temperature's grid, for the option `flag`. */
seaheat_status locate_companion(open_file *opened, const char *flag, const char *name,
                                layer_choice layers, arena *memory, field *located,
                                seaheat_error *error);

/* The ice first, if any, and then each flag that can fail a value. */
seaheat_status find_companions(open_file *opened, const seaheat_input_options *input,
                               layer_choice layers, arena *memory, companion_list *found,
                               seaheat_error *error);

/* Makes the samples missing whose flags fail them, and returns how many were present. */
uint64_t drop_flagged(const companion *flag, const double *flags, const sample_encoding *encoding,
                      void *samples, size_t count);

#endif
