#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/job_flags.h"
#include "flags/values.h"
#include "picture/picture.h"

static const flag_group picture_flags = {
    "Picture:",
    (const flag[]){
        {.name = "output", .value = "PICTURE", .help = "the .png or .svg to write", .letter = 'o'},
        {.name = "var",
         .value = "NAME",
         .help = "the variable (default: threshold, days or category)"},
        {.name = "level",
         .value = "INDEX|all",
         .help = "which level, or one cell's depths against time"},
        {.name = "member", .value = "INDEX", .help = "which member of an ensemble"},
        {.name = "title", .value = "TEXT", .help = "in place of the usual one; may be empty"},
        {.name = "units", .value = "K|degC|degF", .help = "convert temperatures to these"},
        {.name = "range", .value = "LOW,HIGH", .help = "of the colour bar or the vertical axis"},
        {.name = "dpi", .value = "300", .help = "pixels to the inch; the width is 7 inches"},
        {.name = "quiet", .help = "print only warnings and errors", .letter = 'q'},
        {0},
    }};

static const flag_group map_flags = {
    "A map:",
    (const flag[]){
        {.name = "day", .value = "[YYYY-]MM-DD", .help = "its day (default: the last)"},
        {.name = "year", .value = "YYYY", .help = "its year (default: the last)"},
        {.name = "region", .value = "W,E,S,N", .help = "only this box, in degrees"},
        {.name = "track", .value = "N", .help = "of labels: that one's footprint and path"},
        {0},
    }};

static const flag_group series_flags = {
    "A series:",
    (const flag[]){
        {.name = "name", .value = "NAME", .help = "of that site, region or station"},
        {.name = "point", .value = "LON,LAT", .help = "of the nearest sea cell"},
        {.name = "climatology", .value = "FILE", .help = "that a daily netCDF file was made with"},
        {.name = "period",
         .value = "FIRST:LAST",
         .help = "two dates (default: around the strongest event)"},
        {0},
    }};

static bool read_date(const arguments *given, seaheat_excerpt_options *options)
{
    const char *text = flag_text(given, "day");
    int parts[3] = {0};
    const size_t count = text ? parse_integers(text, '-', 2, 3, parts) : 0;
    options->has_day = text;
    options->has_year = flag_text(given, "year");
    if (text && (count == 0 || (count == 3 && options->has_year))) {
        return wrong_value(given, "day",
                           options->has_year ? "MM-DD beside --year" : "MM-DD or YYYY-MM-DD");
    }
    options->has_year |= count == 3;
    options->year = parts[0];
    options->day = (seaheat_month_day){parts[count == 3], parts[1 + (count == 3)]};
    return flag_integer(given, "year", -99999, 99999, &options->year);
}

static bool read_excerpt_flags(const arguments *given, seaheat_excerpt_options *options)
{
    input_settings input;
    if (!read_input_flags(given, &input)) {
        return false;
    }
    const seaheat_input_options *place = &input.options;
    *options = (seaheat_excerpt_options){
        .size = sizeof *options,
        .path = place->paths[0],
        .variable = place->variable,
        .has_region = place->has_region,
        .west = place->west,
        .east = place->east,
        .south = place->south,
        .north = place->north,
        .has_point = place->has_point,
        .longitude = place->longitude,
        .latitude = place->latitude,
        .climatology = flag_text(given, "climatology"),
        .has_period = flag_text(given, "period"),
        .units = flag_text(given, "units"),
        .name = flag_text(given, "name"),
        .member = place->member,
        .level = place->level,
        .has_member = place->member >= 0,
        .has_level = place->level >= 0,
        .all_levels = place->all_levels,
    };
    return read_date(given, options) && flag_integer(given, "track", 1, INT_MAX, &options->track) &&
           flag_period(given, "period", &options->first_day, &options->last_day);
}

static bool read_panel_flags(const arguments *given, panel *shown)
{
    const char *range = flag_text(given, "range");
    double ends[2] = {0};
    if (range && (!parse_numbers(range, ',', 2, 2, ends) || ends[0] >= ends[1])) {
        return wrong_value(given, "range", "a lower and a higher number, such as -3,3");
    }
    *shown = (panel){.title = flag_text(given, "title"),
                     .has_range = range,
                     .low = ends[0],
                     .high = ends[1],
                     .shows_every_day = flag_text(given, "period")};
    return true;
}

static bool read_format(const char *path, picture_format *format)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    if (!extension || (strcasecmp(extension, ".png") != 0 && strcasecmp(extension, ".svg") != 0)) {
        complain("name the picture with -o, as NAME.png or NAME.svg");
        return false;
    }
    *format = strcasecmp(extension, ".png") == 0 ? PICTURE_PNG : PICTURE_SVG;
    return true;
}

static bool may_replace(const char *path, const seaheat_excerpt_options *options)
{
    const char *const inputs[] = {options->path, options->climatology};
    struct stat output;
    if (stat(path, &output) != 0) {
        return true;
    }
    if (!S_ISREG(output.st_mode)) {
        complain("%s: is not a regular file; name another output", path);
        return false;
    }
    for (size_t i = 0; i < sizeof inputs / sizeof inputs[0]; i++) {
        struct stat input;
        if (inputs[i] && stat(inputs[i], &input) == 0 && input.st_ino == output.st_ino &&
            input.st_dev == output.st_dev) {
            complain("%s: is an input, and is never overwritten; name another output", path);
            return false;
        }
    }
    return true;
}

static int run_plot(const arguments *given)
{
    const char *path = flag_text(given, "output");
    seaheat_excerpt_options options;
    panel shown;
    picture_format format;
    int dpi = USUAL_DPI;
    if (!read_format(path, &format) || !read_excerpt_flags(given, &options) ||
        !read_panel_flags(given, &shown) || !flag_integer(given, "dpi", 36, 1200, &dpi)) {
        return EXIT_USAGE;
    }
    if (!may_replace(path, &options)) {
        return EXIT_FAILURE;
    }
    seaheat_run_options run;
    seaheat_run_options_init(&run, sizeof run);
    console_attach(&run, flag_text(given, "quiet"));
    seaheat_excerpt *excerpt = NULL;
    seaheat_error error;
    const int exit_code = conclude(seaheat_read_excerpt(&options, &run, &excerpt, &error), &error);
    if (exit_code != EXIT_SUCCESS) {
        return exit_code;
    }
    shown.excerpt = excerpt;
    const bool is_saved = save_picture(path, format, &shown, 1, dpi);
    seaheat_excerpt_free(excerpt);
    return is_saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command plot_command = {
    .name = "plot",
    .usage = "FILE -o PICTURE.png|.svg",
    .summary = "Draw a map or a series, from any result but a table of events or tracks.",
    .groups = {&picture_flags, &map_flags, &series_flags},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_plot,
};
