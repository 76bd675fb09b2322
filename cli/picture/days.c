/* One cell's days, as Hobday et al. (2018) draw them: within an event, the area beyond each
 * multiple of the threshold's distance from the mean has the colour of that category. */
#include <math.h>

#include "picture/axes.h"
#include "picture/panels.h"

enum {
    LONGEST_SHOWN_WHOLE = 3 * 366,
    HALF_YEAR = 183,
    LEGEND_Y = SERIES_HEIGHT - 13
};

typedef struct {
    double width;
    colour paint;
    bool is_dashed;
} line_style;

static const line_style value_line = {0.8, 0x1a1a1a, false};
static const line_style mean_line = {1, 0x3b76b8, false};
static const line_style threshold_line = {1, 0x23863f, true};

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

static void stroke_as(cairo_t *canvas, line_style style)
{
    const double dashes[] = {4, 2};
    cairo_save(canvas);
    use_colour(canvas, style.paint);
    cairo_set_line_width(canvas, style.width);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(canvas, style.is_dashed ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
    cairo_set_dash(canvas, dashes, style.is_dashed ? 2 : 0, 0);
    cairo_stroke(canvas);
    cairo_restore(canvas);
}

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

static double category_edge(const seaheat_series *series, size_t day, int category)
{
    return series->means[day] + category * (series->thresholds[day] - series->means[day]);
}

/* Adds the area beyond the category's edge, between a day and the next. False if there is none. */
static bool add_excess(cairo_t *canvas, const frame *plot, const seaheat_series *series, size_t day,
                       int category, double sign)
{
    const double edges[2] = {category_edge(series, day, category),
                             category_edge(series, day + 1, category)};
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

/* Returns the highest category that is shown. */
static int shade_events(cairo_t *canvas, const frame *plot, const seaheat_series *series,
                        bool is_cold)
{
    int highest = 0;
    for (int category = 1; category < CATEGORY_COUNT; category++) {
        for (size_t day = 0; day + 1 < series->count; day++) {
            if ((series->categories[day] >= category || series->categories[day + 1] >= category) &&
                add_excess(canvas, plot, series, day, category, is_cold ? -1 : 1)) {
                highest = category;
            }
        }
        use_colour(canvas, category_colour(category, is_cold));
        cairo_fill(canvas);
    }
    return highest;
}

/* ---- The panel ----------------------------------------------------------------------------- */

/* All three return where the next entry starts. */
static double name_entry(cairo_t *canvas, double x, double y, const char *name)
{
    return x + 4 + draw_text(canvas, x + 4, y, (text_style){.size = 7.5}, name) + 10;
}

static double line_entry(cairo_t *canvas, double x, double y, line_style style, const char *name)
{
    const double length = 10;
    cairo_move_to(canvas, x, y);
    cairo_rel_line_to(canvas, length, 0);
    stroke_as(canvas, style);
    return name_entry(canvas, x + length, y, name);
}

double swatch_entry(cairo_t *canvas, double x, colour paint, const char *name)
{
    const double width = 7;
    fill_box(canvas, (box){x, LEGEND_Y - width / 2, width, width}, paint);
    return name_entry(canvas, x + width, LEGEND_Y, name);
}

static void draw_legend(cairo_t *canvas, const seaheat_series *series, int highest, bool is_cold)
{
    const double y = LEGEND_Y;
    const label threshold = isnan(series->percentile)
                                ? make_label("Threshold")
                                : make_label("Threshold (P%g)", series->percentile);
    double x = FRAME_LEFT;
    if (series->values) {
        x = line_entry(canvas, x, y, value_line, "Temperature");
    }
    x = line_entry(canvas, x, y, mean_line, "Mean");
    x = line_entry(canvas, x, y, threshold_line, threshold.text);
    for (int category = 1; category <= highest; category++) {
        x = swatch_entry(canvas, x, category_colour(category, is_cold), category_name(category));
    }
}

static label span_label(const seaheat_series *series)
{
    const seaheat_date first = series->dates[0];
    const seaheat_date last = series->dates[series->count - 1];
    return make_label(", %d %.3s %d to %d %.3s %d", first.day, month_name(first.month), first.year,
                      last.day, month_name(last.month), last.year);
}

static label usual_title(const seaheat_series *series, bool is_cold)
{
    if (!series->values) {
        return make_label("Climatology%s", place_label(series->longitude, series->latitude).text);
    }
    return make_label("Marine %s%s%s", is_cold ? "cold spells" : "heatwaves",
                      place_label(series->longitude, series->latitude).text,
                      span_label(series).text);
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
    const int highest = series.values ? shade_events(canvas, &plot, &series, is_cold) : 0;
    draw_line(canvas, &plot, series.means, series.count, mean_line);
    draw_line(canvas, &plot, series.thresholds, series.count, threshold_line);
    if (series.values) {
        draw_line(canvas, &plot, series.values, series.count, value_line);
    }
    cairo_restore(canvas);

    draw_time_axis(canvas, &plot, series.dates, series.count, series.values);
    outline_box(canvas, plot.area);
    draw_legend(canvas, &series, highest, is_cold);
    draw_title(canvas, shown, FRAME_LEFT, usual_title(&series, is_cold));
}

/* ---- Coral stress -------------------------------------------------------------------------- */

/* Each day's bar from zero has the colour of its alert. Returns where the legend goes on. */
static double shade_alert(cairo_t *canvas, const frame *plot, const seaheat_series *series,
                          int alert, double x)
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
    return is_shown ? swatch_entry(canvas, x, alert_colour(alert), alert_name(alert)) : x;
}

void draw_stress(cairo_t *canvas, const panel *shown)
{
    const seaheat_series *series = shown->excerpt->series;
    const char *name = variable_name(shown->excerpt);
    range values = {0, 0};
    for (size_t i = 0; i < series->count; i++) {
        widen(&values, series->values[i]);
    }
    const frame plot =
        start_chart(canvas, shown, (range){-0.5, (double)series->count - 0.5}, values, name);
    double x = FRAME_LEFT;
    for (int alert = 0; alert < ALERT_COUNT; alert++) {
        x = shade_alert(canvas, &plot, series, alert, x);
    }
    cairo_save(canvas);
    clip_to_frame(canvas, &plot);
    draw_line(canvas, &plot, series->values, series->count, value_line);
    cairo_restore(canvas);

    draw_time_axis(canvas, &plot, series->dates, series->count, true);
    outline_box(canvas, plot.area);
    draw_title(canvas, shown, FRAME_LEFT,
               make_label("Coral heat stress%s%s",
                          place_label(series->longitude, series->latitude).text,
                          span_label(series).text));
}
