/* The options of the further baselines, checked and completed. */
#ifndef SEAHEAT_PASS_BASELINES_RULES_H
#define SEAHEAT_PASS_BASELINES_RULES_H

#include "product/detection.h"

/* What needs no input. */
seaheat_status check_baseline_options(seaheat_climatology_options *settings, seaheat_layout layout,
                                      seaheat_error *error);

/* Where one climatology is to be kept. `job` names what would keep it. */
seaheat_status refuse_yearly_curves(const seaheat_climatology_options *settings, const char *job,
                                    seaheat_error *error);

/* Once the baseline is settled: whether the record can bear the method. */
seaheat_status check_baseline_record(const seaheat_climatology_options *settings,
                                     const source_facts *facts, seaheat_error *error);

/* Warns of the period's years that a moving baseline cannot judge, and fails if all. */
seaheat_status check_moving_period(const detection *search, const day_source *source,
                                   seaheat_error *error);

#endif
