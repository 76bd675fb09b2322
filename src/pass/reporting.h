/* The parts of a report that both jobs fill in alike. */
#ifndef SEAHEAT_PASS_REPORTING_H
#define SEAHEAT_PASS_REPORTING_H

#include "pass/team.h"

/* Once: what the job needs of the source and has read, and the peak of memory. */
void report_input(const day_source *source, seaheat_report *report);

/* The plan is that of the last pass, and bytes and seconds are the sum of all. */
void report_pass(const seaheat_run_options *run, const day_source *source, const pass_plan *plan,
                 const pass_totals *totals, seaheat_report *report);

/* Collective: makes each rank's own report that of all. */
seaheat_status report_ranks(const seaheat_run_options *run, seaheat_report *report,
                            seaheat_error *error);

#endif
