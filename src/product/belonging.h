/* Whether a saved climatology is of what the input holds, and may judge it. */
#ifndef SEAHEAT_PRODUCT_BELONGING_H
#define SEAHEAT_PRODUCT_BELONGING_H

#include "product/saved.h"
#include "seaheat_array.h"

/* The quantity, its level, the ice left out and the cells behind an area mean. Grids and units are
 * another matter. */
seaheat_status check_belonging(const saved_result *saved, const source_facts *facts,
                               const seaheat_run_options *run, seaheat_error *error);

/* Whether it passes that check only for want of a record of its level, or of its area's cells. */
bool is_in_doubt(const saved_result *saved, const source_facts *facts);

/* The quantity and its level, of curves that have that name in messages. */
seaheat_status check_array_belonging(const char *name, const seaheat_curves *curves,
                                     const source_facts *facts, seaheat_error *error);

#endif
