/* Whether a saved climatology is of what the input holds, and may judge it. */
#ifndef SEAHEAT_PRODUCT_BELONGING_H
#define SEAHEAT_PRODUCT_BELONGING_H

#include "grid/alignment.h"
#include "product/saved.h"
#include "seaheat_array.h"

/* The quantity, the ice left out, and whether both are area means. Grids and units are another
 * matter. */
seaheat_status check_belonging(const saved_result *saved, const source_facts *facts,
                               const seaheat_run_options *run, seaheat_error *error);

/* Gives the saved layer for each layer of `cells`, which are those of `path` and of that subject.
 */
seaheat_status match_layers(const saved_result *saved, const char *path,
                            const result_subject *subject, const grid *cells, size_t *layers,
                            seaheat_error *error);

/* Fails unless each of the input's area means is of the cells of the saved one that it matches. */
seaheat_status check_mean_cells(const saved_result *saved, const source_facts *facts,
                                const cell_match *match, seaheat_error *error);

/* Whether it passes those checks only for want of a record of its level, or of its area's cells. */
bool is_in_doubt(const saved_result *saved, const source_facts *facts);

/* The quantity, its level and the cells of an area mean, of curves that have that name in messages.
 */
seaheat_status check_array_belonging(const char *name, const seaheat_curves *curves,
                                     const source_facts *facts, seaheat_error *error);

#endif
