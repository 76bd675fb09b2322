/* Whether a saved climatology is of what the input holds, and may judge it. */
#ifndef SEAHEAT_EVENTS_BELONGING_H
#define SEAHEAT_EVENTS_BELONGING_H

#include "output/saved.h"

/* The quantity, its level, the ice left out and the cells behind an area mean. Grids and units are
 * another matter. */
seaheat_status check_belonging(const saved_climatology *saved, const archive_facts *facts,
                               const seaheat_run_options *run, seaheat_error *error);

#endif
