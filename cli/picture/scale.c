#include "picture/scale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"

enum {
    USUAL_BANDS = 24 /* at most; rounding the step leaves 10 or more */
};

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

typedef struct {
    range all;
    range most; /* without the outer half percent, which would flatten the rest */
    bool is_whole;
} spread;

static spread measure_spread(const double *values, size_t total)
{
    double *sorted = allocated(malloc((total + 1) * sizeof *sorted));
    spread found = {EMPTY_RANGE, EMPTY_RANGE, true};
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        if (isfinite(values[i])) {
            sorted[count++] = values[i];
            found.is_whole &= values[i] == floor(values[i]);
        }
    }
    qsort(sorted, count, sizeof *sorted, ascending);
    if (count > 0) {
        found.all = (range){sorted[0], sorted[count - 1]};
        found.most = (range){sorted[count / 200], sorted[count - 1 - count / 200]};
        found.most = found.most.low < found.most.high ? found.most : found.all;
    }
    free(sorted);
    return found;
}

/* Bands with round edges, unless the user gave the ends. */
static void lay_out_bands(colour_scale *scale, const panel *shown, const spread *values,
                          bool is_diverging)
{
    range wanted = shown->has_range ? (range){shown->low, shown->high} : values->most;
    if (is_diverging && !shown->has_range) {
        const double reach = fmax(-wanted.low, wanted.high);
        wanted = reach > 0 ? (range){-reach, reach} : (range){-1, 1};
    }
    wanted = usable_range(wanted);
    double step = round_step((wanted.high - wanted.low) / USUAL_BANDS);
    if (shown->has_range) {
        scale->values = wanted;
    } else if (values->is_whole && step <= 1 && !is_diverging) {
        step = 1;
        scale->values = (range){round(wanted.low) - 0.5, round(wanted.high) + 0.5};
    } else {
        scale->values = (range){step * floor(wanted.low / step), step * ceil(wanted.high / step)};
    }
    scale->band_count = (int)lround((scale->values.high - scale->values.low) / step);
}

static label category_label(double value)
{
    return make_label("%s", category_name((int)lround(value)));
}

static colour_scale category_scale(bool is_cold)
{
    colour_scale scale = {.values = {-0.5, CATEGORY_COUNT - 0.5},
                          .band_count = CATEGORY_COUNT,
                          .class_label = category_label};
    for (int i = 0; i < CATEGORY_COUNT; i++) {
        scale.bands[1 + i] = category_colour(i, is_cold);
    }
    return scale;
}

static colour_scale alert_scale(void)
{
    colour_scale scale = {
        .values = {-0.5, ALERT_COUNT - 0.5}, .band_count = ALERT_COUNT, .class_label = alert_label};
    for (int i = 0; i < ALERT_COUNT; i++) {
        scale.bands[1 + i] = alert_colour(i);
    }
    return scale;
}

/* Degree Heating Weeks have the colour of the alert that they bring, which rises at every 4. */
static colour_scale heating_scale(void)
{
    static const int alerts[] = {0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7};
    const int top = (int)(sizeof alerts / sizeof alerts[0]) - 1;
    colour_scale scale = {.values = {0, top}, .band_count = top, .has_higher = true, .tick = 4};
    for (int i = 0; i <= top; i++) {
        scale.bands[1 + i] = alert_colour(alerts[i]);
    }
    return scale;
}

colour_scale choose_scale(const panel *shown, const double *shown_values, size_t count)
{
    const seaheat_excerpt *excerpt = shown->excerpt;
    if (shows(excerpt, "category")) {
        return category_scale(excerpt->is_cold);
    }
    if (shows_alerts(excerpt)) {
        return alert_scale();
    }
    if ((shows(excerpt, "dhw") || shows(excerpt, "dhw_max")) && !shown->has_range &&
        strcmp(excerpt->units, "degree_C week") == 0) {
        return heating_scale();
    }
    const spread values = measure_spread(shown_values, count);
    const bool is_diverging = shows(excerpt, "anomaly") || shows(excerpt, "hotspot") ||
                              shows(excerpt, "slope") || ends_with(excerpt->variable, "_trend");
    const bool is_amount =
        (excerpt->kind == SEAHEAT_RESULT_ANNUAL || strcmp(excerpt->units, "day") == 0) &&
        !shows(excerpt, "mmm");
    const bool grows_downward = values.all.low + values.all.high < 0; /* as cold intensities do */
    colour (*const amount)(double share) = excerpt->is_cold ? cold_colour : amount_colour;
    colour_scale scale = {.is_diverging = is_diverging};
    lay_out_bands(&scale, shown, &values, is_diverging);
    scale.has_lower = values.all.low < scale.values.low;
    scale.has_higher = values.all.high > scale.values.high;

    const double step = (scale.values.high - scale.values.low) / scale.band_count;
    const double reach = fmax(-scale.values.low, scale.values.high) + step / 2;
    const int last = scale.band_count + scale.has_lower + scale.has_higher - 1;
    for (int i = !scale.has_lower; i <= scale.band_count + scale.has_higher; i++) {
        const double middle = scale.values.low + (i - 0.5) * step;
        const double share = (i - !scale.has_lower) / fmax(last, 1);
        scale.bands[i] = is_diverging ? diverging_colour(0.5 + middle / reach / 2)
                         : is_amount  ? amount(grows_downward ? 1 - share : share)
                                      : temperature_colour(share);
    }
    return scale;
}

