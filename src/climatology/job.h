/* The parts of the climatology job that detection also needs. */
#ifndef SEAHEAT_CLIMATOLOGY_JOB_H
#define SEAHEAT_CLIMATOLOGY_JOB_H

#include "archive/archive.h"
#include "output/staging.h"

/* Adds a cf file to `place`, and commits nothing. The archive is prepared for at least the days
 * that it takes, and the baseline is settled. A dry run needs no place. */
seaheat_status stage_climatology(archive *source, const seaheat_climatology_options *settings,
                                 const seaheat_run_options *run, staging *place,
                                 seaheat_report *report, seaheat_error *error);

/* Fills in what the archive knows: what the job needs of it, and has read so far. */
void report_input(const archive *source, seaheat_report *report);

#endif
