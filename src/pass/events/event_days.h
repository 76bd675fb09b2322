/* Finding which days of a band lie in events. This is all the work that most days take: one
 * comparison, and then logic on the bits of 64 cells at once. */
#ifndef SEAHEAT_PASS_EVENTS_EVENT_DAYS_H
#define SEAHEAT_PASS_EVENTS_EVENT_DAYS_H

#include "backend/cpu/isa.h"
#include "pass/events/band.h"

/* Turns a slot's saved curves into those in use, and writes a row of `defined` and one of
 * `classless`. The curves have room for whole strips. */
void mark_slot(const band *self, double *means, double *thresholds, cell_set *marks,
               const instruction_set *isa);

/* Sets `present`, `hot` and `inside`. The last is right on the batch's days and the one before. */
void mark_events(const band *self, const instruction_set *isa);

/* Once marked: whether a cell has both a value and a threshold on a reported day of the batch. */
bool has_judged_day(const band *self);

#endif
