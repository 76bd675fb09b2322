/*
 * libseaheat on a caller's array, in host memory or on a GPU. The results are those that the same
 * values give in a file, to the bit.
 *
 *     seaheat_array sst;
 *     seaheat_array_init(&sst, sizeof sst);
 *     sst.values = temperatures;  // float[days][cells]
 *     sst.type = SEAHEAT_FLOAT32;
 *     sst.days = days;
 *     sst.cells = cells;
 *     sst.first_day = (seaheat_date){1991, 1, 1};
 *
 *     seaheat_curves curves;
 *     seaheat_curves_init(&curves, sizeof curves);
 *     curves.slots = SEAHEAT_MAX_SLOTS;
 *     curves.mean = mean;  // both double[SEAHEAT_MAX_SLOTS][cells]
 *     curves.thresholds[0] = threshold;
 *     status = seaheat_array_climatology(&sst, NULL, &curves, NULL, NULL, &error);
 *
 *     seaheat_detection *found;
 *     status = seaheat_array_detect(&sst, &curves, NULL, SEAHEAT_EVENTS, NULL, &found, NULL,
 *                                   &error);
 *     const double *durations = seaheat_detection_values(found, SEAHEAT_EVENTS, "duration");
 *
 * The conventions are those of seaheat.h.
 */
#ifndef SEAHEAT_ARRAY_H
#define SEAHEAT_ARRAY_H

#include "seaheat.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SEAHEAT_MAX_SLOTS 366 /* days of the year */
#define SEAHEAT_MAX_CURVES 19 /* the mean, the thresholds, the samples and the slope */
#define SEAHEAT_MAX_FLAG_TESTS 256

/* ---- Input --------------------------------------------------------------------------------- */

typedef enum {
    SEAHEAT_FLOAT64 = 0,
    SEAHEAT_FLOAT32 = 1,
    SEAHEAT_INT16 = 2
} seaheat_value_type;

/* What an array's latitudes and longitudes belong to. */
typedef enum {
    SEAHEAT_PLACES_OF_CELLS = 0,   /* both have one for each cell */
    SEAHEAT_LATITUDES_OF_ROWS = 1, /* and longitudes of columns */
    SEAHEAT_LATITUDES_OF_COLUMNS = 2
} seaheat_places;

/* Consecutive cells with all their days, a day at a time. */
typedef struct {
    uint64_t first_cell;
    uint64_t cells;
    uint64_t first_value; /* how many values of the file come before it */
} seaheat_stripe;

/* A cell's value on a day is values[day * day_stride + cell * cell_stride]. It is only read. */
typedef struct {
    size_t size;
    const void *values;
    seaheat_value_type type;
    size_t days;
    size_t cells;
    ptrdiff_t day_stride; /* both 0: `cells` and 1 */
    ptrdiff_t cell_stride;

    const char *calendar;      /* as CF names it; NULL: "standard" */
    seaheat_date first_day;    /* of consecutive days */
    const seaheat_date *dates; /* or each day's date, in any order; always in host memory */

    /* A value is missing if it is not finite, is missing_value, or lies outside the valid range.
     * Those three are given as stored. Otherwise it stands for value * scale + offset. */
    double missing_value; /* NaN: none, or for int16 -32768 */
    double valid_min;     /* both infinite */
    double valid_max;
    double scale; /* 1 */
    double offset;
    const char *units; /* may be NULL */

    /* Where `values` and the curves lie. A job first waits for all that is queued on that device
     * (with "openmp", the caller must), and its own work is done when it returns. */
    const char *device_backend; /* "cuda", "hip" or "openmp"; NULL: in host memory */
    int device;

    /* These may be NULL. The values are a water temperature unless they, or the units, say
     * otherwise. A job checks every value that it reads, wherever the array lies. One that its
     * quantity cannot have fails the job, unless it is a usual marker such as -999: that counts as
     * missing, and is in the report. A cell of water that is 0 for a year or more, and never
     * anything else, is land. */
    const char *name;
    const char *standard_name;
    const char *long_name;
    seaheat_quantity quantity;
    char reserved[4];
    double level; /* the depth of all cells, in metres; NaN: unknown */

    /* The options from here on are those of seaheat_input_options, and only for host memory. */
    int fill_gaps;
    char also_reserved[4];
    bool has_region;
    bool has_point;
    bool area_mean;
    bool daily_mean; /* `days` and `dates` are then those of steps */
    seaheat_places places;
    double west, east, south, north;
    double longitude, latitude;

    /* What those need to know. The cells lie in `rows` rows (1) of equal length. */
    size_t rows;
    const double *latitudes; /* in degrees */
    const double *longitudes;
    const double *areas;   /* of each cell, in any unit; NULL: as the places of a grid imply */
    const double *seconds; /* of each step since the start of its date; NULL: 0 */

    /* In place of `values` and its strides, for more than fits in memory: an open file of stripes,
     * which are listed in the order of their cells. The cells of none are missing. */
    const seaheat_stripe *stripes;
    size_t stripe_count;
    int descriptor;

    /* A part is some of a grid's cells, with a job of its own. What only the whole can tell is left
     * to the caller: whether water without units is in kelvin, whether the valid range leaves any
     * value, and the messages on markers and land, which the report still counts. */
    bool is_part;
    bool is_kelvin;
    char last_reserved[2];
} seaheat_array;

