/* Which days a record has, be it an archive or an array, and what a pool must therefore hold. */
#ifndef SEAHEAT_ARCHIVE_COVERAGE_H
#define SEAHEAT_ARCHIVE_COVERAGE_H

#include "archive/archive.h"

/* The whole record, whatever part of it a job reads. */
typedef struct {
    const archive_facts *facts;
    bool (*has_day_in)(const void *context, int first_day, int last_day);
    const void *context;
} dated_input;

/* Once it is surveyed. */
dated_input archive_dates(const archive *source);

/* By month and day. */
typedef struct {
    int32_t least_samples[13][32]; /* that give a result: INT32_MAX where none do */
    int cut_slots;                 /* that the record has, but whose windows leave its season */
} pool_needs;

/* Once the baseline is settled. */
void find_pool_needs(const dated_input *record, const seaheat_climatology_options *settings,
                     pool_needs *needs);

#endif