colour cell_colour(const colour_scale *scale, const seaheat_map *map, size_t cell)
{
    const double value = map->values[cell];
    if (!isfinite(value)) {
        return map->is_sea[cell] ? paper : land;
    }
    const range *values = &scale->values;
    if (value < values->low || value > values->high) {
        return scale->bands[value < values->low ? 0 : scale->band_count + 1];
    }
    if (value == 0 && scale->is_diverging) {
        return diverging_colour(0.5);
    }
    const double band = scale->band_count * (value - values->low) / (values->high - values->low);
    return scale->bands[1 + (int)fmin(band + 1e-9, scale->band_count - 1)];
}

/* The triangle for values beyond one end. `rise` is negative for the top one. */
static void draw_tip(cairo_t *canvas, box bar, double y, double rise, colour paint)
{
    cairo_move_to(canvas, bar.left, y);
    cairo_rel_line_to(canvas, bar.width / 2, rise);
    cairo_rel_line_to(canvas, bar.width / 2, -rise);
    use_colour(canvas, paint);
    cairo_fill_preserve(canvas);
    stroke_thinly(canvas);
}

/* A round step that falls on the edges of bands. */
static double tick_step(const colour_scale *scale)
{
    if (scale->tick > 0) {
        return scale->tick;
    }
    const double span = scale->values.high - scale->values.low;
    const double band = span / scale->band_count;
    const double step = round_step(fmax(span / 9, band));
    if (fabs(remainder(step / band, 1)) < 1e-6) {
        return step;
    }
    const bool has_round_bands = fabs(round_step(band) / band - 1) < 1e-6;
    return has_round_bands && scale->band_count <= 20 ? 2 * band : round_step(1.5 * step);
}

box bar_beside(box area)
{
    return (box){area.left + area.width + 9, area.top, 9, area.height};
}

void draw_colour_bar(cairo_t *canvas, const colour_scale *scale, box area, const panel *shown)
{
    const double tip = area.width;
    const box bar = {area.left, area.top + tip * scale->has_higher, area.width,
                     area.height - tip * (scale->has_higher + scale->has_lower)};
    /* Each band covers the rest of the bar, so that no seam shows between two. */
    for (int i = 0; i < scale->band_count; i++) {
        const double height = bar.height * (scale->band_count - i) / scale->band_count;
        fill_box(canvas, (box){bar.left, bar.top, bar.width, height}, scale->bands[1 + i]);
    }
    if (scale->has_lower) {
        draw_tip(canvas, bar, bar.top + bar.height, tip, scale->bands[0]);
    }
    if (scale->has_higher) {
        draw_tip(canvas, bar, bar.top, -tip, scale->bands[scale->band_count + 1]);
    }
    outline_box(canvas, bar);
    const frame axis = {.area = bar, .y = scale->values};
    if (scale->class_label) {
        draw_ticks(canvas, &axis, SIDE_RIGHT, 1, scale->class_label);
        return;
    }
    const double widest = draw_ticks(canvas, &axis, SIDE_RIGHT, tick_step(scale), NULL);
    /* The title has the whole name, for which a trend's bar has no room. */
    const seaheat_excerpt *excerpt = shown->excerpt;
    const char *name = ends_with(excerpt->variable, "_trend") ? "trend" : variable_name(excerpt);
    name_axis(canvas, fmin(area.left + area.width + widest + 15, PAGE_WIDTH - 6), area, name,
              excerpt->units);
}
