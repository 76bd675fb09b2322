/* Files as a source: netCDF, or tables. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_ARCHIVE_H
#define SEAHEAT_SOURCE_ARCHIVE_ARCHIVE_H

#include "source/source.h"

/* Checks the options, lists the files and reads one. `latitude_first` makes latitude the rows.
 * `run` must outlive the source. */
seaheat_status archive_open(const seaheat_input_options *input, const seaheat_run_options *run,
                            bool latitude_first, day_source **opened, seaheat_error *error);

#endif
