/* Telling a file's temperature from its other variables, by the CF conventions and by custom. */
#ifndef SEAHEAT_CF_VARIABLES_H
#define SEAHEAT_CF_VARIABLES_H

#include "base/water.h"
#include "storage/header.h"

bool is_latitude(const variable *candidate);
bool is_longitude(const variable *candidate);

/* Whether `owner` lists the name in that attribute, such as "coordinates". */
bool names_variable(const variable *owner, const char *attribute_name, const char *name);

/* The variable that gives a dimension its coordinates, or NULL. */
const variable *dimension_variable(const header *contents, const char *dimension);

/* Starts as {0}. Of variables that score above 0, it keeps the best and, of equals, the first by
 * name, since readers list them in different orders. */
typedef struct {
    const variable *best;
    int score;
} contest;

void enter_contest(contest *self, const variable *next, int score);

/* The variable that dates a dimension or, for NULL, the single time of the whole file. */
const variable *time_variable(const header *contents, const char *dimension);

bool is_on_time(const header *contents, const variable *candidate);

/* Whether it has numbers, and is no coordinate or companion of another. */
bool is_data(const header *contents, const variable *candidate);

quantity_names names_of(const variable *source);

/* The variable of that name or, for NULL, the sea-surface temperature. `is_guess` tells that it was
 * chosen only for being the one candidate. */
seaheat_status choose_variable(const header *contents, const char *name, const variable **chosen,
                               bool *is_guess, seaheat_error *error);

/* Whether a name is in a list that ends with NULL, in any case. */
bool is_one_of(const char *name, const char *const *names);

#endif
