/* The two public jobs, with the plugins of another folder than the library's own, unless it is
 * NULL. */
#ifndef SEAHEAT_JOBS_ARRAY_JOBS_H
#define SEAHEAT_JOBS_ARRAY_JOBS_H

#include "seaheat_array.h"

seaheat_status array_climatology_in(const char *plugin_folder, const seaheat_array *array,
                                    const seaheat_climatology_options *options,
                                    seaheat_curves *climatology, const seaheat_run_options *run,
                                    seaheat_report *report, seaheat_error *error);

seaheat_status array_detect_in(const char *plugin_folder, const seaheat_array *array,
                               const seaheat_curves *climatology,
                               const seaheat_detect_options *options, int parts,
                               const seaheat_run_options *run, seaheat_detection **found,
                               seaheat_report *report, seaheat_error *error);

#endif
