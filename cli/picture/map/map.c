#include "picture/map/map.h"

#include <math.h>
#include <stdlib.h>

#include "console.h"
#include "picture/map/graticule.h"
#include "picture/map/raster.h"
#include "picture/marks.h"

enum {
    WIDEST = PAGE_WIDTH - FRAME_LEFT - BAR_ROOM,
    TALLEST = 320,
    SHORTEST = 110, /* for the colour bar */
    BELOW_FRAME = 22,
    KEY_HEIGHT = 12,
    /* Labels stand all round a polar map. */
    ABOVE_POLAR = 14,
    BESIDE_POLAR = 30,
    POLAR_EDGE = 45 /* the latitude at which it cuts a map of both hemispheres */
};

struct map_layout {
    const panel *shown;
    cell_finder cells;
    view view;
    colour_scale scale;
    bool has_incomplete; /* among the cells in view, as are the next two */
    bool has_blanks;
    bool has_p_values;
};

/* ---- What it shows, and where -------------------------------------------------------------- */

/* The whole globe has the middle that its longitudes are stored around, or Greenwich at a pole. */
static double usual_centre(const view *whole, const seaheat_map *map)
{
    if (!goes_round(whole->x)) {
        return middle_of(whole->x);
    }
    range stored = EMPTY_RANGE;
    for (size_t cell = 0; cell < map->rows * map->columns; cell++) {
        widen(&stored, centre_of(map, cell).x);
    }
    return is_polar(whole) || fabs(remainder(middle_of(stored), 360)) < 90 ? 0 : 180;
}

static range polar_latitudes(const view *whole)
{
    const bool is_north = whole->projection == PROJECTION_NORTH_POLAR;
    range own = is_north ? whole->y : (range){-whole->y.high, -whole->y.low};
    own.low = own.low < -10 ? POLAR_EDGE : fmax(own.low, 0);
    own.high = goes_round(whole->x) && own.high > own.low ? 90 : own.high;
    return is_north ? own : (range){-own.high, -own.low};
}

static view choose_view(const panel *shown, const cell_finder *cells)
{
    view chosen = {cells->map->has_places, cells->x, cells->y, .projection = shown->projection};
    if (!chosen.is_on_globe) {
        return chosen;
    }
    chosen.y = (range){fmax(chosen.y.low, -90), fmin(chosen.y.high, 90)};
    chosen.y = is_polar(&chosen) ? polar_latitudes(&chosen) : chosen.y;
    chosen.centre = shown->has_centre ? shown->centre : usual_centre(&chosen, cells->map);
    const double shift = 360 * round((middle_of(chosen.x) - chosen.centre) / 360);
    chosen.x = (range){chosen.x.low - shift, chosen.x.high - shift};
    const bool is_cut = chosen.x.low < chosen.centre - 180 || chosen.x.high > chosen.centre + 180;
    if (goes_round(chosen.x) || (is_cut && !is_polar(&chosen))) {
        chosen.x = (range){chosen.centre - 180, chosen.centre + 180};
    }
    return chosen;
}

static double room_beside(const view *chosen)
{
    return is_polar(chosen) ? BESIDE_POLAR : 0;
}

/* A plain map of a region has true proportions at its middle latitude, unless it is too narrow. */
static void place_view(view *chosen)
{
    enclose_view(chosen);
    const bool is_plain = chosen->projection == PROJECTION_PLAIN;
    const bool is_regional = chosen->is_on_globe && is_plain && span_of(chosen->x) < 270;
    const double shrinking = is_regional ? fmax(cos(middle_of(chosen->y) * M_PI / 180), 0.2) : 1;
    const double shape = span_of(chosen->plane.y) / span_of(chosen->plane.x) / shrinking;
    const double widest = WIDEST - room_beside(chosen);
    const double shortest = is_plain ? SHORTEST : 1;
    const double height = fmin(fmax(widest * shape, shortest), TALLEST);
    const double width = fmin(fmax(height / shape, shortest), widest);
    const double top = FRAME_TOP + ABOVE_POLAR * is_polar(chosen) + fmax(SHORTEST - height, 0) / 2;
    chosen->plane.area = (box){FRAME_LEFT + (widest - width) / 2, top, width, height};
}

