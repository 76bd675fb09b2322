/* The options of detection, checked and completed. */
#ifndef SEAHEAT_PASS_EVENTS_RULES_H
#define SEAHEAT_PASS_EVENTS_RULES_H

#include "product/detection.h"

/* Checks the numbers that define events and trends. */
seaheat_status check_rules(const seaheat_detect_options *rules, seaheat_error *error);

/* Takes a caller's options over the defaults, and checks what needs no input. */
seaheat_status rules_import(seaheat_detect_options *ours, const seaheat_detect_options *theirs,
                            const seaheat_run_options *run, seaheat_error *error);

/* Sets the job's period to --period, or to all days that there could be, and has all of those
 * searched. The archive is open. */
seaheat_status ask_for_period(detection *job, seaheat_error *error);

/* `filter`, with these days too. It has no period yet. */
day_filter with_days(day_filter filter, day_range days);

/* The part of these days that the surveyed archive spans. */
day_range within_record(const detection *job, day_range days);

/* Narrows both to the days of the surveyed archive, and sets the years. */
seaheat_status settle_period(detection *job, const seaheat_run_options *run, seaheat_error *error);

#endif
