/* Sea-Bird's .cnv files, which name each column in a line of its own:
 * "# name 1 = t090C: Temperature [ITS-90, deg C]". */
#ifndef SEAHEAT_SOURCE_TABLE_SEA_BIRD_H
#define SEAHEAT_SOURCE_TABLE_SEA_BIRD_H

#include "source/table/heading.h"

/* Sets the names and the units, if it is such a file. Its heading ends in `end_line`. */
seaheat_status read_sea_bird_names(sheet *source, arena *memory, heading *found, size_t *end_line,
                                   seaheat_error *error);

#endif
