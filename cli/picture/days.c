/* One cell's days, as Hobday et al. (2018) draw them: within an event, the area beyond each
 * multiple of the threshold's distance from the mean has the colour of that category. */
#include <math.h>
#include <stdlib.h>

#include "console.h"
#include "picture/panels.h"

enum {
    LONGEST_SHOWN_WHOLE = 3 * 366,
    HALF_YEAR = 183
};

static const line_style value_line = {0.8, .paint = 0x1a1a1a};
static const line_style mean_line = {1, .paint = 0x3b76b8};
static const line_style threshold_line = {1, 0x23863f, 4};
static const line_style multiple_line = {0.6, 0x23863f, 1.2};

/* Of the flames: heatwaves and cold spells, each with the strongest second. */
static const colour flame_colours[2][2] = {{0xf9a48b, 0xd7191c}, {0xa3c9e8, 0x1f4e9e}};

/* ---- Which days ---------------------------------------------------------------------------- */

/* The event day of the highest category and, among those, the largest anomaly; or the last day. */
static size_t strongest_day(const seaheat_series *series)
{
    size_t best = series->count - 1;
    double best_category = 0;
    double best_anomaly = INFINITY;
    for (size_t i = 0; i < series->count; i++) {
        const double category = series->categories[i];
        const double anomaly = fabs(series->values[i] - series->means[i]);
        if (category > best_category || (category == best_category && anomaly > best_anomaly)) {
            best = i;
            best_category = category;
            best_anomaly = anomaly;
        }
    }
    return best;
}

static seaheat_series shown_days(const panel *shown)
{
    seaheat_series part = *shown->excerpt->series;
    if (shown->shows_every_day || part.count <= LONGEST_SHOWN_WHOLE) {
        return part;
    }
    const size_t count = 2 * HALF_YEAR;
    const size_t first = (size_t)fmin(fmax((double)strongest_day(&part) - HALF_YEAR, 0),
                                      (double)(part.count - count));
    part.count = count;
    part.dates += first;
    part.values += first;
    part.means += first;
    part.thresholds += first;
    part.categories += first;
    return part;
}

/* ---- The time axis ------------------------------------------------------------------------- */

/* Of a tick on that day, or empty. `spacing` is the least number of days between two. */
static label day_tick(seaheat_date when, double spacing, bool has_years)
{
    const label year = has_years ? make_label(" %d", when.year) : (label){""};
    if (spacing <= 15) {
        const int step = spacing <= 1 ? 1 : spacing <= 3 ? 3 : spacing <= 7 ? 7 : 15;
        const bool is_tick = (when.day - 1) % step == 0 && when.day <= 32 - step;
        return is_tick ? make_label("%d %.3s", when.day, month_name(when.month)) : (label){""};
    }
    if (spacing <= HALF_YEAR) {
        const int step = spacing <= 31 ? 1 : spacing <= 61 ? 2 : spacing <= 92 ? 3 : 6;
        const bool is_tick = when.day == 1 && (when.month - 1) % step == 0;
        return is_tick
                   ? make_label("%.3s%s", month_name(when.month), when.month == 1 ? year.text : "")
                   : (label){""};
    }
    const int step = (int)round_step(fmax(spacing / 365, 1));
    return when.day == 1 && when.month == 1 && when.year % step == 0 ? make_label("%d", when.year)
                                                                     : (label){""};
}

void draw_time_axis(cairo_t *canvas, const frame *plot, const seaheat_date *dates, size_t count,
                    bool has_years)
{
    for (size_t i = 0; i < count; i++) {
        const label text = day_tick(dates[i], (double)count / 12, has_years);
        if (*text.text) {
            draw_tick(canvas, plot, SIDE_BOTTOM, (double)i, text.text);
        }
    }
}

/* ---- Lines and shading --------------------------------------------------------------------- */

/* It breaks at missing days. Lines get thinner as they crowd. */
static void draw_line(cairo_t *canvas, const frame *plot, const double *values, size_t count,
                      line_style style)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            continue;
        }
        const double x = frame_x(plot, (double)i);
        const double y = frame_y(plot, values[i]);
        if (i == 0 || !isfinite(values[i - 1])) {
            cairo_move_to(canvas, x, y);
        }
        cairo_line_to(canvas, x, y);
    }
    style.width *= fmin(fmax(sqrt(LONGEST_SHOWN_WHOLE / 2.0 / (double)count), 0.25), 1);
    stroke_as(canvas, style);
}

/* NaN for the higher ones where a fixed threshold falls short of the mean. */
static double category_edge(const seaheat_series *series, size_t day, int category, bool is_cold)
{
    const double unit = series->thresholds[day] - series->means[day];
    const bool falls_short = is_cold ? unit > 0 : unit < 0;
    return category > 1 && falls_short ? NAN : series->means[day] + category * unit;
}

