/* Finding which days of a source a period's job must read, where the climatology is saved. */
#ifndef SEAHEAT_PASS_EVENTS_SCOUT_H
#define SEAHEAT_PASS_EVENTS_SCOUT_H

#include "backend/cpu/isa.h"
#include "pass/events/curves.h"
#include "pass/events/destinations.h"

typedef struct {
    day_source *source;   /* open */
    curve_source *curves; /* open; a copy that is made of them serves the job too */
    destinations *places;
    int wanted; /* the seaheat_parts of the job */
    const instruction_set *isa;
    seaheat_run_options *run; /* the source's */
} scout;

/* Collective. Narrows the search of a period that was asked for, and leaves the source to be
 * surveyed and prepared for that. A dry run takes it that no event reaches out of the period. */
seaheat_status scout_period(const scout *parts, detection *search, seaheat_error *error);

#endif
