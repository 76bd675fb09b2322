/* The daily output of a marked band. */
#ifndef SEAHEAT_PASS_EVENTS_DAILY_H
#define SEAHEAT_PASS_EVENTS_DAILY_H

#include "pass/events/band.h"
#include "product/daily_writer.h"

/* Gives both for each of the band's cells, with NaN where missing. */
void describe_day(const band *view, int day, double *anomalies, double *categories);

/* Writes the batch's reported days. For a CSV file, `events_begun` counts on from one batch to the
 * next. */
seaheat_status write_days(const band *view, daily_writer *writer, uint64_t *events_begun,
                          seaheat_error *error);

#endif