/* Adds the area beyond the category's edge, between a day and the next. False if there is none. */
static bool add_excess(cairo_t *canvas, const frame *plot, const seaheat_series *series, size_t day,
                       int category, bool is_cold)
{
    const double sign = is_cold ? -1 : 1;
    const double edges[2] = {category_edge(series, day, category, is_cold),
                             category_edge(series, day + 1, category, is_cold)};
    const double excess[2] = {sign * (series->values[day] - edges[0]),
                              sign * (series->values[day + 1] - edges[1])};
    if (!isfinite(excess[0] + excess[1]) || (excess[0] <= 0 && excess[1] <= 0)) {
        return false;
    }
    const double crossing =
        excess[0] > 0 && excess[1] > 0 ? 0 : excess[0] / (excess[0] - excess[1]);
    const double shares[2] = {excess[0] > 0 ? 0 : crossing, excess[1] > 0 ? 1 : crossing};
    cairo_new_sub_path(canvas);
    for (int corner = 0; corner < 4; corner++) {
        const double share = shares[corner == 1 || corner == 2];
        const double *ends = corner < 2 ? &series->values[day] : edges;
        cairo_line_to(canvas, frame_x(plot, (double)day + share),
                      frame_y(plot, ends[0] + share * (ends[1] - ends[0])));
    }
    cairo_close_path(canvas);
    return true;
}

/* Fills the area beyond a category's edge, on those of the days that reach it. False if none do. */
static bool shade_days(cairo_t *canvas, const frame *plot, const seaheat_series *series, range days,
                       int category, bool is_cold, colour paint)
{
    bool is_shown = false;
    for (size_t day = (size_t)fmax(days.low - 1, 0);
         (double)day <= days.high && day + 1 < series->count; day++) {
        if (series->categories[day] >= category || series->categories[day + 1] >= category) {
            is_shown |= add_excess(canvas, plot, series, day, category, is_cold);
        }
    }
    use_colour(canvas, paint);
    cairo_fill(canvas);
    return is_shown;
}

/* Where that category begins: at so many times the threshold's distance from the mean. */
static void draw_multiple(cairo_t *canvas, const frame *plot, const seaheat_series *series,
                          int category, bool is_cold)
{
    double *edges = allocated(malloc(series->count * sizeof *edges));
    for (size_t day = 0; day < series->count; day++) {
        edges[day] = category_edge(series, day, category, is_cold);
    }
    draw_line(canvas, plot, edges, series->count, multiple_line);
    free(edges);
}

/* Returns the highest that is shown. */
static int shade_categories(cairo_t *canvas, const frame *plot, const seaheat_series *series,
                            bool is_cold)
{
    const range all = {0, (double)series->count};
    int highest = 0;
    for (int category = 1; category < CATEGORY_COUNT; category++) {
        if (shade_days(canvas, plot, series, all, category, is_cold,
                       category_colour(category, is_cold))) {
            highest = category;
        }
    }
    for (int category = 2; category <= highest && series->count <= LONGEST_SHOWN_WHOLE;
         category++) {
        draw_multiple(canvas, plot, series, category, is_cold);
    }
    return highest;
}

/* The days of the event whose anomalies have the largest sum. A missing day ends no event. */
static range strongest_event(const seaheat_series *series)
{
    range best = EMPTY_RANGE;
    range days = EMPTY_RANGE;
    double best_sum = 0;
    double sum = 0;
    for (size_t day = 0; day <= series->count; day++) {
        if (day == series->count || series->categories[day] == 0) {
            best = fabs(sum) > best_sum ? days : best;
            best_sum = fmax(best_sum, fabs(sum));
            days = EMPTY_RANGE;
            sum = 0;
        } else if (series->categories[day] > 0) {
            widen(&days, (double)day);
            sum += series->values[day] - series->means[day];
        }
    }
    return best;
}

/* False without any. */
static bool shade_flames(cairo_t *canvas, const frame *plot, const seaheat_series *series,
                         bool is_cold)
{
    const range strongest = strongest_event(series);
    if (strongest.low > strongest.high) {
        return false;
    }
    const colour *paints = flame_colours[is_cold];
    shade_days(canvas, plot, series, (range){0, (double)series->count}, 1, is_cold, paints[0]);
    return shade_days(canvas, plot, series, strongest, 1, is_cold, paints[1]);
}

/* ---- The panel ----------------------------------------------------------------------------- */

/* Beside the frame, where their lines end within it and apart. */
static void label_multiples(cairo_t *canvas, const frame *plot, const seaheat_series *series,
                            int highest, bool is_cold)
{
    const box *area = &plot->area;
    double taken = INFINITY;
    for (int category = 2; category <= highest && series->count <= LONGEST_SHOWN_WHOLE;
         category++) {
        const double y = frame_y(plot, category_edge(series, series->count - 1, category, is_cold));
        if (y >= area->top && y <= area->top + area->height && fabs(y - taken) > SMALL_TEXT) {
            draw_text(canvas, area->left + area->width + 2, y, (text_style){.size = SMALL_TEXT},
                      make_label("%d\u00d7", category).text);
            taken = y;
        }
    }
}

