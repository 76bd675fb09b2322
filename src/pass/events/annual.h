/* Annual statistics. A tile's years stay in memory to its end, since an event counts in the year of
 * its start however long it lasts, and trends take them all. */
#ifndef SEAHEAT_PASS_EVENTS_ANNUAL_H
#define SEAHEAT_PASS_EVENTS_ANNUAL_H

#include "kernel/events/years.h"
#include "pass/events/band.h"
#include "product/annual.h"
#include "product/events.h"

/* Adds the batch's reported days that have a value and a threshold. */
void tally_valid_days(year_tally *tallies, const band *view);

/* The fewest valid days with which a year is complete. */
int least_valid_days(const detection *job, int year);

/* The doubles that the next function works in. */
size_t annual_work_count(const detection *job, size_t cells);

/* Writes every year and trend of the band. `quantiles` is as trend.h makes it. */
seaheat_status finish_years(year_tally *tallies, const band *view, const double *quantiles,
                            double *work, const sink *place, seaheat_error *error);

#endif
