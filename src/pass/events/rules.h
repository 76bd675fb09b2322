/* The options of detection, checked and completed. */
#ifndef SEAHEAT_PASS_EVENTS_RULES_H
#define SEAHEAT_PASS_EVENTS_RULES_H

#include "product/detection.h"

/* Takes a caller's options over the defaults, and checks what needs no input. */
seaheat_status rules_import(seaheat_detect_options *ours, const seaheat_detect_options *theirs,
                            const seaheat_run_options *run, seaheat_error *error);

/* The same for detection on an array, and what it checks once it knows where that lies. */
seaheat_status array_rules_import(seaheat_detect_options *ours,
                                  const seaheat_detect_options *theirs, int parts,
                                  seaheat_error *error);
seaheat_status check_array_backend(const day_source *array, seaheat_error *error);

/* Where the curves are made on the way. */
seaheat_status refuse_picked_threshold(const seaheat_detect_options *rules, seaheat_error *error);

/* Sets the job's period to --period, or to all days that there could be, and has all of those
 * searched. The source is open. */
seaheat_status ask_for_period(detection *search, seaheat_error *error);

/* `filter`, with these days too. It has no period yet. */
day_filter with_days(day_filter filter, day_range days);

/* The part of these days that the surveyed source spans. */
day_range within_record(const detection *search, day_range days);

/* Narrows both to the days of the surveyed source, and sets the years. */
seaheat_status settle_period(detection *search, const seaheat_run_options *run,
                             seaheat_error *error);

/* Than "auto" and "cpu". */
bool names_other_backend(const seaheat_run_options *run);

/* The seaheat_parts that have a file. */
int named_parts(const seaheat_detect_options *rules);

/* Holds --threshold, --above and --below to the percentile and to the prepared source. */
seaheat_status check_criteria(const detection *search, const seaheat_run_options *run,
                              seaheat_error *error);

/* Whether any option is set that only a search for events has a use for. */
bool shapes_events(const seaheat_detect_options *rules);

/* Of saved curves; NaN where any will do, as beside a fixed threshold, which needs only the mean.
 */
double needed_percentile(const seaheat_detect_options *rules);

#endif
