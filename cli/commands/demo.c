#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/run_flags.h"
#include "picture/picture.h"

static const seaheat_date first_day = {2019, 6, 1};
static const seaheat_date peak_day = {2019, 7, 17};
static const seaheat_date last_day = {2019, 8, 31};

typedef struct {
    const seaheat_run_options *run;
    const char *line;
    char *archive;
    char *climatology;
    char *events;
    char *daily;
    char *picture;
    seaheat_report curves;
    seaheat_report detection;
} demo;

static seaheat_month_day month_day(seaheat_date when)
{
    return (seaheat_month_day){when.month, when.day};
}

static seaheat_status make_archive(const demo *self, seaheat_error *error)
{
    seaheat_synth_options archive;
    seaheat_synth_options_init(&archive, sizeof archive);
    archive.folder = self->archive;
    archive.product = SEAHEAT_PRODUCT_OISST;
    archive.rows = 90;
    archive.columns = 180;
    /* The summer, and the 20 days on each side that its windows and smoothing draw on. */
    archive.first_day = (seaheat_month_day){5, 12};
    archive.last_day = (seaheat_month_day){9, 20};
    archive.has_heatwave = true;
    archive.heatwave_year = peak_day.year;
    archive.heatwave_day = month_day(peak_day);
    seaheat_run_options run = *self->run;
    run.no_sync = true; /* thousands of small files, which the next demo makes again */
    return seaheat_synth(&archive, &run, error);
}

static seaheat_status run_jobs(demo *self, seaheat_error *error)
{
    const char *const paths[] = {self->archive};
    seaheat_input_options input;
    seaheat_input_options_init(&input, sizeof input);
    input.paths = paths;
    input.path_count = 1;

    seaheat_output_options output;
    seaheat_output_options_init(&output, sizeof output);
    output.path = self->climatology;
    output.command = self->line;

    seaheat_climatology_options summer;
    seaheat_climatology_options_init(&summer, sizeof summer);
    summer.has_days = true;
    summer.first_day = month_day(first_day);
    summer.last_day = month_day(last_day);
    const seaheat_status status =
        seaheat_climatology(&input, &summer, &output, self->run, &self->curves, error);
    if (status != SEAHEAT_OK) {
        return status;
    }

    seaheat_detect_options search;
    seaheat_detect_options_init(&search, sizeof search);
    search.climatology = self->climatology;
    search.events = self->events;
    search.daily = self->daily;
    search.has_period = true;
    search.first_day = first_day;
    search.last_day = last_day;
    return seaheat_detect(&input, NULL, &search, &output, self->run, &self->detection, error);
}

/* The map on the day of the peak, above the series at its middle. Returns the exit code. */
static int draw_heatwave(const demo *self)
{
    const seaheat_excerpt_options map = {
        .size = sizeof map, .path = self->daily, .has_day = true, .day = month_day(peak_day)};
    const seaheat_excerpt_options series = {.size = sizeof series,
                                            .path = self->daily,
                                            .has_point = true,
                                            .longitude = SEAHEAT_SYNTH_HEATWAVE_LONGITUDE,
                                            .latitude = SEAHEAT_SYNTH_HEATWAVE_LATITUDE,
                                            .climatology = self->climatology};
    seaheat_excerpt *above = NULL;
    seaheat_excerpt *below = NULL;
    seaheat_error error;
    seaheat_status status = seaheat_read_excerpt(&map, self->run, &above, &error);
    if (status == SEAHEAT_OK) {
        status = seaheat_read_excerpt(&series, self->run, &below, &error);
    }
    int exit_code = conclude(status, &error);
    if (exit_code == EXIT_SUCCESS) {
        char *title = allocate_text("Marine heatwaves in a synthetic ocean, %d-%02d-%02d",
                                    peak_day.year, peak_day.month, peak_day.day);
        const panel panels[] = {{.excerpt = above, .title = title}, {.excerpt = below}};
        exit_code = save_picture(self->picture, PICTURE_PNG, panels, 2, USUAL_DPI / 2)
                        ? EXIT_SUCCESS
                        : EXIT_FAILURE;
        free(title);
    }
    seaheat_excerpt_free(above);
    seaheat_excerpt_free(below);
    return exit_code;
}

