/* One cell's levels against time, painted as a map is. */
#include <math.h>
#include <stdlib.h>

#include "console.h"
#include "picture/cells.h"
#include "picture/panels.h"

static const box section_area = {FRAME_LEFT, FRAME_TOP, PAGE_WIDTH - FRAME_LEFT - 68, 168};

/* The height on the page that a depth has. */
static double *turned_over(const seaheat_map *map)
{
    double *heights = allocated(malloc(map->rows * map->columns * sizeof *heights));
    for (size_t i = 0; i < map->rows * map->columns; i++) {
        heights[i] = -map->latitudes[i];
    }
    return heights;
}

static label depth_label(double height)
{
    return make_label("%.6g", 0 - height);
}

static void draw_level_axis(cairo_t *canvas, const frame *plot, const seaheat_section *section)
{
    const double widest =
        draw_ticks(canvas, plot, SIDE_LEFT, round_step((plot->y.high - plot->y.low) / 8),
                   section->is_downward ? depth_label : NULL);
    const label name = *section->level_units
                           ? make_label("%s (%s)", section->level_name, section->level_units)
                           : make_label("%s", section->level_name);
    const text_style style = {8, ALIGN_CENTRE, true, plot->area.height + 2 * FRAME_TOP};
    draw_text(canvas, fmax(FRAME_LEFT - widest - 15, 6), FRAME_TOP + plot->area.height / 2, style,
              name.text);
}

static void draw_step_axis(cairo_t *canvas, frame plot, const seaheat_excerpt *excerpt)
{
    const seaheat_date *dates = excerpt->section->dates;
    const size_t count = excerpt->map->columns;
    if (excerpt->kind != SEAHEAT_RESULT_ANNUAL) {
        draw_time_axis(canvas, &plot, dates, count, excerpt->kind == SEAHEAT_RESULT_DAILY);
        return;
    }
    plot.x = (range){plot.x.low + dates->year, plot.x.high + dates->year};
    draw_ticks(canvas, &plot, SIDE_BOTTOM, round_step(fmax((double)count / 12, 1)), NULL);
}

void draw_section(cairo_t *canvas, const panel *shown, int dpi)
{
    const seaheat_excerpt *excerpt = shown->excerpt;
    const seaheat_section *section = excerpt->section;
    seaheat_map map = *excerpt->map;
    double *heights = section->is_downward ? turned_over(&map) : NULL;
    map.latitudes = heights ? heights : map.latitudes;
    frame plot = {.area = section_area};
    enclose_cells(&map, &plot);
    const colour_scale scale = choose_scale(shown);
    paint_cells(canvas, &map, &plot, &scale, dpi);
    free(heights);

    draw_level_axis(canvas, &plot, section);
    draw_step_axis(canvas, plot, excerpt);
    outline_box(canvas, plot.area);
    if (has_incomplete(excerpt->map)) {
        draw_incomplete_key(canvas, FRAME_LEFT, SERIES_HEIGHT - 13);
    }
    const char *name = variable_name(excerpt);
    const box bar = {plot.area.left + plot.area.width + 9, plot.area.top, 9, plot.area.height};
    draw_colour_bar(canvas, &scale, bar, quantity_label(shown, name).text);
    draw_title(canvas, shown, FRAME_LEFT,
               make_label("%s%s", name, place_label(section->longitude, section->latitude).text));
}
