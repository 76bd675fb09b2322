#include "picture/cells.h"

#include <math.h>
#include <string.h>

typedef struct {
    double x;
    double y;
} point;

static bool is_grid(const seaheat_map *map)
{
    return map->rows > 1 && map->columns > 1;
}

/* Its longitude is within half a turn of `near`. NaN where the coordinates are no place. */
static point centre_of(const seaheat_map *map, size_t cell, double near)
{
    const point stored = {map->longitudes[cell], map->latitudes[cell]};
    if (!map->has_places) {
        return stored;
    }
    if (!(fabs(stored.x) <= 720 && fabs(stored.y) <= 90.001)) {
        return (point){NAN, NAN};
    }
    return (point){stored.x - 360 * round((stored.x - near) / 360), stored.y};
}

/* Corner `edge` lies before the cell of that index, between two cells or, at either end, beyond
 * them. Gives the first of those two, and returns the weight of the second. */
static double weigh_edge(size_t edge, size_t length, size_t *first)
{
    *first = edge == 0 ? 0 : edge == length ? length - 2 : edge - 1;
    return (double)(edge - *first) - 0.5;
}

static point corner_of(const seaheat_map *map, size_t row_edge, size_t column_edge, double near)
{
    size_t row;
    size_t column;
    const double down = weigh_edge(row_edge, map->rows, &row);
    const double across = weigh_edge(column_edge, map->columns, &column);
    point corner = {0, 0};
    for (size_t i = 0; i < 4; i++) {
        const double weight = (i / 2 ? down : 1 - down) * (i % 2 ? across : 1 - across);
        const point centre = centre_of(map, (row + i / 2) * map->columns + column + i % 2, near);
        corner = (point){corner.x + weight * centre.x, corner.y + weight * centre.y};
    }
    return corner;
}

/* In order around the cell. False where it has none. */
static bool find_corners(const seaheat_map *map, size_t cell, double near, point corners[4])
{
    const point centre = centre_of(map, cell, near);
    bool is_placed = true;
    for (size_t i = 0; i < 4; i++) {
        corners[i] = is_grid(map) ? corner_of(map, cell / map->columns + i / 2,
                                              cell % map->columns + (i == 1 || i == 2), centre.x)
                                  : centre;
        is_placed = is_placed && isfinite(corners[i].x) && isfinite(corners[i].y);
    }
    return is_placed;
}

/* The longitude around which the cells take the least room: the middle of their own range, unless
 * they cross its ends. */
static double middle_longitude(const seaheat_map *map)
{
    range stored = EMPTY_RANGE;
    range turned[2] = {EMPTY_RANGE, EMPTY_RANGE};
    for (size_t cell = 0; cell < map->rows * map->columns; cell++) {
        widen(&stored, centre_of(map, cell, map->longitudes[cell]).x);
        widen(&turned[0], centre_of(map, cell, 0).x);
        widen(&turned[1], centre_of(map, cell, 180).x);
    }
    for (int i = 0; i < 2; i++) {
        if (turned[i].high - turned[i].low < 0.9 * (stored.high - stored.low)) {
            stored = turned[i];
        }
    }
    return (stored.low + stored.high) / 2;
}

static range with_margin(range values, double least)
{
    const double margin = fmax(0.06 * (values.high - values.low), least);
    return (range){values.low - margin, values.high + margin};
}

void enclose_cells(const seaheat_map *map, frame *plot)
{
    const double middle = middle_longitude(map);
    range x = EMPTY_RANGE;
    range y = EMPTY_RANGE;
    for (size_t cell = 0; cell < map->rows * map->columns; cell++) {
        point corners[4];
        const bool is_placed = find_corners(map, cell, middle, corners);
        for (int i = 0; is_placed && i < 4; i++) {
            widen(&x, corners[i].x);
            widen(&y, corners[i].y);
        }
    }
    if (!is_grid(map) && x.low <= x.high) {
        const double least = 0.06 * fmax(x.high - x.low, y.high - y.low);
        x = with_margin(x, least);
        y = with_margin(y, least);
    }
    plot->x = usable_range(x);
    plot->y = usable_range(y);
    if (map->has_places) {
        plot->y = (range){fmax(plot->y.low, -90), fmin(plot->y.high, 90)};
    }
    if (map->has_places && plot->x.high - plot->x.low > 360) {
        plot->x = (range){middle - 180, middle + 180};
    }
}

/* ---- Painting ------------------------------------------------------------------------------ */

typedef struct {
    colour paint;
    int hatch_spacing; /* in pixels; 0: none */
} brush;

static bool is_incomplete(const seaheat_map *map, size_t cell)
{
    return map->is_incomplete && map->is_incomplete[cell];
}

bool has_incomplete(const seaheat_map *map)
{
    return map->is_incomplete && memchr(map->is_incomplete, true, map->rows * map->columns);
}

static void fill_span(uint32_t *pixels, int row, int width, range span, brush fill)
{
    const int end = (int)fmin(ceil(span.high - 0.5), width);
    for (int x = (int)fmax(ceil(span.low - 0.5), 0); x < end; x++) {
        const bool is_hatched =
            fill.hatch_spacing > 0 && (x + row) % fill.hatch_spacing <= fill.hatch_spacing / 10;
        pixels[x] = 0xff000000 | (is_hatched ? hatching_on(fill.paint) : fill.paint);
    }
}

