/* What the files that open a saved result share. */
#ifndef SEAHEAT_PRODUCT_SAVED_OPENING_H
#define SEAHEAT_PRODUCT_SAVED_OPENING_H

#include "cf/open_file.h"
#include "cf/results.h"
#include "product/saved.h"

/* In saved.c: turns to one of the result's files. */
seaheat_status read_saved_header(saved_result *saved, input_file *source, open_file *file,
                                 result_identity *identity, seaheat_error *error);

/* In saved.c: takes the cells and layers from the file's main variable. */
seaheat_status read_saved_grid(saved_result *saved, open_file *file, seaheat_error *error);

/* In saved.c: whether a variable of those axes has a value for each cell of each layer. The second
 * finds those, and their coding. */
bool covers_saved_grid(const saved_result *saved, const axis_roles *roles);
seaheat_status locate_saved(saved_result *saved, const open_file *file, const axis_roles *roles,
                            field *located, seaheat_error *error);

/* In saved_curves.c. The second takes a file whose header has been read. */
seaheat_status open_curve_folder(saved_result *saved, open_file *file, seaheat_error *error);
seaheat_status open_curve_file(saved_result *saved, open_file *file, seaheat_error *error);

/* In saved_detection.c: the same for a daily or an annual result, and for a maximum monthly mean.
 */
seaheat_status open_detection(saved_result *saved, open_file *file, const result_identity *identity,
                              seaheat_error *error);
seaheat_status open_maxima(saved_result *saved, open_file *file, seaheat_error *error);

#endif
