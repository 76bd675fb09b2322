#include "picture/axes.h"

#include <math.h>

double span_of(range values)
{
    return values.high - values.low;
}

double middle_of(range values)
{
    return (values.low + values.high) / 2;
}

int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void widen(range *values, double value)
{
    if (isfinite(value)) {
        *values = (range){fmin(values->low, value), fmax(values->high, value)};
    }
}

range usable_range(range values)
{
    const double limit = 1e100;
    if (values.low > values.high) {
        return (range){0, 1};
    }
    values = (range){fmin(fmax(values.low, -limit), limit), fmin(fmax(values.high, -limit), limit)};
    const double size = fmax(fabs(values.low), fabs(values.high));
    if (values.high - values.low > 1e-6 * size + 1 / limit) {
        return values;
    }
    const double margin = fmax(1, size / 100);
    return (range){values.low == 0 ? 0 : values.low - margin, values.high + margin};
}

double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    const double digit = least / power - 1e-9;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

/* Cairo's coordinates overflow far outside the page. */
static double share_of(range values, double value)
{
    return fmin(fmax((value - values.low) / (values.high - values.low), -500), 500);
}

double frame_x(const frame *plot, double x)
{
    return plot->area.left + plot->area.width * share_of(plot->x, x);
}

double frame_y(const frame *plot, double y)
{
    return plot->area.top + plot->area.height * (1 - share_of(plot->y, y));
}

void clip_to_frame(cairo_t *canvas, const frame *plot)
{
    cairo_rectangle(canvas, plot->area.left, plot->area.top, plot->area.width, plot->area.height);
    cairo_clip(canvas);
}

double draw_tick(cairo_t *canvas, const frame *plot, side edge, double value, const char *text)
{
    const box *area = &plot->area;
    const double outward = edge == SIDE_LEFT ? -1 : edge == SIDE_RIGHT;
    const double downward = edge == SIDE_BOTTOM;
    const double x = edge == SIDE_BOTTOM ? frame_x(plot, value)
                                         : area->left + (edge == SIDE_RIGHT) * area->width;
    const double y = edge == SIDE_BOTTOM ? area->top + area->height : frame_y(plot, value);
    cairo_move_to(canvas, x, y);
    cairo_rel_line_to(canvas, outward * TICK_LENGTH, downward * TICK_LENGTH);
    stroke_thinly(canvas);
    const text_style style = {.size = SMALL_TEXT,
                              .alignment = edge == SIDE_BOTTOM ? ALIGN_CENTRE
                                           : edge == SIDE_LEFT ? ALIGN_END
                                                               : ALIGN_START};
    return draw_text(canvas, x + outward * (TICK_LENGTH + 2), y + downward * (TICK_LENGTH + 6),
                     style, text);
}

/* With as many decimals as its neighbours, and a true minus sign. */
static label number_label(double value, double step)
{
    const char *sign = value < 0 ? "\u2212" : "";
    const int decimals = (int)fmax(-floor(log10(step) + 1e-9), 0);
    return decimals > 5 || step > 1e6 ? make_label("%s%.7g", sign, fabs(value))
                                      : make_label("%s%.*f", sign, decimals, fabs(value));
}

double draw_ticks(cairo_t *canvas, const frame *plot, side edge, double step,
                  label (*spell)(double value))
{
    const range values = edge == SIDE_BOTTOM ? plot->x : plot->y;
    /* Rounding may put a tick just outside. */
    const double slack = 1e-3 * (values.high - values.low) / step;
    double widest = 0;
    for (long i = lround(ceil(values.low / step - slack)); (double)i <= values.high / step + slack;
         i++) {
        const double value = (double)i * step;
        const label text = spell ? spell(value) : number_label(value, step);
        widest = fmax(widest, draw_tick(canvas, plot, edge, value, text.text));
    }
    return widest;
}

void draw_left_axis(cairo_t *canvas, const frame *plot, label (*spell)(double value),
                    const char *name, const char *units)
{
    const double widest =
        draw_ticks(canvas, plot, SIDE_LEFT, round_step(span_of(plot->y) / 8), spell);
    name_axis(canvas, fmax(FRAME_LEFT - widest - 15, 6), plot->area, name, units);
}

frame start_chart(cairo_t *canvas, const panel *shown, range x, range values, const char *quantity)
{
    values = usable_range(values);
    const double margin = 0.05 * (values.high - values.low);
    const range padded = {values.low == 0 ? 0 : values.low - margin,
                          values.high == 0 ? 0 : values.high + margin};
    const frame plot = {{FRAME_LEFT, FRAME_TOP, PAGE_WIDTH - FRAME_LEFT - 16, 168},
                        x,
                        shown->has_range ? usable_range((range){shown->low, shown->high}) : padded};
    const bool is_named = shows_alerts(shown->excerpt); /* alert 4 is Level 2 */
    draw_left_axis(canvas, &plot, is_named ? alert_label : NULL, is_named ? "" : quantity,
                   shown->excerpt->units);
    return plot;
}

label latitude_label(double degrees)
{
    return make_label("%.6g°%s", fabs(degrees), degrees > 0 ? "N" : degrees < 0 ? "S" : "");
}

label longitude_label(double degrees)
{
    const double east = remainder(degrees, 360);
    const bool has_side = east != 0 && fabs(east) != 180;
    return make_label("%.6g°%s", fabs(east), !has_side ? "" : east > 0 ? "E" : "W");
}

label place_label(double longitude, double latitude)
{
    if (isnan(longitude) || isnan(latitude)) {
        return (label){""};
    }
    return make_label(" at %s, %s", latitude_label(latitude).text, longitude_label(longitude).text);
}

bool shade_gaps(cairo_t *canvas, const frame *plot, const seaheat_series *series)
{
    bool has_any = false;
    for (size_t day = 0; day < series->count; day++) {
        if (isnan(series->values[day])) {
            cairo_rectangle(canvas, frame_x(plot, (double)day - 0.5), plot->area.top,
                            frame_x(plot, 1) - frame_x(plot, 0), plot->area.height);
            has_any = true;
        }
    }
    use_colour(canvas, unknown);
    cairo_fill(canvas);
    return has_any;
}