static box bar_area(const view *chosen)
{
    const box *area = &chosen->plane.area;
    const double height = fmax(area->height, SHORTEST);
    return bar_beside((box){area->left, area->top - (height - area->height) / 2,
                            area->width + room_beside(chosen), height});
}

/* Colours and keys are for the cells in view. */
static void survey_cells(map_layout *self)
{
    const panel *shown = self->shown;
    const seaheat_map *map = self->cells.map;
    double *values = allocated(malloc(map->rows * map->columns * sizeof *values));
    size_t count = 0;
    for (size_t cell = 0; cell < map->rows * map->columns; cell++) {
        if (view_holds(&self->view, centre_of(map, cell))) {
            values[count++] = map->values[cell];
            self->has_incomplete |= is_incomplete(map, cell);
            self->has_blanks |= map->is_sea[cell] && isnan(map->values[cell]);
        }
    }
    self->has_blanks &= !shown->excerpt->path;
    self->has_p_values = map->p_values && shown->significance > 0;
    self->scale = choose_scale(shown, values, count);
    free(values);
}

map_layout *lay_out_map(const panel *shown)
{
    map_layout *self = allocated(calloc(1, sizeof *self));
    self->shown = shown;
    self->cells = make_cell_finder(shown->excerpt->map);
    self->view = choose_view(shown, &self->cells);
    if (!(span_of(self->view.y) > 0)) {
        complain("%s: has no cell in the latitudes that this projection shows; pass another "
                 "--projection, or a --region within one hemisphere",
                 shown->path);
        free_map_layout(self);
        return NULL;
    }
    place_view(&self->view);
    survey_cells(self);
    return self;
}

void free_map_layout(map_layout *layout)
{
    if (layout) {
        free_cell_finder(&layout->cells);
        free(layout);
    }
}

double map_height(const map_layout *layout)
{
    const box bar = bar_area(&layout->view);
    const bool has_keys = layout->has_incomplete || layout->has_blanks || layout->has_p_values ||
                          layout->shown->excerpt->omits_ice || layout->shown->excerpt->path;
    return bar.top + bar.height + BELOW_FRAME + KEY_HEIGHT * has_keys;
}

/* ---- Drawing ------------------------------------------------------------------------------- */

static void draw_areas(cairo_t *canvas, const map_layout *self, int dpi)
{
    const raster pixels = make_raster(&self->cells, &self->view, dpi);
    paint_raster(canvas, &pixels, &self->scale);
    if (self->has_p_values) {
        stipple_raster(canvas, &pixels, &self->scale, self->shown->significance);
    }
    if (self->view.is_on_globe && !self->shown->omits_coast) {
        draw_coast(canvas, &pixels);
    }
    free(pixels.cells);
}

static void draw_stations(cairo_t *canvas, const map_layout *self)
{
    const seaheat_map *map = self->cells.map;
    const box *area = &self->view.plane.area;
    const size_t count = map->rows * map->columns;
    const double radius = fmin(0.4 * sqrt(area->width * area->height / (double)count), 4.5);
    for (size_t cell = 0; cell < count; cell++) {
        if (!view_holds(&self->view, centre_of(map, cell))) {
            continue;
        }
        const point spot = to_page(&self->view, turned_to_view(&self->view, centre_of(map, cell)));
        const colour paint = cell_colour(&self->scale, map, cell);
        draw_dot(canvas, spot, radius, paint);
        if (is_incomplete(map, cell)) {
            strike_dot(canvas, spot, radius, paint);
        }
        if (is_significant(map, cell, self->shown->significance)) {
            draw_dot(canvas, spot, radius / 3, is_dark(paint) ? paper : ink);
        }
    }
}

static point path_place(const view *chosen, const seaheat_path *path, size_t day)
{
    return turned_to_view(chosen, (point){path->longitudes[day], path->latitudes[day]});
}

static void draw_path_end(cairo_t *canvas, point spot, bool is_last)
{
    draw_dot(canvas, spot, 3.2, paper);
    draw_dot(canvas, spot, 2.6, is_last ? ink : paper);
}

