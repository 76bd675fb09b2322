/* A caller's array as a source. One in host memory is read as files are. One on a device stays
 * there, so its passes gather whole bands of it with a checker. */
#ifndef SEAHEAT_SOURCE_ARRAY_ARRAY_H
#define SEAHEAT_SOURCE_ARRAY_ARRAY_H

#include "seaheat_array.h"
#include "source/source.h"

/* Checks and dates it. `run` must outlive the source. */
seaheat_status array_open(const seaheat_array *array, const seaheat_run_options *run,
                          day_source **opened, seaheat_error *error);

/* In workspace.c. If it is on a device: starts that, checks that the array and the curves that are
 * not NULL lie there, and waits for the caller's work. */
seaheat_status array_reach_device(day_source *source, const char *plugin_folder,
                                  const seaheat_curves *climatology, seaheat_error *error);

/* The rows and columns that its region or point takes. */
seaheat_status array_window(day_source *source, seaheat_window *window, seaheat_error *error);

#endif
