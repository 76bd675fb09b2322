#include "picture/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

#include "picture/canvas.h"

static const char font[] = "DejaVu Sans";
static const cairo_user_data_key_t diversion;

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

label readable_units(const char *units)
{
    static const char *const spellings[][2] = {
        {"degree_C", "°C"},        {"degrees_C", "°C"},    {"degC", "°C"},
        {"deg_C", "°C"},           {"Celsius", "°C"},      {"degree_Celsius", "°C"},
        {"degrees_Celsius", "°C"}, {"degrees C", "°C"},    {"degree C", "°C"},
        {"degree_F", "°F"},        {"degF", "°F"},         {"kelvin", "K"},
        {"day", "days"},           {"year-1", "per year"}, {"1", ""},
        {"week", "weeks"},         {"day-1", "per day"},   {"year", "years"},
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

label capitalised(label words)
{
    words.text[0] = (char)toupper((unsigned char)words.text[0]);
    return words;
}

const char *variable_name(const seaheat_excerpt *excerpt)
{
    return *excerpt->long_name ? excerpt->long_name : excerpt->variable;
}

const char *events_name(bool is_cold)
{
    return is_cold ? "marine cold spells" : "marine heatwaves";
}

bool shows(const seaheat_excerpt *excerpt, const char *variable)
{
    return strcmp(excerpt->variable, variable) == 0;
}

bool shows_alerts(const seaheat_excerpt *excerpt)
{
    return shows(excerpt, "alert") || shows(excerpt, "alert_7day") || shows(excerpt, "alert_max");
}

label alert_label(double value)
{
    const bool is_one = value >= 0 && value < ALERT_COUNT && value == floor(value);
    return make_label("%s", is_one ? alert_name((int)value) : "");
}

label subject_label(const seaheat_excerpt *excerpt)
{
    const bool is_of_events = excerpt->kind == SEAHEAT_RESULT_EVENTS || excerpt->path ||
                              (excerpt->kind == SEAHEAT_RESULT_ANNUAL && !excerpt->is_coral);
    return is_of_events
               ? make_label("%s: %s", events_name(excerpt->is_cold), variable_name(excerpt))
               : make_label("%s", variable_name(excerpt));
}

const char *month_name(int month)
{
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    return names[month - 1];
}

label day_label(seaheat_date when)
{
    return make_label("%d %.3s %d", when.day, month_name(when.month), when.year);
}

label span_label(seaheat_date first, seaheat_date last)
{
    return make_label(", %s to %s", day_label(first).text, day_label(last).text);
}

/* ---- Writing ------------------------------------------------------------------------------- */

/* Text that cairo does not take for UTF-8 would spoil the whole canvas. It judges the name of a
 * font in the same way, and there a refusal does no harm. */
static label drawable(const char *text)
{
    label copy = make_label("%s", text);
    cairo_font_face_t *trial =
        cairo_toy_font_face_create(copy.text, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    /* XML has no U+FFFE or U+FFFF. */
    const bool is_valid = cairo_font_face_status(trial) == CAIRO_STATUS_SUCCESS &&
                          !strstr(text, "\xef\xbf\xbe") && !strstr(text, "\xef\xbf\xbf");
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

static void use_font(cairo_t *canvas, double size)
{
    cairo_select_font_face(canvas, font, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(canvas, size);
}

double text_width(cairo_t *canvas, double size, const char *text)
{
    cairo_text_extents_t extents;
    use_font(canvas, size);
    cairo_text_extents(canvas, drawable(text).text, &extents);
    return extents.x_advance;
}

void divert_text(cairo_t *canvas, FILE *elements)
{
    cairo_set_user_data(canvas, &diversion, elements, NULL);
}

static void write_element(FILE *elements, point start, text_style style, const char *text)
{
    static const char *const anchors[] = {"start", "middle", "end"};
    fprintf(elements,
            "<text transform=\"translate(%.2f %.2f)%s\" font-family=\"%s, Verdana, sans-serif\" "
            "font-size=\"%.2f\" fill=\"#%06x\" text-anchor=\"%s\" xml:space=\"preserve\">",
            start.x, start.y, style.is_upright ? " rotate(-90)" : "", font, style.size, ink,
            anchors[style.alignment]);
    for (; *text; text++) {
        if (strchr("<>&", *text)) {
            fprintf(elements, "&#%d;", *text);
        } else {
            fputc(*text, elements);
        }
    }
    fputs("</text>\n", elements);
}

double draw_text(cairo_t *canvas, double x, double y, text_style style, const char *text)
{
    const double capital_height = 0.73;
    label kept = drawable(text);
    label fitted = kept;
    while (style.room > 0 && *kept.text &&
           text_width(canvas, style.size, fitted.text) > style.room) {
        shorten(kept.text);
        fitted = make_label("%s\u2026", kept.text);
    }
    const double width = text_width(canvas, style.size, fitted.text);
    FILE *elements = cairo_get_user_data(canvas, &diversion);
    point start = {0, capital_height * style.size / 2};
    cairo_save(canvas);
    cairo_translate(canvas, x, y);
    cairo_rotate(canvas, style.is_upright ? -M_PI / 2 : 0);
    if (elements) {
        cairo_user_to_device(canvas, &start.x, &start.y);
        write_element(elements, start, style, fitted.text);
    } else {
        cairo_move_to(canvas, -width * style.alignment / 2, start.y);
        use_font(canvas, style.size);
        use_colour(canvas, ink);
        cairo_show_text(canvas, fitted.text);
        cairo_new_path(canvas);
    }
    cairo_restore(canvas);
    return width;
}