SEAHEAT_API void seaheat_array_init(seaheat_array *array, size_t size);

/* A region's window may run past the last longitude, and on from the first. */
typedef struct {
    size_t first_row;
    size_t first_column;
    size_t rows;
    size_t columns;
} seaheat_window;

/* The cells that a region or a point takes, or else all. They are the cells of every result, but an
 * area mean makes one of them. */
SEAHEAT_API seaheat_status seaheat_array_window(const seaheat_array *array, seaheat_window *window,
                                                seaheat_error *error);

/* ---- For those who hand over a large grid in stripes or parts ------------------------------ */

/* The cells that may bear on a result, whatever their values: the window of a region, or all that
 * are near enough to a point. */
SEAHEAT_API seaheat_status seaheat_array_reach(const seaheat_array *array, seaheat_window *window,
                                               seaheat_error *error);

/* For each cell of a region's window, or of all: whether it lies in the region, and the square
 * metres that the daily part gives it. */
SEAHEAT_API seaheat_status seaheat_array_taken(const seaheat_array *array, bool *is_taken,
                                               seaheat_error *error);
SEAHEAT_API seaheat_status seaheat_array_areas(const seaheat_array *array, double *areas,
                                               seaheat_error *error);

/* By its units or, for water without any, by its values. */
SEAHEAT_API seaheat_status seaheat_array_is_kelvin(const seaheat_array *array, bool *is_kelvin,
                                                   seaheat_error *error);

/* The bytes that the memory limit leaves this process now. Fails if they are fewer than `least`. */
SEAHEAT_API seaheat_status seaheat_check_room(const seaheat_run_options *run, uint64_t least,
                                              uint64_t *spare, seaheat_error *error);

/* ---- The rules for a file's variables, for those who read them by other means -------------- */

/* Bits for the ways in which these names, which may be NULL, fit the temperature of the sea. Of
 * several variables, a job takes the only one with the lowest bit that only one has. */
SEAHEAT_API int seaheat_temperature_signs(const char *name, const char *standard_name,
                                          const char *long_name, const char *units);

/* Whether its name alone makes a variable a quality flag of that temperature. */
SEAHEAT_API bool seaheat_is_named_as_flag(const char *name, const char *temperature);

/* A value fails that `quality` if, for one of the `count` tests, its flag has bits[i] under
 * masks[i]. `attributes` has a name and a text for each of the flag's, and then NULL. */
SEAHEAT_API seaheat_status seaheat_flag_tests(const char *quality, const char *name,
                                              const char *const *attributes,
                                              uint64_t masks[SEAHEAT_MAX_FLAG_TESTS],
                                              uint64_t bits[SEAHEAT_MAX_FLAG_TESTS], size_t *count,
                                              seaheat_error *error);

/* ---- Climatology --------------------------------------------------------------------------- */

/* The arrays are the caller's. Each holds slots * cells values, a slot at a time. */
typedef struct seaheat_curves {
    size_t size;
    double *mean;                                /* NaN where missing */
    double *thresholds[SEAHEAT_MAX_PERCENTILES]; /* one for each percentile */
    int32_t *samples;                            /* the values in each pool; may be NULL */

    /* Set `slots` to those that there is room for. A job sets it to those it wrote, and the rest.
     */
    size_t slots;
    seaheat_month_day days[SEAHEAT_MAX_SLOTS];
    size_t percentile_count;
    double percentiles[SEAHEAT_MAX_PERCENTILES];
    const char *calendar; /* NULL: whatever the input of detection has */
    const char *units;    /* the array's own string or, for water without one, as its values say */

    /* Those of the array, which a job copies. Detection refuses curves of another quantity or
     * level than its array's, as far as both tell. */
    const char *name;
    const char *standard_name;
    const char *long_name;
    double level;
    seaheat_quantity quantity;
    char reserved[4];
    size_t cells; /* 0: whatever detection has */

    /* Of detrended curves: an array of each cell's change in a year, and the baseline in whose
     * middle they hold. A job that detrends needs the array, and any other sets it to NULL. */
    double *slope;
    int first_year;
    int last_year;
    bool is_like_heatwaver;
    char also_reserved[7];

    /* As a file calls the mean, each threshold, the samples and any slope, in that order. Not after
     * a dry run. */
    char variable_names[SEAHEAT_MAX_CURVES][32];
    char long_names[SEAHEAT_MAX_CURVES][48];

    /* As in the job's report. Detection refuses the curves of another area's mean. */
    double area_mean_cells[SEAHEAT_AREA_NUMBERS];
} seaheat_curves;