/* Sets the pixels whose centres lie inside. Cairo would leave seams between neighbours, and takes
 * seconds for a million cells. */
static void fill_cell(cairo_surface_t *image, const point corners[4], brush fill)
{
    range rows = EMPTY_RANGE;
    for (int i = 0; i < 4; i++) {
        widen(&rows, corners[i].y);
    }
    unsigned char *pixels = cairo_image_surface_get_data(image);
    const size_t stride = (size_t)cairo_image_surface_get_stride(image);
    const int end = (int)fmin(ceil(rows.high - 0.5), cairo_image_surface_get_height(image));
    for (int row = (int)fmax(ceil(rows.low - 0.5), 0); row < end; row++) {
        const double y = row + 0.5;
        range span = EMPTY_RANGE;
        for (int i = 0; i < 4; i++) {
            const point a = corners[i];
            const point b = corners[(i + 1) % 4];
            if ((a.y <= y) != (b.y <= y)) {
                widen(&span, a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
            }
        }
        /* A hair wider, since two cells may round their common edge differently. */
        fill_span((uint32_t *)(pixels + (size_t)row * stride), row,
                  cairo_image_surface_get_width(image), (range){span.low - 1e-6, span.high + 1e-6},
                  fill);
    }
}

static void paint_grid(cairo_surface_t *image, const seaheat_map *map, const frame *pixels,
                       const colour_scale *scale, double pixels_per_point)
{
    const int spacing = (int)ceil(HATCH_SPACING * pixels_per_point);
    cairo_surface_flush(image);
    for (size_t cell = 0; cell < map->rows * map->columns; cell++) {
        point corners[4];
        if (!find_corners(map, cell, (pixels->x.low + pixels->x.high) / 2, corners)) {
            continue;
        }
        /* A cell that crosses one edge of a global map comes back at the other. */
        for (int turn = -map->has_places; turn <= map->has_places; turn++) {
            point placed[4];
            range across = EMPTY_RANGE;
            for (int i = 0; i < 4; i++) {
                placed[i] = (point){frame_x(pixels, corners[i].x + 360 * turn),
                                    frame_y(pixels, corners[i].y)};
                widen(&across, placed[i].x);
            }
            if (across.high > 0 && across.low < pixels->area.width) {
                fill_cell(
                    image, placed,
                    (brush){cell_colour(scale, map, cell), spacing * is_incomplete(map, cell)});
            }
        }
    }
    cairo_surface_mark_dirty(image);
}

static void strike_dot(cairo_t *canvas, point centre, double radius, colour ground)
{
    cairo_save(canvas);
    cairo_move_to(canvas, centre.x - radius, centre.y + radius);
    cairo_line_to(canvas, centre.x + radius, centre.y - radius);
    use_colour(canvas, hatching_on(ground));
    cairo_set_line_width(canvas, radius / 4);
    cairo_stroke(canvas);
    cairo_restore(canvas);
}

static void paint_stations(cairo_surface_t *image, const seaheat_map *map, const frame *pixels,
                           const colour_scale *scale, double pixels_per_point)
{
    const size_t count = map->rows * map->columns;
    const double largest = 4.5 * pixels_per_point;
    const double radius = fmin(
        largest, fmax(0.7 * sqrt(pixels->area.width * pixels->area.height / (double)count), 1));
    cairo_t *canvas = cairo_create(image);
    cairo_set_line_width(canvas, radius == largest ? 0.4 * pixels_per_point : 0);
    for (size_t cell = 0; cell < count; cell++) {
        const point centre = centre_of(map, cell, (pixels->x.low + pixels->x.high) / 2);
        if (isfinite(centre.x) && isfinite(centre.y)) {
            cairo_arc(canvas, frame_x(pixels, centre.x), frame_y(pixels, centre.y), radius, 0,
                      2 * M_PI);
            use_colour(canvas, cell_colour(scale, map, cell));
            cairo_fill_preserve(canvas);
            use_colour(canvas, ink);
            cairo_stroke(canvas);
            if (is_incomplete(map, cell)) {
                strike_dot(canvas, (point){frame_x(pixels, centre.x), frame_y(pixels, centre.y)},
                           radius, cell_colour(scale, map, cell));
            }
        }
    }
    cairo_destroy(canvas);
}

void paint_cells(cairo_t *canvas, const seaheat_map *map, const frame *plot,
                 const colour_scale *scale, int dpi)
{
    const box *area = &plot->area;
    const frame pixels = {
        {0, 0, ceil(area->width * dpi / 72), ceil(area->height * dpi / 72)}, plot->x, plot->y};
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)pixels.area.width,
                                                        (int)pixels.area.height);
    /* An image that could not be made passes its fault on to the canvas. */
    if (cairo_surface_status(image) == CAIRO_STATUS_SUCCESS && is_grid(map)) {
        paint_grid(image, map, &pixels, scale, dpi / 72.0);
    } else {
        paint_stations(image, map, &pixels, scale, dpi / 72.0);
    }
    cairo_save(canvas);
    cairo_translate(canvas, area->left, area->top);
    cairo_scale(canvas, area->width / pixels.area.width, area->height / pixels.area.height);
    cairo_set_source_surface(canvas, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(canvas), CAIRO_FILTER_NEAREST);
    cairo_paint(canvas);
    cairo_restore(canvas);
    cairo_surface_destroy(image);
}
