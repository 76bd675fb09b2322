/* The merges of a ladder whose years, window and wanted entries are known. */
#ifndef SEAHEAT_BACKEND_CPU_RUNGS_H
#define SEAHEAT_BACKEND_CPU_RUNGS_H

#include "backend/cpu/ladder.h"

/* For each column, roughly. */
double merging_exchanges(const ladder *side);

/* Gives it its steps, and the places of its lists. */
seaheat_status list_steps(ladder *side, arena *memory, seaheat_error *error);

#endif
