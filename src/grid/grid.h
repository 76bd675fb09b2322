/* The cells of a job, numbered in C order over rows and columns, and where they lie.
 *
 * A grid with members or levels has a layer for each level of each member. Layers have the same
 * places, and are stacked along the rows, so that passes need not know of them. */
#ifndef SEAHEAT_GRID_GRID_H
#define SEAHEAT_GRID_GRID_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define RADIANS_PER_DEGREE (M_PI / 180)

/* Above any cell's area: an eighth of the Earth. */
#define MOST_SQUARE_METRES 0x1p46

enum {
    ROWS,
    COLUMNS,
    MEMBERS,
    LEVELS,
    AXIS_COUNT
};

typedef struct {
    size_t first[2];
    size_t count[2];
} rectangle;

/* In degrees. */
typedef struct {
    double longitude;
    double latitude;
} position;

/* Of a vector from the Earth's centre. */
static inline position position_towards(const double direction[3])
{
    const position found = {atan2(direction[1], direction[0]) / RADIANS_PER_DEGREE,
                            atan2(direction[2], hypot(direction[0], direction[1])) /
                                RADIANS_PER_DEGREE};
    return found;
}

/* Some consecutive cells of a tile, which are numbered in C order. */
typedef struct {
    rectangle tile;
    size_t first;
    size_t count;
} cell_span;

typedef struct {
    const char *name;       /* NULL where the grid has no such coordinate */
    bool spans[AXIS_COUNT]; /* whether it varies along each */
    const double *values;
    const char *const *labels; /* in place of values, such as the names of stations */
    bool is_float32;
    bool is_int32;
    bool is_index;     /* made up, for members or levels that have no coordinate */
    const char *units; /* these four may be NULL */
    const char *standard_name;
    const char *long_name;
    const char *positive;
} coordinate;

enum {
    LATITUDE,
    LONGITUDE,
    ROW_COORDINATE, /* those of the dimensions, unless they are latitude or longitude */
    COLUMN_COORDINATE,
    DISTANCE_COORDINATE, /* of a site from its cell */
    MEMBER_COORDINATE,
    LEVEL_COORDINATE,
    COORDINATE_COUNT
};

/* A grid of one dimension has only columns. An absent dimension has no name, and length 1. */
typedef struct {
    const char *dimensions[AXIS_COUNT];
    size_t shape[2]; /* with the rows of all layers */
    coordinate coordinates[COORDINATE_COUNT];
    size_t members; /* the lengths of those two dimensions, where it has them */
    size_t levels;
} grid;

static inline size_t member_count(const grid *cells)
{
    return cells->dimensions[MEMBERS] ? cells->members : 1;
}

static inline size_t level_count(const grid *cells)
{
    return cells->dimensions[LEVELS] ? cells->levels : 1;
}

static inline size_t grid_layers(const grid *cells)
{
    return member_count(cells) * level_count(cells);
}

static inline bool is_stacked(const grid *cells)
{
    return cells->dimensions[MEMBERS] || cells->dimensions[LEVELS];
}

static inline size_t layer_rows(const grid *cells)
{
    return is_stacked(cells) ? cells->shape[ROWS] / grid_layers(cells) : cells->shape[ROWS];
}

static inline size_t layer_cells(const grid *cells)
{
    return layer_rows(cells) * cells->shape[COLUMNS];
}

static inline size_t dimension_length(const grid *cells, int axis)
{
    return axis == MEMBERS  ? member_count(cells)
           : axis == LEVELS ? level_count(cells)
           : axis == ROWS   ? layer_rows(cells)
                            : cells->shape[COLUMNS];
}

/* Of a layer, along MEMBERS or LEVELS. */
static inline size_t layer_index(const grid *cells, int axis, size_t layer)
{
    return axis == MEMBERS ? layer / level_count(cells) : layer % level_count(cells);
}

static inline size_t grid_cells(const grid *cells)
{
    return cells->shape[ROWS] * cells->shape[COLUMNS];
}

static inline size_t rectangle_cells(const rectangle *area)
{
    return area->count[ROWS] * area->count[COLUMNS];
}

/* The number, within the area, of the grid's cell in that row and column. */
static inline size_t cell_within(const rectangle *area, size_t row, size_t column)
{
    return (row - area->first[ROWS]) * area->count[COLUMNS] + column - area->first[COLUMNS];
}

static inline rectangle whole_grid(const grid *cells)
{
    return (rectangle){{0, 0}, {cells->shape[ROWS], cells->shape[COLUMNS]}};
}

/* The number in the grid of a span's cell. */
static inline size_t span_cell(const grid *cells, const cell_span *span, size_t index)
{
    const rectangle *tile = &span->tile;
    const size_t row = tile->first[ROWS] + (span->first + index) / tile->count[COLUMNS];
    const size_t column = tile->first[COLUMNS] + (span->first + index) % tile->count[COLUMNS];
    return row * cells->shape[COLUMNS] + column;
}

/* How many of a span's cells from that one on are consecutive in the grid too. */
static inline size_t span_stretch(const grid *cells, const cell_span *span, size_t index)
{
    const size_t width = span->tile.count[COLUMNS];
    const size_t in_row = width - (span->first + index) % width;
    const size_t left = span->count - index;
    return width == cells->shape[COLUMNS] || left < in_row ? left : in_row;
}

static inline size_t coordinate_length(const grid *cells, const coordinate *which, int axis)
{
    return which->spans[axis] ? dimension_length(cells, axis) : 1;
}

static inline size_t coordinate_size(const grid *cells, const coordinate *which)
{
    size_t size = 1;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        size *= coordinate_length(cells, which, axis);
    }
    return size;
}

static inline size_t coordinate_index(const grid *cells, const coordinate *which, size_t row,
                                      size_t column)
{
    if (which->spans[MEMBERS] || which->spans[LEVELS]) {
        return layer_index(cells, which->spans[MEMBERS] ? MEMBERS : LEVELS,
                           row / layer_rows(cells));
    }
    row = is_stacked(cells) ? row % layer_rows(cells) : row;
    return (which->spans[ROWS] ? row * coordinate_length(cells, which, COLUMNS) : 0) +
           (which->spans[COLUMNS] ? column : 0);
}

static inline double coordinate_at(const grid *cells, int which, size_t row, size_t column)
{
    const coordinate *found = &cells->coordinates[which];
    return found->values[coordinate_index(cells, found, row, column)];
}

/* The same grid is often stored once in float32 and once in float64. */
static inline bool same_position(double a, double b)
{
    return fabs(a - b) <= 1e-5 + 2e-7 * fabs(a) || (isnan(a) && isnan(b));
}

static inline bool grid_has_places(const grid *cells)
{
    return cells->coordinates[LATITUDE].name && cells->coordinates[LONGITUDE].name;
}

/* The one axis along which a coordinate varies, or -1. */
static inline int coordinate_axis(const grid *cells, int which)
{
    const bool *spans = cells->coordinates[which].spans;
    return spans[ROWS] == spans[COLUMNS] ? -1 : spans[ROWS] ? ROWS : COLUMNS;
}

/* Whether latitude varies along one axis alone, and longitude along the other. */
static inline bool grid_is_rectilinear(const grid *cells)
{
    const int latitude = coordinate_axis(cells, LATITUDE);
    return latitude >= 0 && coordinate_axis(cells, LONGITUDE) == 1 - latitude;
}

#endif
