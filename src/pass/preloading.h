/* Keeping the decoded days in memory, for a job that goes through them twice. */
#ifndef SEAHEAT_PASS_PRELOADING_H
#define SEAHEAT_PASS_PRELOADING_H

#include "pass/team.h"

/* Collective. Decodes the prepared days once and for all, if they are compressed and the memory has
 * room to spare. Each rank then has its own part of the cells. Gives the memory that this takes, or
 * in a dry run would take. */
seaheat_status hold_days(day_source *self, uint64_t *held_bytes, pass_totals *totals,
                         seaheat_error *error);

#endif
