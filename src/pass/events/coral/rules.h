/* The options of coral stress, checked and completed. */
#ifndef SEAHEAT_PASS_EVENTS_CORAL_RULES_H
#define SEAHEAT_PASS_EVENTS_CORAL_RULES_H

#include "kernel/coral/hundredths.h"
#include "product/detection.h"

/* `rules` are imported already, and lose their ice margin. */
seaheat_status coral_rules_import(seaheat_coral_options *ours, const seaheat_coral_options *theirs,
                                  seaheat_detect_options *rules, int parts, seaheat_error *error);

/* On the settled period: narrows the searched days to those that bear on it, and fails where the
 * record is too short for the baseline. */
seaheat_status settle_coral_days(detection *search, const seaheat_run_options *run,
                                 seaheat_error *error);

/* Holds the prepared source, and any given maxima, to what water can be. */
seaheat_status check_coral_input(const detection *search, seaheat_error *error);

seaheat_status make_coral_method(const detection *search, arena *memory, coral_method *method,
                                 seaheat_error *error);

#endif