/* Pale edges keep it in sight on any colour. */
static void draw_path(cairo_t *canvas, const view *chosen, const seaheat_path *path)
{
    for (size_t day = 0; day < path->count; day++) {
        const point place = path_place(chosen, path, day);
        const point spot = to_page(chosen, place);
        const bool goes_on = day > 0 && (is_polar(chosen) ||
                                         fabs(place.x - path_place(chosen, path, day - 1).x) < 180);
        (goes_on ? cairo_line_to : cairo_move_to)(canvas, spot.x, spot.y);
    }
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    for (int pass = 0; pass < 2; pass++) {
        use_colour(canvas, pass ? ink : paper);
        cairo_set_line_width(canvas, pass ? 0.8 : 2);
        cairo_stroke_preserve(canvas);
    }
    cairo_new_path(canvas);
    draw_path_end(canvas, to_page(chosen, path_place(chosen, path, 0)), false);
    draw_path_end(canvas, to_page(chosen, path_place(chosen, path, path->count - 1)), true);
}

static void draw_contents(cairo_t *canvas, const map_layout *self, int dpi)
{
    const bool has_stations = self->cells.layout == CELLS_STATIONS;
    cairo_save(canvas);
    trace_outline(canvas, &self->view);
    cairo_clip(canvas);
    if (!has_stations) {
        draw_areas(canvas, self, dpi);
    }
    if (self->view.is_on_globe && !self->shown->omits_graticule) {
        draw_graticule(canvas, &self->view);
    }
    if (has_stations) {
        draw_stations(canvas, self);
    }
    if (self->shown->excerpt->path) {
        draw_path(canvas, &self->view, self->shown->excerpt->path);
    }
    cairo_restore(canvas);
}

static void draw_edges(cairo_t *canvas, const view *chosen)
{
    const frame *plot = &chosen->plane;
    if (chosen->is_on_globe) {
        label_graticule(canvas, chosen);
    } else {
        const double across = span_of(plot->x) * 48 / plot->area.width;
        const double up = span_of(plot->y) * 26 / plot->area.height;
        draw_ticks(canvas, plot, SIDE_BOTTOM, round_step(fmax(across, 1)), NULL);
        draw_ticks(canvas, plot, SIDE_LEFT, round_step(fmax(up, 1)), NULL);
    }
    trace_outline(canvas, chosen);
    stroke_thinly(canvas);
}

static void draw_keys(cairo_t *canvas, const map_layout *self)
{
    legend keys = {canvas, self->view.plane.area.left, map_height(self) - KEY_HEIGHT + 2};
    if (self->has_p_values) {
        significance_key(&keys, self->shown->significance);
    }
    if (self->has_incomplete) {
        incomplete_key(&keys);
    }
    if (self->has_blanks) {
        outline_box(canvas, add_key(&keys, WIDE_KEY, "No value"));
    }
    if (self->shown->excerpt->omits_ice) {
        colour_key(&keys, land, "Land or lasting ice");
    }
    for (int is_last = 0; self->shown->excerpt->path && is_last < 2; is_last++) {
        const char *name = is_last ? "On the last day" : "Centre on the first day";
        draw_path_end(canvas, centre_of_box(add_key(&keys, SQUARE_KEY, name)), is_last);
    }
}

static label date_label(const seaheat_excerpt *excerpt)
{
    const seaheat_date when = excerpt->map->date;
    if (excerpt->path) {
        return span_label(excerpt->path->first_day, excerpt->path->last_day);
    }
    if (!excerpt->map->is_dated) {
        return excerpt->kind == SEAHEAT_RESULT_ANNUAL && !shows(excerpt, "mmm")
                   ? make_label(", %d\u2013%d", excerpt->first_day.year, excerpt->last_day.year)
                   : (label){""};
    }
    switch (excerpt->kind) {
    case SEAHEAT_RESULT_CLIMATOLOGY:
        return make_label(", %d %s", when.day, month_name(when.month));
    case SEAHEAT_RESULT_ANNUAL:
        return make_label(", %d", when.year);
    default:
        return make_label(", %d %s %d", when.day, month_name(when.month), when.year);
    }
}

void draw_map(cairo_t *canvas, const map_layout *layout, int dpi)
{
    const panel *shown = layout->shown;
    draw_contents(canvas, layout, dpi);
    draw_edges(canvas, &layout->view);
    draw_keys(canvas, layout);
    draw_colour_bar(canvas, &layout->scale, bar_area(&layout->view), shown);
    draw_title(
        canvas, shown, layout->view.plane.area.left,
        make_label("%s%s", subject_label(shown->excerpt).text, date_label(shown->excerpt).text));
}
