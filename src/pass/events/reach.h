/* How far beyond a period the record must be searched, for its events to be those of the whole. */
#ifndef SEAHEAT_PASS_EVENTS_REACH_H
#define SEAHEAT_PASS_EVENTS_REACH_H

#include "pass/events/band.h"

/* The record's days that bear on a period out of which no event reaches. */
day_range least_search(const detection *job);

/* Detects without results, and widens `reach` to hold the events that have a day in the period. */
typedef seaheat_status (*event_finder)(void *context, const detection *trial, day_span *reach,
                                       seaheat_error *error);

/* Narrows the search of a settled period, by following the events of its first and its last day. */
seaheat_status narrow_search(detection *job, event_finder find, void *context,
                             seaheat_error *error);

/* Fails unless the search held all days that bear on the events within `reach`. The trials saw
 * other values only if those depend on which days are read. */
seaheat_status check_reach(const detection *job, day_span reach, seaheat_error *error);

#endif