SEAHEAT_API void seaheat_curves_init(seaheat_curves *climatology, size_t size);

/* An array on a device is worked on there, and neither it nor the curves reach the host. A dry run
 * needs no room in `climatology`, and tells how much to make. */
SEAHEAT_API seaheat_status seaheat_array_climatology(const seaheat_array *array,
                                                     const seaheat_climatology_options *options,
                                                     seaheat_curves *climatology,
                                                     const seaheat_run_options *run,
                                                     seaheat_report *report, seaheat_error *error);

/* ---- Detection ----------------------------------------------------------------------------- */

/* Each is one of the files of seaheat_detect, and has the same variables. */
typedef enum {
    /* A value for each event, by cell and then by start. Dates count days from the period's first,
     * and lie outside the period where an event does. */
    SEAHEAT_EVENTS = 1,
    SEAHEAT_ANNUAL = 2, /* years * cells values, a year at a time; a trend has one for each cell */
    SEAHEAT_DAILY = 4,  /* days * cells values, a day at a time */
    /* The first four of these need the cells' places or areas. */
    SEAHEAT_COVERAGE = 8, /* days * regions values, a day at a time */
    SEAHEAT_TRACKS = 16,  /* a value for each track */
    SEAHEAT_OBJECTS = 32, /* a value for each object */
    SEAHEAT_LABELS = 64,  /* "label" as the daily part, and "track" for each object */
    SEAHEAT_LATEST = 128, /* a value for each cell */
    /* Gives the daily part of an array in host memory all the columns of a daily CSV file. Each
     * cell counts its own events. */
    SEAHEAT_SERIES = 256
} seaheat_part;

typedef struct {
    seaheat_part part;
    const char *name;
    const char *long_name;
    const char *units; /* empty where unknown */
    bool is_whole;
    bool is_trend; /* or anything else that has one value for each cell */
    size_t count;
    double *values;           /* NaN where missing */
    const char *const *texts; /* in their place, or NULL */
} seaheat_variable;

/* All of it is in host memory. */
typedef struct {
    seaheat_date first_day; /* of the period */
    size_t days;
    size_t years;
    double percentile;
    size_t events;
    const seaheat_variable *const *variables;
    size_t variable_count;
    double ice_margin; /* as applied: 0 unless the array is a water temperature */
    int first_year;
    /* For each year, in days from first_day: where it or its season begins, and where that ends. */
    const double *year_bounds;
    ptrdiff_t latest_day; /* that of the latest part, in days from first_day */
} seaheat_detection;

/* Finds the marine heatwaves or cold spells of every cell, and gives the `parts` that are joined
 * with |. `options` names no file. An array on a device is worked on there, and only the results
 * reach the host. A dry run gives NULL. Free the result with the last function. */
SEAHEAT_API seaheat_status seaheat_array_detect(const seaheat_array *array,
                                                const seaheat_curves *climatology,
                                                const seaheat_detect_options *options, int parts,
                                                const seaheat_run_options *run,
                                                seaheat_detection **found, seaheat_report *report,
                                                seaheat_error *error);

/* The same with curves that are made on the way, as moving and left-out baselines must be. Their
 * first percentile counts. */
SEAHEAT_API seaheat_status seaheat_array_search(const seaheat_array *array,
                                                const seaheat_climatology_options *climatology,
                                                const seaheat_detect_options *options, int parts,
                                                const seaheat_run_options *run,
                                                seaheat_detection **found, seaheat_report *report,
                                                seaheat_error *error);

/* The annual and daily parts of seaheat_coral, for an array in host memory. */
SEAHEAT_API seaheat_status seaheat_array_coral(const seaheat_array *array,
                                               const seaheat_coral_options *coral,
                                               const seaheat_detect_options *options, int parts,
                                               const seaheat_run_options *run,
                                               seaheat_detection **found, seaheat_report *report,
                                               seaheat_error *error);

/* NULL where there is no such variable. */
SEAHEAT_API const double *seaheat_detection_values(const seaheat_detection *found,
                                                   seaheat_part part, const char *name);
SEAHEAT_API void seaheat_detection_free(seaheat_detection *found);

#ifdef __cplusplus
}
#endif

#endif
