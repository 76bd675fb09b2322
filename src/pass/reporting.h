/* The parts of a report that both jobs fill in alike. */
#ifndef SEAHEAT_PASS_REPORTING_H
#define SEAHEAT_PASS_REPORTING_H

#include "pass/team.h"

/* What the archive knows: what the job needs of it, and has read so far. */
void report_input(const day_source *source, seaheat_report *report);

/* The plan, and the peak of memory. */
void report_teams(const team_plan *plan, seaheat_report *report);

/* Collective: makes each rank's own report that of all. */
seaheat_status report_ranks(const seaheat_run_options *run, seaheat_report *report,
                            seaheat_error *error);

#endif
