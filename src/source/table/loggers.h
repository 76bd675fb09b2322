/* The headings of loggers that name each column in a line of its own. */
#ifndef SEAHEAT_SOURCE_TABLE_LOGGERS_H
#define SEAHEAT_SOURCE_TABLE_LOGGERS_H

#include "source/table/heading.h"

/* Sea-Bird's .cnv: "# name 1 = t090C: Temperature [ITS-90, deg C]". Sets the names and the units,
 * if it is such a file. Its heading ends in the line of the names. */
seaheat_status read_sea_bird_names(sheet *source, arena *memory, heading *found,
                                   seaheat_error *error);

/* Star-Oddi's .dat, parted by tabs: "#9", "Channel 1:", "Temperature(°C)". Fills the heading from a
 * file's first rows, if it is such a file. */
seaheat_status read_star_oddi_names(const row *rows, int count, arena *memory, heading *found,
                                    seaheat_error *error);

#endif
