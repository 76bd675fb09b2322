/* One cell's events as lollipops: a stem at each peak, with a head in its category's colour. */
#include <math.h>
#include <stdlib.h>

#include "console.h"
#include "picture/panels.h"

/* A table may be on any calendar, so the axis gives every month the room of the longest. */
enum {
    MONTH_DAYS = 31,
    YEAR_DAYS = 12 * MONTH_DAYS
};

static const line_style stem_line = {0.7, .paint = 0x707070};

static int day_in_year(seaheat_date when)
{
    return (when.month - 1) * MONTH_DAYS + when.day - 1;
}

static int days_between(seaheat_date first, seaheat_date last)
{
    return (last.year - first.year) * YEAR_DAYS + day_in_year(last) - day_in_year(first);
}

static void draw_date_axis(cairo_t *canvas, const frame *plot, seaheat_date first, int count)
{
    seaheat_date *dates = allocated(malloc((size_t)count * sizeof *dates));
    for (int i = 0; i < count; i++) {
        const int day = day_in_year(first) + i;
        dates[i] = (seaheat_date){first.year + day / YEAR_DAYS, day % YEAR_DAYS / MONTH_DAYS + 1,
                                  day % MONTH_DAYS + 1};
    }
    draw_time_axis(canvas, plot, dates, (size_t)count, true);
    free(dates);
}

static point head_of(const frame *plot, const seaheat_excerpt *excerpt, size_t event)
{
    const seaheat_series *series = excerpt->series;
    return (point){frame_x(plot, days_between(excerpt->first_day, series->dates[event])),
                   frame_y(plot, series->values[event])};
}

/* The higher categories lie on top. Returns a bit for each that it has drawn. */
static unsigned draw_lollipops(cairo_t *canvas, const frame *plot, const seaheat_excerpt *excerpt)
{
    const seaheat_series *series = excerpt->series;
    const double radius = series->count > 200 ? 1.8 : 2.8;
    unsigned drawn = 0;
    for (size_t i = 0; i < series->count; i++) {
        const point head = head_of(plot, excerpt, i);
        if (isfinite(series->values[i])) {
            cairo_move_to(canvas, head.x, frame_y(plot, 0));
            cairo_line_to(canvas, head.x, head.y);
        }
    }
    stroke_as(canvas, stem_line);
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        for (size_t i = 0; i < series->count; i++) {
            const double own = fmin(fmax(series->categories[i], 0), CATEGORY_COUNT - 1);
            if (isfinite(series->values[i]) && lround(own) == category) {
                draw_dot(canvas, head_of(plot, excerpt, i), radius,
                         category_colour(category, excerpt->is_cold));
                drawn |= 1U << category;
            }
        }
    }
    return drawn;
}

/* Beyond its head, where no other stands. */
static void date_largest(cairo_t *canvas, const frame *plot, const seaheat_excerpt *excerpt)
{
    const seaheat_series *series = excerpt->series;
    const int sign = shows(excerpt, "rank") ? -1 : 1;
    size_t largest = 0;
    for (size_t i = 0; i < series->count; i++) {
        largest =
            sign * fabs(series->values[i]) > sign * fabs(series->values[largest]) ? i : largest;
    }
    const double value = series->values[largest];
    const point head = head_of(plot, excerpt, largest);
    const label text = day_label(series->dates[largest]);
    const double reach = text_width(canvas, SMALL_TEXT, text.text) / 2 + 3;
    const box *area = &plot->area;
    const point spot = {fmin(fmax(head.x, area->left + reach), area->left + area->width - reach),
                        head.y + (value < 0 ? 9 : -9)};
    if (isfinite(value) && spot.y > area->top + 4 && spot.y < area->top + area->height - 4) {
        draw_text(canvas, spot.x, spot.y, (text_style){SMALL_TEXT, .alignment = ALIGN_CENTRE},
                  text.text);
    }
}

void draw_events(cairo_t *canvas, const panel *shown)
{
    const seaheat_excerpt *excerpt = shown->excerpt;
    const seaheat_series *series = excerpt->series;
    const double room_for_date = 1.07;
    range values = {0, 0};
    for (size_t i = 0; i < series->count; i++) {
        widen(&values, room_for_date * series->values[i]);
    }
    const int days = days_between(excerpt->first_day, excerpt->last_day) + 1;
    const frame plot = start_chart(canvas, shown, (range){-0.01 * days, 1.01 * days}, values,
                                   variable_name(excerpt));
    cairo_save(canvas);
    clip_to_frame(canvas, &plot);
    const unsigned drawn = draw_lollipops(canvas, &plot, excerpt);
    cairo_restore(canvas);
    date_largest(canvas, &plot, excerpt);

    draw_date_axis(canvas, &plot, excerpt->first_day, days);
    outline_box(canvas, plot.area);
    legend keys = series_legend(canvas);
    for (int category = 0; category < CATEGORY_COUNT; category++) {
        if (drawn >> category & 1) {
            const char *name = category ? category_name(category) : "No category";
            draw_dot(canvas, centre_of_box(add_key(&keys, SQUARE_KEY, name)), 2.8,
                     category_colour(category, excerpt->is_cold));
        }
    }
    draw_title(canvas, shown, FRAME_LEFT,
               make_label("%s%s", subject_label(excerpt).text,
                          place_label(series->longitude, series->latitude).text));
}
