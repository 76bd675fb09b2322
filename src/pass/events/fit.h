/* Holding a climatology to the input's values, where its attributes do not tell what it is of. */
#ifndef SEAHEAT_PASS_EVENTS_FIT_H
#define SEAHEAT_PASS_EVENTS_FIT_H

#include "pass/events/curves.h"

/* Over its own baseline, the water that a climatology is of has no mean anomaly. Fails if the job
 * reads that baseline and has one. On the leader, once the curves are matched. */
seaheat_status check_fit(const curve_source *curves, const detection *search, day_source *source,
                         const seaheat_run_options *run, seaheat_error *error);

/* Likewise, warns of cells of the job's regions that were in none of the climatology's. */
seaheat_status check_regions_have_curves(const curve_source *curves, const detection *search,
                                         day_source *source, const seaheat_run_options *run,
                                         seaheat_error *error);

#endif
