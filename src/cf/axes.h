/* What each dimension of a variable stands for. */
#ifndef SEAHEAT_CF_AXES_H
#define SEAHEAT_CF_AXES_H

#include "grid/grid.h"
#include "storage/array.h"

/* Axes are indexes among the variable's dimensions, or NO_AXIS. Any other has length 1. */
typedef struct {
    const variable *source;
    int step;
    int space[2]; /* ROWS and COLUMNS */
    int level;
    int member;  /* of an ensemble that has several */
    int version; /* ERA5's expver: slices of which one has the value */
    /* NULL where the file has none. The time is a single one where `step` is NO_AXIS. */
    const variable *time;
    const variable *latitude;
    const variable *longitude;
} axis_roles;

seaheat_status find_axes(const header *contents, const variable *source, axis_roles *roles,
                         seaheat_error *error);

/* Of a variable that has no axes but these, either of which may be NO_AXIS. */
axis_roles plain_axes(const variable *source, int rows, int columns);

/* For a user who asks for a level: of two axes, the one without latitude or longitude is it. */
void find_unmarked_level(axis_roles *roles);

/* For one who asks for a level of a map that has members but no levels: those stand for them. */
void take_members_as_levels(axis_roles *roles);

/* The variable along that dimension whose standard name is "realization", or NULL. */
const variable *realization_along(const header *contents, const char *dimension);

/* The same dimensions in another variable of the file, such as its mask or a coordinate. False if
 * that has a further one, longer than 1. The second also asks for a number in every cell, and takes
 * NULL. */
bool match_axes(const axis_roles *main, const variable *other, axis_roles *roles);
bool covers_grid(const axis_roles *main, const variable *other, axis_roles *roles);

void swap_rows_and_columns(axis_roles *roles);

/* 1 and NULL for NO_AXIS. */
size_t axis_length(const axis_roles *roles, int axis);
const char *axis_name(const axis_roles *roles, int axis);

#endif
