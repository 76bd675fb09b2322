#include "picture/picture.h"

#include <cairo-svg.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"
#include "picture/panels.h"
#include "saving.h"

bool can_draw(void)
{
    return true;
}

static double panel_height(const panel *shown)
{
    return shown->excerpt->map && !shown->excerpt->section ? map_height(shown) : SERIES_HEIGHT;
}

static cairo_status_t draw_panels(cairo_surface_t *surface, double scale, const panel *panels,
                                  const double *heights, size_t count, int dpi)
{
    cairo_t *canvas = cairo_create(surface);
    /* Unhinted text is as wide at any resolution, and grey edges suit any screen or print. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(canvas, options);
    cairo_font_options_destroy(options);

    use_colour(canvas, paper);
    cairo_paint(canvas);
    cairo_scale(canvas, scale, scale);
    for (size_t i = 0; i < count; i++) {
        if (panels[i].excerpt->section) {
            draw_section(canvas, &panels[i], dpi);
        } else if (panels[i].excerpt->map) {
            draw_map(canvas, &panels[i], dpi);
        } else if (panels[i].excerpt->kind == SEAHEAT_RESULT_ANNUAL) {
            draw_years(canvas, &panels[i]);
        } else if (panels[i].excerpt->shares[0]) {
            draw_coverage(canvas, &panels[i]);
        } else if (!panels[i].excerpt->series->means) {
            draw_stress(canvas, &panels[i]);
        } else {
            draw_days(canvas, &panels[i]);
        }
        cairo_translate(canvas, 0, heights[i]);
    }
    const cairo_status_t status = cairo_status(canvas);
    cairo_destroy(canvas);
    return status;
}

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned count)
{
    return fwrite(bytes, 1, count, stream) == count ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

/* To a stream in memory. */
static cairo_status_t render(FILE *stream, picture_format format, const panel *panels, size_t count,
                             int dpi)
{
    double *heights = allocated(calloc(count, sizeof *heights));
    double height = 0;
    for (size_t i = 0; i < count; i++) {
        heights[i] = panel_height(&panels[i]);
        height += heights[i];
    }
    const double scale = format == PICTURE_PNG ? dpi / 72.0 : 1;
    cairo_surface_t *surface =
        format == PICTURE_PNG
            ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(PAGE_WIDTH * scale),
                                         (int)lround(height * scale))
            : cairo_svg_surface_create_for_stream(write_bytes, stream, PAGE_WIDTH, ceil(height));
    cairo_status_t status = draw_panels(surface, scale, panels, heights, count, dpi);
    if (status == CAIRO_STATUS_SUCCESS && format == PICTURE_PNG) {
        status = cairo_surface_write_to_png_stream(surface, write_bytes, stream);
    }
    cairo_surface_finish(surface);
    status = status == CAIRO_STATUS_SUCCESS ? cairo_surface_status(surface) : status;
    cairo_surface_destroy(surface);
    free(heights);
    return status;
}

bool save_picture(const char *path, picture_format format, const panel *panels, size_t count,
                  int dpi)
{
    char *bytes = NULL;
    size_t byte_count = 0;
    FILE *stream = allocated(open_memstream(&bytes, &byte_count));
    const cairo_status_t status = render(stream, format, panels, count, dpi);
    int cause = fclose(stream) == 0 ? 0 : ENOMEM;
    if (status != CAIRO_STATUS_SUCCESS) {
        complain("%s: cannot draw: %s", path, cairo_status_to_string(status));
    } else if (cause != 0 || (cause = save_file(path, bytes, byte_count, true)) != 0) {
        complain("%s: cannot write: %s", path, strerror(cause));
    }
    free(bytes);
    return status == CAIRO_STATUS_SUCCESS && cause == 0;
}
