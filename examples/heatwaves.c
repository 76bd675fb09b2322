/* Finds the heatwave in thirty made-up years of two cells.
 *
 *     cc heatwaves.c $(pkg-config --cflags --libs seaheat) -lm */
#include <math.h>
#include <seaheat_array.h>
#include <stdio.h>

#define DAYS (30L * 365)
#define CELLS 2

static float sst[DAYS][CELLS];
static double mean[SEAHEAT_MAX_SLOTS][CELLS];
static double threshold[SEAHEAT_MAX_SLOTS][CELLS];

static void make_up_temperatures(void)
{
    for (int day = 0; day < DAYS; day++) {
        sst[day][0] = sst[day][1] = (float)(15 + 0.5 * sin(2.0 * day));
        sst[day][1] += day >= 9000 && day < 9020 ? 3.0F : 0.0F;
    }
}

/* Such as of absent days. Without a callback, a report still counts the warnings. */
static void print_warning(void *user, seaheat_severity severity, const char *text)
{
    if (severity == SEAHEAT_WARNING) {
        fprintf(user, "warning: %s\n", text);
    }
}

int main(void)
{
    make_up_temperatures();
    seaheat_array array;
    seaheat_array_init(&array, sizeof array);
    array.values = sst;
    array.type = SEAHEAT_FLOAT32;
    array.days = DAYS;
    array.cells = CELLS;
    array.calendar = "noleap";
    array.first_day = (seaheat_date){1991, 1, 1};

    seaheat_curves curves;
    seaheat_curves_init(&curves, sizeof curves);
    curves.slots = SEAHEAT_MAX_SLOTS;
    curves.mean = mean[0];
    curves.thresholds[0] = threshold[0];

    seaheat_run_options run;
    seaheat_run_options_init(&run, sizeof run);
    run.message = print_warning;
    run.user = stderr;

    seaheat_detection *found;
    seaheat_error error;
    if (seaheat_array_climatology(&array, NULL, &curves, &run, NULL, &error) != SEAHEAT_OK ||
        seaheat_array_detect(&array, &curves, NULL, SEAHEAT_EVENTS, &run, &found, NULL, &error) !=
            SEAHEAT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("1 January: mean %.2f, threshold %.2f\n", mean[0][0], threshold[0][0]);
    const double *cells = seaheat_detection_values(found, SEAHEAT_EVENTS, "cell");
    const double *starts = seaheat_detection_values(found, SEAHEAT_EVENTS, "date_start");
    const double *durations = seaheat_detection_values(found, SEAHEAT_EVENTS, "duration");
    for (size_t i = 0; i < found->events; i++) {
        printf("cell %.0f: %.0f days from day %.0f\n", cells[i], durations[i], starts[i]);
    }
    seaheat_detection_free(found);
    return 0;
}
