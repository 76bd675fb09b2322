/* Which days a record has, and what a pool must therefore hold. */
#ifndef SEAHEAT_SOURCE_COVERAGE_H
#define SEAHEAT_SOURCE_COVERAGE_H

#include "source/source.h"

typedef struct {
    size_t index; /* of the stray that is nearest to the rest */
    int years;    /* between the two */
    day_range rest;
} stray_day;

/* A few days at either end, further from the rest than that is long: a mistyped year, or a clock
 * that was reset. They would stretch the baseline and every output over the years between. The
 * `count` days are in order. */
bool find_stray_day(int (*day_at)(const void *context, size_t index), const void *context,
                    size_t count, stray_day *found);

/* By month and day. */
typedef struct {
    int32_t least_samples[13][32]; /* that give a result: INT32_MAX where none do */
    int cut_slots;                 /* that the record has, but whose windows leave its season */
} pool_needs;

/* Once the baseline is settled. */
void find_pool_needs(const day_source *record, const seaheat_climatology_options *settings,
                     pool_needs *needs);

#endif