static void print_results(const demo *self)
{
    printf("The climatology of %zu files took %.1f s, and finding the %llu heatwaves of summer %d "
           "took %.1f s.\n\n",
           self->curves.files, self->curves.total_seconds,
           (unsigned long long)self->detection.events, peak_day.year,
           self->detection.total_seconds);
    printf("  Means and thresholds      %s\n"
           "  Heatwaves, one to a row   %s\n"
           "  Anomalies and categories  %s\n"
           "  The planted heatwave      %s\n\n",
           self->climatology, self->events, self->daily,
           can_draw() ? self->picture : "is not drawn, since this seaheat was built without cairo");
    printf("The same by hand:\n"
           "  seaheat climatology %s --days %02d-%02d:%02d-%02d -o %s\n",
           self->archive, first_day.month, first_day.day, last_day.month, last_day.day,
           self->climatology);
    printf("  seaheat detect %s --climatology %s \\\n"
           "      --period %d-%02d-%02d:%d-%02d-%02d --events %s --daily %s\n",
           self->archive, self->climatology, first_day.year, first_day.month, first_day.day,
           last_day.year, last_day.month, last_day.day, self->events, self->daily);
    printf("  seaheat plot %s --day %02d-%02d -o map.png\n"
           "  seaheat plot %s --point %g,%g --climatology %s -o series.png\n",
           self->daily, peak_day.month, peak_day.day, self->daily, SEAHEAT_SYNTH_HEATWAVE_LONGITUDE,
           SEAHEAT_SYNTH_HEATWAVE_LATITUDE, self->climatology);
}

static int perform(demo *self, bool talks)
{
    if (talks) {
        fprintf(stderr, "Making 30 synthetic summers, stored as OISST is, in %s.\n", self->archive);
    }
    seaheat_error error;
    seaheat_status status = make_archive(self, &error);
    if (status == SEAHEAT_OK) {
        status = run_jobs(self, &error);
    }
    int exit_code = conclude(status, &error);
    if (exit_code == EXIT_SUCCESS && can_draw()) {
        exit_code = draw_heatwave(self);
    }
    if (exit_code == EXIT_SUCCESS && talks) {
        print_results(self);
    }
    return exit_code;
}

static int run_demo(const arguments *given)
{
    run_settings run;
    if (!read_run_flags(given, &run)) {
        return EXIT_USAGE;
    }
    const char *folder = operand_count(given) > 0 ? operands(given)[0] : "seaheat-demo";
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        complain("%s: cannot write: %s", folder, strerror(errno));
        return EXIT_FAILURE;
    }
    demo self = {
        .run = &run.options,
        .line = command_line(given),
        .archive = allocate_text("%s/archive", folder),
        .climatology = allocate_text("%s/climatology.nc", folder),
        .events = allocate_text("%s/events.csv", folder),
        .daily = allocate_text("%s/daily.nc", folder),
        .picture = allocate_text("%s/heatwave.png", folder),
        .curves = {.size = sizeof(seaheat_report)},
        .detection = {.size = sizeof(seaheat_report)},
    };
    const int exit_code = perform(&self, !flag_text(given, "quiet"));
    free(self.archive);
    free(self.climatology);
    free(self.events);
    free(self.daily);
    free(self.picture);
    return exit_code;
}

const command demo_command = {
    .name = "demo",
    .usage = "[DIR]",
    .summary = "Make a small synthetic archive, then find and draw the heatwave in it.",
    .groups = {&thread_flags},
    .max_operands = 1,
    .run = run_demo,
};
