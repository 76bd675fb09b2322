#include <math.h>
#include <string.h>

#include "picture/cells.h"
#include "picture/panels.h"

enum {
    WIDEST = PAGE_WIDTH - FRAME_LEFT - 68,
    TALLEST = 320,
    SHORTEST = 110, /* for the colour bar */
    BELOW_FRAME = 22,
    KEY_HEIGHT = 12
};

/* A regional map has true proportions at its middle latitude. */
static frame place_map(const seaheat_map *map)
{
    frame plot;
    enclose_cells(map, &plot);
    const double middle = (plot.y.low + plot.y.high) / 2;
    const bool is_regional = map->has_places && plot.x.high - plot.x.low < 270;
    const double shrinking = is_regional ? fmax(cos(middle * M_PI / 180), 0.2) : 1;
    const double shape = (plot.y.high - plot.y.low) / (plot.x.high - plot.x.low) / shrinking;
    const double height = fmin(fmax(WIDEST * shape, SHORTEST), TALLEST);
    const double width = fmin(fmax(height / shape, SHORTEST), WIDEST);
    plot.area = (box){FRAME_LEFT + (WIDEST - width) / 2, FRAME_TOP, width, height};
    return plot;
}

double map_height(const panel *shown)
{
    const seaheat_map *map = shown->excerpt->map;
    return FRAME_TOP + place_map(map).area.height + BELOW_FRAME + KEY_HEIGHT * has_incomplete(map);
}

static double degree_step(double least)
{
    return least > 60 ? 90 : least > 30 ? 60 : least > 20 ? 30 : round_step(least);
}

static void draw_map_axes(cairo_t *canvas, const frame *plot, bool has_places)
{
    const double across = (plot->x.high - plot->x.low) * 48 / plot->area.width;
    const double up = (plot->y.high - plot->y.low) * 26 / plot->area.height;
    if (has_places) {
        draw_ticks(canvas, plot, SIDE_BOTTOM, degree_step(across), longitude_label);
        draw_ticks(canvas, plot, SIDE_LEFT, degree_step(up), latitude_label);
    } else {
        draw_ticks(canvas, plot, SIDE_BOTTOM, round_step(fmax(across, 1)), NULL);
        draw_ticks(canvas, plot, SIDE_LEFT, round_step(fmax(up, 1)), NULL);
    }
    outline_box(canvas, plot->area);
}

static label date_label(const seaheat_excerpt *excerpt)
{
    const seaheat_date when = excerpt->map->date;
    if (excerpt->path) {
        const seaheat_date first = excerpt->path->first_day;
        const seaheat_date last = excerpt->path->last_day;
        return make_label(", %d %.3s %d to %d %.3s %d", first.day, month_name(first.month),
                          first.year, last.day, month_name(last.month), last.year);
    }
    if (!excerpt->map->is_dated) {
        return (label){""};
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

static double path_x(const frame *plot, double longitude)
{
    const double middle = (plot->x.low + plot->x.high) / 2;
    return frame_x(plot, middle + remainder(longitude - middle, 360));
}

/* Pale edges keep it in sight on any colour. It starts at the open circle. */
static void draw_path(cairo_t *canvas, const frame *plot, const seaheat_path *path)
{
    cairo_save(canvas);
    clip_to_frame(canvas, plot);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    for (size_t i = 0; i < path->count; i++) {
        const double x = path_x(plot, path->longitudes[i]);
        const bool goes_on = i > 0 && fabs(x - path_x(plot, path->longitudes[i - 1])) <
                                          frame_x(plot, 180) - frame_x(plot, 0);
        (goes_on ? cairo_line_to : cairo_move_to)(canvas, x, frame_y(plot, path->latitudes[i]));
    }
    for (int pass = 0; pass < 2; pass++) {
        use_colour(canvas, pass ? ink : paper);
        cairo_set_line_width(canvas, pass ? 0.8 : 2);
        cairo_stroke_preserve(canvas);
    }
    for (int is_end = 0; is_end < 2; is_end++) {
        const size_t i = is_end ? path->count - 1 : 0;
        cairo_new_path(canvas);
        cairo_arc(canvas, path_x(plot, path->longitudes[i]), frame_y(plot, path->latitudes[i]), 2.8,
                  0, 2 * M_PI);
        use_colour(canvas, is_end ? ink : paper);
        cairo_fill_preserve(canvas);
        use_colour(canvas, is_end ? paper : ink);
        cairo_stroke(canvas);
    }
    cairo_restore(canvas);
}

void draw_map(cairo_t *canvas, const panel *shown, int dpi)
{
    const seaheat_excerpt *excerpt = shown->excerpt;
    const frame plot = place_map(excerpt->map);
    const colour_scale scale = choose_scale(shown);
    paint_cells(canvas, excerpt->map, &plot, &scale, dpi);
    if (excerpt->path) {
        draw_path(canvas, &plot, excerpt->path);
    }
    draw_map_axes(canvas, &plot, excerpt->map->has_places);
    if (has_incomplete(excerpt->map)) {
        draw_incomplete_key(canvas, plot.area.left, FRAME_TOP + plot.area.height + BELOW_FRAME + 2);
    }

    const char *name = variable_name(excerpt);
    const box bar = {plot.area.left + plot.area.width + 9, plot.area.top, 9, plot.area.height};
    /* The title has the whole name, for which a trend's bar has no room. */
    const char *short_name = strstr(excerpt->variable, "_trend") ? "trend" : name;
    draw_colour_bar(canvas, &scale, bar, quantity_label(shown, short_name).text);
    draw_title(canvas, shown, plot.area.left, make_label("%s%s", name, date_label(excerpt).text));
}
