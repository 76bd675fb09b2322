/* Which days a record has, and what a pool must therefore hold. */
#ifndef SEAHEAT_SOURCE_COVERAGE_H
#define SEAHEAT_SOURCE_COVERAGE_H

#include "source/source.h"

/* By month and day. */
typedef struct {
    int32_t least_samples[13][32]; /* that give a result: INT32_MAX where none do */
    int cut_slots;                 /* that the record has, but whose windows leave its season */
} pool_needs;

/* Once the baseline is settled. */
void find_pool_needs(const day_source *record, const seaheat_climatology_options *settings,
                     pool_needs *needs);

#endif
