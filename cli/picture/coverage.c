/* The share of a sea in each category through time, stacked with the highest at the bottom. */
#include <math.h>

#include "picture/panels.h"

/* In percent: the day's share in that category or a higher. */
static double at_least(const seaheat_excerpt *excerpt, int category, size_t day)
{
    double share = 0;
    for (; category < CATEGORY_COUNT; category++) {
        share += excerpt->shares[category - 1][day];
    }
    return 100 * share;
}

static void fill_steps(cairo_t *canvas, const frame *plot, const seaheat_excerpt *excerpt,
                       int category)
{
    const size_t count = excerpt->series->count;
    cairo_move_to(canvas, frame_x(plot, -0.5), frame_y(plot, 0));
    for (size_t day = 0; day < count; day++) {
        const double y = frame_y(plot, fmax(at_least(excerpt, category, day), 0));
        cairo_line_to(canvas, frame_x(plot, (double)day - 0.5), y);
        cairo_line_to(canvas, frame_x(plot, (double)day + 0.5), y);
    }
    cairo_line_to(canvas, frame_x(plot, (double)count - 0.5), frame_y(plot, 0));
    use_colour(canvas, category_colour(category, excerpt->is_cold));
    cairo_fill(canvas);
}

void draw_coverage(cairo_t *canvas, const panel *shown)
{
    const seaheat_excerpt *excerpt = shown->excerpt;
    const seaheat_series *series = excerpt->series;
    range values = {0, 1};
    for (size_t day = 0; day < series->count; day++) {
        widen(&values, at_least(excerpt, 1, day));
    }
    const frame plot = start_chart(canvas, shown, (range){-0.5, (double)series->count - 0.5},
                                   values, "share of the area (%)");
    cairo_save(canvas);
    clip_to_frame(canvas, &plot);
    const bool has_gaps = shade_gaps(canvas, &plot, series);
    for (int category = 1; category < CATEGORY_COUNT; category++) {
        fill_steps(canvas, &plot, excerpt, category);
    }
    cairo_restore(canvas);

    draw_time_axis(canvas, &plot, series->dates, series->count, true);
    outline_box(canvas, plot.area);
    legend keys = series_legend(canvas);
    for (int category = 1; category < CATEGORY_COUNT; category++) {
        colour_key(&keys, category_colour(category, excerpt->is_cold), category_name(category));
    }
    if (has_gaps) {
        colour_key(&keys, unknown, "No value");
    }
    draw_title(canvas, shown, FRAME_LEFT,
               make_label("area in %s%s", events_name(excerpt->is_cold),
                          span_label(series->dates[0], series->dates[series->count - 1]).text));
}
