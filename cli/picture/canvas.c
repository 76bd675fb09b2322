#include "picture/canvas.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char font[] = "DejaVu Sans";

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Removes the last UTF-8 character. */
static void shorten(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && continues_character(text[--length])) {
    }
    text[length] = '\0';
}

label make_label(const char *format, ...)
{
    label result;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof result.text) {
        shorten(result.text);
    }
    return result;
}

static label readable_units(const char *units)
{
    static const char *const spellings[][2] = {
        {"degree_C", "°C"},        {"degrees_C", "°C"},    {"degC", "°C"},
        {"deg_C", "°C"},           {"Celsius", "°C"},      {"degree_Celsius", "°C"},
        {"degrees_Celsius", "°C"}, {"degrees C", "°C"},    {"degree C", "°C"},
        {"degree_F", "°F"},        {"degF", "°F"},         {"kelvin", "K"},
        {"day", "days"},           {"year-1", "per year"}, {"1", ""},
        {"week", "weeks"},
    };
    label readable = {""};
    while (*units) {
        size_t length = strcspn(units, " ");
        label word = make_label("%.*s", (int)length, units);
        for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++) {
            const size_t known = strlen(spellings[i][0]);
            if (strncasecmp(units, spellings[i][0], known) == 0 && strchr(" ", units[known])) {
                word = make_label("%s", spellings[i][1]);
                length = known;
            }
        }
        readable = make_label("%s%s%s", readable.text, *readable.text ? " " : "", word.text);
        units += length + strspn(units + length, " ");
    }
    return readable;
}

static label capitalised(label words)
{
    words.text[0] = (char)toupper((unsigned char)words.text[0]);
    return words;
}

const char *variable_name(const seaheat_excerpt *excerpt)
{
    return *excerpt->long_name ? excerpt->long_name : excerpt->variable;
}

label quantity_label(const panel *shown, const char *name)
{
    const label units = readable_units(shown->excerpt->units);
    return capitalised(*units.text ? make_label("%s (%s)", name, units.text)
                                   : make_label("%s", name));
}

const char *month_name(int month)
{
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    return names[month - 1];
}

/* Text that cairo does not take for UTF-8 would spoil the whole canvas. It judges the name of a
 * font in the same way, and there a refusal does no harm. */
static label drawable(const char *text)
{
    label copy = make_label("%s", text);
    cairo_font_face_t *trial =
        cairo_toy_font_face_create(copy.text, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    const bool is_valid = cairo_font_face_status(trial) == CAIRO_STATUS_SUCCESS;
    cairo_font_face_destroy(trial);
    for (char *next = copy.text; *next; next++) {
        if (!isascii(*next) && !is_valid) {
            *next = '?';
        } else if (iscntrl((unsigned char)*next)) {
            *next = ' ';
        }
    }
    return copy;
}

static double text_width(cairo_t *canvas, const char *text)
{
    cairo_text_extents_t extents;
    cairo_text_extents(canvas, text, &extents);
    return extents.x_advance;
}

double draw_text(cairo_t *canvas, double x, double y, text_style style, const char *text)
{
    const double capital_height = 0.73;
    cairo_save(canvas);
    cairo_select_font_face(canvas, font, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(canvas, style.size);
    label kept = drawable(text);
    label fitted = kept;
    while (style.room > 0 && *kept.text && text_width(canvas, fitted.text) > style.room) {
        shorten(kept.text);
        fitted = make_label("%s\u2026", kept.text);
    }
    const double width = text_width(canvas, fitted.text);
    cairo_translate(canvas, x, y);
    cairo_rotate(canvas, style.is_upright ? -M_PI / 2 : 0);
    cairo_move_to(canvas, -width * style.alignment / 2, capital_height * style.size / 2);
    use_colour(canvas, ink);
    cairo_show_text(canvas, fitted.text);
    cairo_new_path(canvas);
    cairo_restore(canvas);
    return width;
}

void draw_title(cairo_t *canvas, const panel *shown, double left, label usual)
{
    const text_style style = {.size = 9.5, .room = PAGE_WIDTH - left - 6};
    const char *choice = shown->excerpt->choice;
    usual = *choice ? make_label("%s (%s)", usual.text, choice) : usual;
    draw_text(canvas, left, FRAME_TOP / 2.0 + 1, style,
              shown->title ? shown->title : capitalised(usual).text);
}

void use_colour(cairo_t *canvas, colour paint)
{
    cairo_set_source_rgb(canvas, (paint >> 16 & 255) / 255.0, (paint >> 8 & 255) / 255.0,
                         (paint & 255) / 255.0);
}

void hatch_box(cairo_t *canvas, box area)
{
    cairo_save(canvas);
    cairo_rectangle(canvas, area.left, area.top, area.width, area.height);
    cairo_clip(canvas);
    const int lines = (int)((area.width + area.height) / HATCH_SPACING);
    for (int i = 1; i <= lines; i++) {
        cairo_move_to(canvas, area.left + i * HATCH_SPACING, area.top);
        cairo_rel_line_to(canvas, -area.height, area.height);
    }
    use_colour(canvas, hatching_on(paper));
    cairo_set_line_width(canvas, 0.5);
    cairo_stroke(canvas);
    cairo_restore(canvas);
}

void draw_incomplete_key(cairo_t *canvas, double x, double y)
{
    const box swatch = {x, y - 3.5, 14, 7};
    hatch_box(canvas, swatch);
    draw_text(canvas, x + swatch.width + 4, y, (text_style){.size = 7.5}, "Incomplete year");
}

void fill_box(cairo_t *canvas, box area, colour paint)
{
    use_colour(canvas, paint);
    cairo_rectangle(canvas, area.left, area.top, area.width, area.height);
    cairo_fill(canvas);
}
