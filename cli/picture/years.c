/* An annual variable of one cell, as bars. */
#include <math.h>

#include "picture/axes.h"
#include "picture/panels.h"

void draw_years(cairo_t *canvas, const panel *shown)
{
    const seaheat_excerpt *excerpt = shown->excerpt;
    const seaheat_series *series = excerpt->series;
    const char *name = variable_name(excerpt);
    range values = {0, 0};
    for (size_t i = 0; i < series->count; i++) {
        widen(&values, series->values[i]);
    }
    const range years = {series->dates[0].year - 0.7, series->dates[series->count - 1].year + 0.7};
    const frame plot = start_chart(canvas, shown, years, values, name);

    bool has_incomplete = false;
    cairo_save(canvas);
    clip_to_frame(canvas, &plot);
    for (size_t i = 0; i < series->count; i++) {
        const double left = frame_x(&plot, series->dates[i].year - 0.4);
        const double width = frame_x(&plot, series->dates[i].year + 0.4) - left;
        if (isfinite(series->values[i])) {
            const double top = frame_y(&plot, series->values[i]);
            const double depth =
                series->is_incomplete[i] ? 0.17 : 0.35; /* hatching needs a pale bar */
            fill_box(canvas, (box){left, top, width, frame_y(&plot, 0) - top},
                     diverging_colour(series->values[i] < 0 ? 0.5 - depth : 0.5 + depth));
        } else { /* a missing year must not look like a quiet one */
            fill_box(canvas, (box){left, plot.area.top, width, plot.area.height}, unknown);
        }
        if (series->is_incomplete[i]) {
            hatch_box(canvas, (box){left, plot.area.top, width, plot.area.height});
            has_incomplete = true;
        }
    }
    cairo_restore(canvas);

    draw_ticks(canvas, &plot, SIDE_BOTTOM, round_step(fmax((years.high - years.low) / 12, 1)),
               NULL);
    outline_box(canvas, plot.area);
    if (has_incomplete) {
        draw_incomplete_key(canvas, FRAME_LEFT, SERIES_HEIGHT - 13);
    }
    draw_title(canvas, shown, FRAME_LEFT,
               make_label("%s%s", name, place_label(series->longitude, series->latitude).text));
}
