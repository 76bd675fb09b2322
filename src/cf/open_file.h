/* A file while its header is being read. */
#ifndef SEAHEAT_CF_OPEN_FILE_H
#define SEAHEAT_CF_OPEN_FILE_H

#include "base/calendar.h"
#include "cf/axes.h"

typedef struct {
    const char *path;
    header contents;
    axis_roles roles; /* of the temperature */
    array_reader *reader;
    arena scratch; /* gone when the file is closed */
} open_file;

/* Makes a text of the header, which may be NULL, outlast the file. */
static inline seaheat_status copy_text(arena *memory, const char *text, const char **copy,
                                       seaheat_error *error)
{
    *copy = text ? arena_print(memory, "%s", text) : NULL;
    return ALLOCATED(*copy || !text, error);
}

/* The grid and its coordinates, copied to `memory`. */
seaheat_status read_grid(open_file *file, arena *memory, grid *result, seaheat_error *error);

/* Its members and, if `has_levels`, its levels, each with a coordinate. */
seaheat_status read_stack(open_file *file, bool has_levels, arena *memory, grid *stack,
                          seaheat_error *error);

/* Fails unless the file has the members, and any levels, that were read from `other_path`. */
seaheat_status check_stack(open_file *file, const grid *expected, const char *other_path,
                           seaheat_error *error);

/* The coordinate of that level without its sign, a length in metres; NaN where there is none. */
seaheat_status read_level(open_file *file, size_t level, double *value, seaheat_error *error);

/* Fails unless the file has the grid that was read from `other_path`. */
seaheat_status check_grid(open_file *file, const grid *expected, const char *other_path,
                          seaheat_error *error);

/* The bounds of the LATITUDE or LONGITUDE, if that has one dimension; otherwise NULL. Their second
 * dimension counts a cell's. They are read in degrees, and last until the file is closed. */
const variable *find_bounds(const open_file *file, int which);
seaheat_status read_bounds(open_file *file, int which, size_t first, size_t count,
                           const double **bounds, seaheat_error *error);

typedef struct {
    calendar_kind calendar;
    int64_t *instants; /* see time_units.h */
    size_t count;
} time_steps;

seaheat_status read_time_steps(open_file *file, arena *memory, time_steps *steps,
                               seaheat_error *error);

#endif