static void draw_legend(cairo_t *canvas, const seaheat_series *series, int highest, bool has_flames,
                        bool is_cold)
{
    const label threshold = isnan(series->percentile)
                                ? make_label("Threshold")
                                : make_label("Threshold (P%g)", series->percentile);
    legend keys = series_legend(canvas);
    if (series->values) {
        line_key(&keys, value_line, "Temperature");
    }
    line_key(&keys, mean_line, "Mean");
    line_key(&keys, threshold_line, threshold.text);
    for (int category = 1; category <= highest; category++) {
        colour_key(&keys, category_colour(category, is_cold), category_name(category));
    }
    if (has_flames) {
        colour_key(&keys, flame_colours[is_cold][1], "Strongest event");
        colour_key(&keys, flame_colours[is_cold][0], "Other events");
    }
}

static label place_and_days(const seaheat_series *series)
{
    return make_label("%s%s", place_label(series->longitude, series->latitude).text,
                      span_label(series->dates[0], series->dates[series->count - 1]).text);
}

static label usual_title(const seaheat_series *series, bool is_cold)
{
    return series->values
               ? make_label("%s%s", events_name(is_cold), place_and_days(series).text)
               : make_label("Climatology%s", place_label(series->longitude, series->latitude).text);
}

void draw_days(cairo_t *canvas, const panel *shown)
{
    const seaheat_series series = shown_days(shown);
    const bool is_cold = shown->excerpt->is_cold;
    range values = EMPTY_RANGE;
    for (size_t i = 0; i < series.count; i++) {
        widen(&values, series.values ? series.values[i] : NAN);
        widen(&values, series.means[i]);
        widen(&values, series.thresholds[i]);
    }
    const frame plot = start_chart(canvas, shown, (range){-0.5, (double)series.count - 0.5}, values,
                                   "temperature");

    cairo_save(canvas);
    clip_to_frame(canvas, &plot);
    const bool has_flames =
        series.values && shown->shows_flames && shade_flames(canvas, &plot, &series, is_cold);
    const int highest = series.values && !shown->shows_flames
                            ? shade_categories(canvas, &plot, &series, is_cold)
                            : 0;
    draw_line(canvas, &plot, series.means, series.count, mean_line);
    draw_line(canvas, &plot, series.thresholds, series.count, threshold_line);
    if (series.values) {
        draw_line(canvas, &plot, series.values, series.count, value_line);
    }
    cairo_restore(canvas);

    draw_time_axis(canvas, &plot, series.dates, series.count, series.values);
    outline_box(canvas, plot.area);
    label_multiples(canvas, &plot, &series, highest, is_cold);
    draw_legend(canvas, &series, highest, has_flames, is_cold);
    draw_title(canvas, shown, FRAME_LEFT, usual_title(&series, is_cold));
}

/* ---- Coral stress -------------------------------------------------------------------------- */

/* Each day's bar from zero has the colour of its alert. */
static void shade_alert(cairo_t *canvas, const frame *plot, const seaheat_series *series, int alert,
                        legend *keys)
{
    const double day_width = frame_x(plot, 1) - frame_x(plot, 0);
    const double zero = frame_y(plot, 0);
    bool is_shown = false;
    cairo_save(canvas);
    clip_to_frame(canvas, plot);
    for (size_t day = 0; day < series->count; day++) {
        if (series->categories[day] == alert && isfinite(series->values[day])) {
            cairo_rectangle(canvas, frame_x(plot, (double)day - 0.5), zero, day_width,
                            frame_y(plot, series->values[day]) - zero);
            is_shown = true;
        }
    }
    use_colour(canvas, alert_colour(alert));
    cairo_fill(canvas);
    cairo_restore(canvas);
    if (is_shown) {
        colour_key(keys, alert_colour(alert), alert_name(alert));
    }
}

void draw_stress(cairo_t *canvas, const panel *shown)
{
    const seaheat_series *series = shown->excerpt->series;
    const char *name = variable_name(shown->excerpt);
    const bool is_usual = shows(shown->excerpt, "dhw");
    range values = {0, 0};
    for (size_t i = 0; i < series->count; i++) {
        widen(&values, series->values[i]);
    }
    const frame plot =
        start_chart(canvas, shown, (range){-0.5, (double)series->count - 0.5}, values, name);
    legend keys = series_legend(canvas);
    for (int alert = 0; alert < ALERT_COUNT; alert++) {
        shade_alert(canvas, &plot, series, alert, &keys);
    }
    if (shade_gaps(canvas, &plot, series)) {
        colour_key(&keys, unknown, "No value");
    }
    cairo_save(canvas);
    clip_to_frame(canvas, &plot);
    draw_line(canvas, &plot, series->values, series->count, value_line);
    cairo_restore(canvas);

    draw_time_axis(canvas, &plot, series->dates, series->count, true);
    outline_box(canvas, plot.area);
    draw_title(canvas, shown, FRAME_LEFT,
               make_label("Coral heat stress%s%s", is_usual ? "" : make_label(": %s", name).text,
                          place_and_days(series).text));
}
