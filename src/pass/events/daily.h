/* The daily output of a marked band. */
#ifndef SEAHEAT_PASS_EVENTS_DAILY_H
#define SEAHEAT_PASS_EVENTS_DAILY_H

#include "pass/events/band.h"
#include "product/daily.h"

/* Writes the batch's reported days. For a CSV file, `events_begun` counts on from one batch to the
 * next. */
seaheat_status write_days(const band *view, const sink *place, uint64_t *events_begun,
                          seaheat_error *error);

#endif
