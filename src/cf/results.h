/* Knowing a netCDF file that seaheat wrote, by what its global attributes say. Tools that rewrite a
 * file may drop those, or keep them over other variables, so the variables must bear them out. */
#ifndef SEAHEAT_CF_RESULTS_H
#define SEAHEAT_CF_RESULTS_H

#include "base/text.h"
#include "storage/header.h"

/* Raised only when a reader of the earlier format would misread a file. */
enum {
    FORMAT_VERSION = 1
};

typedef enum {
    RESULT_DAILY,
    RESULT_ANNUAL,
    RESULT_CURVES,
    RESULT_EVENTS,
    RESULT_COVERAGE,
    RESULT_TRACKS,
    RESULT_OBJECTS,
    RESULT_LABELS,
    RESULT_LATEST,
    RESULT_DAILY_CORAL,
    RESULT_ANNUAL_CORAL,
    RESULT_NONE
} result_type;

/* The global attribute by which a file says what it is. */
short_text result_title(result_type type, bool is_cold);

typedef struct {
    result_type type;
    variable globals;
} result_identity;

/* For a file that is to be read as a result. Fails if its format is a later one than this. */
seaheat_status identify_result(const header *contents, arena *memory, result_identity *found,
                               seaheat_error *error);

/* For any file among a job's input, and quick for those that are no result. */
result_type type_of_result(const header *contents);

/* `otherwise` unless the attribute is one number. */
double recorded_number(const variable *globals, const char *name, double otherwise);

#endif
