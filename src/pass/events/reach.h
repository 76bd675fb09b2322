/* How far beyond a period the record must be searched, for its events to be those of the whole. */
#ifndef SEAHEAT_PASS_EVENTS_REACH_H
#define SEAHEAT_PASS_EVENTS_REACH_H

#include "kernel/events/band.h"
#include "product/detection.h"

static inline day_span period_span(const detection *search)
{
    return (day_span){search->first_day + search->kept_days - search->searched.first,
                      search->last_day - search->searched.first + 1};
}

/* How far a day's value bears on which others are in events. */
static inline int search_margin(const detection *search)
{
    return search->rules->min_duration + search->rules->max_gap;
}

/* The record's days that bear on a period out of which no event reaches. */
day_range least_search(const detection *search);

/* Detects without results, and widens `reach` to hold the events that have a day in the period. */
typedef seaheat_status (*event_finder)(void *context, const detection *trial, day_span *reach,
                                       seaheat_error *error);

/* Narrows the search of a settled period, by following the events of its first and its last day. */
seaheat_status narrow_search(detection *search, event_finder find, void *context,
                             seaheat_error *error);

/* Fails unless the search held all days that bear on the events within `reach`. The trials saw
 * other values only if those depend on which days are read. */
seaheat_status check_reach(const detection *search, day_span reach, seaheat_error *error);

#endif
