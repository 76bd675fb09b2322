/* Star-Oddi's .dat files, which name each channel in a comment of its own, parted by tabs:
 * "#9", "Channel 1:", "Temperature(°C)". */
#ifndef SEAHEAT_SOURCE_TABLE_STAR_ODDI_H
#define SEAHEAT_SOURCE_TABLE_STAR_ODDI_H

#include "source/table/heading.h"

/* Fills the heading from a file's first rows, if it is such a file. */
seaheat_status read_star_oddi_names(const row *rows, int count, arena *memory, heading *found,
                                    seaheat_error *error);

#endif
