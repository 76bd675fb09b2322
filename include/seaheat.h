/*
 * libseaheat: exact climatologies and percentile thresholds from daily sea-surface temperature.
 *
 * Every job is one call that returns a status and, on failure, a message. The library never
 * prints, exits or reads the environment, and an output appears under its name only when complete.
 *
 * Option structs may grow at their end. Fill one with its initialiser, passing its size, and then
 * change what you need:
 *
 *     const char *paths[] = {"oisst/"};
 *     seaheat_input_options input;
 *     seaheat_input_options_init(&input, sizeof input);
 *     input.paths = paths;
 *     input.path_count = 1;
 *
 *     seaheat_output_options output;
 *     seaheat_output_options_init(&output, sizeof output);
 *     output.path = "climatology.nc";
 *
 *     seaheat_error error;
 *     if (seaheat_climatology(&input, NULL, &output, NULL, NULL, &error) != SEAHEAT_OK)
 *         fprintf(stderr, "%s\n", error.message);
 *
 * NULL in place of an option struct means its defaults. Strings and arrays stay the caller's.
 * Jobs may run side by side on several threads.
 */
#ifndef SEAHEAT_H
#define SEAHEAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SEAHEAT_API __attribute__((visibility("default")))

/* The library's version, such as "0.1.0". */
SEAHEAT_API const char *seaheat_version(void);

/* ---- Errors and limits --------------------------------------------------------------------- */

typedef enum {
    SEAHEAT_OK = 0,
    SEAHEAT_ERROR_USAGE = 1,   /* an option is wrong, whatever the input */
    SEAHEAT_ERROR_INPUT = 2,   /* the input is absent, or does not suit the job */
    SEAHEAT_ERROR_DAMAGED = 3, /* an input file is truncated, empty or corrupt */
    SEAHEAT_ERROR_OUTPUT = 4,  /* the output could not be written */
    SEAHEAT_ERROR_MEMORY = 5,  /* the machine, or the memory limit, has too little for the job */
    SEAHEAT_ERROR_BACKEND = 6, /* the back end is unavailable, or its device failed */
    SEAHEAT_CANCELLED = 7      /* the progress callback asked to stop */
} seaheat_status;

/* One line that names the file, the cause, and what mends it. */
typedef struct {
    char message[2048];
} seaheat_error;

#define SEAHEAT_MAX_CELLS 20000000000LL
#define SEAHEAT_MAX_AXIS_LENGTH 200000000 /* cells along a dimension, or in a curvilinear grid */
#define SEAHEAT_MAX_LAYERS 100000         /* members times levels */
#define SEAHEAT_MAX_NAMES 100000          /* regions, or sites */
#define SEAHEAT_MAX_STEPS 10000000        /* time steps in one file */
#define SEAHEAT_MAX_YEARS 2000            /* in a baseline */
#define SEAHEAT_MAX_HALF_WINDOW 365
#define SEAHEAT_MAX_RULE_DAYS 366 /* a least duration, or a gap to join or to fill */
#define SEAHEAT_MAX_PERCENTILES 16
#define SEAHEAT_MAX_MISSING_VALUES 8
#define SEAHEAT_MAX_MARKERS 8 /* that a report names */
#define SEAHEAT_AREA_NUMBERS 5
#define SEAHEAT_MAX_THREADS 1024
#define SEAHEAT_MAX_DEVICES 64

typedef struct {
    int month; /* from 1 */
    int day;   /* from 1 */
} seaheat_month_day;

typedef struct {
    int year;
    int month;
    int day;
} seaheat_date;

/* ---- How a job runs ------------------------------------------------------------------------ */

typedef enum {
    SEAHEAT_NOTE = 0,   /* a choice that was made for you */
    SEAHEAT_WARNING = 1 /* something that you may not expect, though the result is right */
} seaheat_severity;

typedef struct seaheat_ranks seaheat_ranks; /* see seaheat_ranks.h */

/* None of these changes a bit of the result. Callbacks come on the thread that called the job. */
typedef struct {
    size_t size;
    const char *backend; /* "auto" (or NULL), "cpu", "reference", "cuda", "hip" or "openmp" */
    const char *isa;     /* for "cpu": "avx512", "avx2" or "portable"; NULL: the best at hand */
    int threads;         /* 0: every core that this process may use, or up to 8 for a cold disk */
    const int *devices;  /* device numbers; none: all that are visible */
    size_t device_count;
    uint64_t memory_bytes; /* limit on the process's resident memory; 0: half of what is free */
    bool dry_run;          /* plan the job and fill the report, but compute and write nothing */
    /* Called about ten times a second. Return false to cancel the job. */
    bool (*progress)(void *user, const char *stage, double fraction);
    void (*message)(void *user, seaheat_severity severity, const char *text);
    void *user;
    /* Asked once a job is cancelled. Return true to keep its finished work for `resume`. */
    bool (*will_resume)(void *user);
    /* Goes on from the work that an unfinished job with these outputs has kept, if any, and keeps
     * this one's whatever happens. Fails if that job had other inputs or settings. */
    bool resume;
    /* The processes that share a climatology or detection from files. Threads and memory are then
     * those of each, and default to its share of the node. */
    seaheat_ranks *ranks;
    bool strict;      /* any warning fails the job, and no output appears */
    bool no_sync;     /* outputs are not forced to the disk before they get their names */
    char reserved[6]; /* so that a later field never lies in a caller's padding */
    /* What a batch system has granted, which may be less than it enforces. The defaults of threads
     * and memory stay within it. 0: nothing is known. */
    uint64_t granted_cores;       /* to each process */
    uint64_t granted_bytes;       /* to all of the job's processes on this node */
    uint64_t device_memory_bytes; /* the most that counts as free on each device; 0: all that is */
} seaheat_run_options;

SEAHEAT_API void seaheat_run_options_init(seaheat_run_options *options, size_t size);

/* netCDF-C is not thread-safe. Hold this lock around your own calls of it, or of HDF5, while a job
 * may run on another thread. It is not recursive, so start no job with it. */
SEAHEAT_API void seaheat_netcdf_lock(void);
SEAHEAT_API void seaheat_netcdf_unlock(void);

/* What a job did or, after a dry run, would do. Set `size` to sizeof(seaheat_report) first. */
typedef struct {
    size_t size;
    char variable[256];
    int first_year; /* of the baseline */
    int last_year;
    uint64_t cells;
    size_t slots;       /* days of the year in the output */
    size_t days;        /* that the job needs and has */
    size_t absent_days; /* that it needs and lacks */
    size_t files;       /* that hold those days */
    size_t skipped_files;
    char reader[16]; /* "direct", "library" or "mixed" */
    uint64_t bytes_read;
    uint64_t bytes_written; /* before compression */

    char backend[16];
    char isa[16]; /* empty unless the back end is "cpu" */
    size_t device_count;
    char devices[SEAHEAT_MAX_DEVICES][96];
    int threads;
    int ranks;

    /* The plan: `teams` teams of threads each take one tile of the grid at a time, and go through
     * the year in batches of slots. */
    uint64_t tiles;
    uint64_t tile_rows;
    uint64_t tile_columns;
    int teams;
    int batch_slots;
    uint64_t planned_memory_bytes;
    uint64_t peak_memory_bytes; /* of the process */

    /* The four middle stages overlap: each is the time that the average thread spent in it. */
    double catalog_seconds;
    double read_seconds;
    double transfer_seconds;
    double compute_seconds;
    double write_seconds;
    double total_seconds;

    /* Of detection alone. Its plan is that of the pass through the period, in batches of days, and
     * its baseline is known (`slots` is above 0) only where it made one climatology for all years.
     */
    seaheat_date first_day;
    seaheat_date last_day;
    double percentile;
    uint64_t events;        /* after a dry run, a guess: three for each cell and year */
    uint64_t scratch_bytes; /* of working files */

    /* With several ranks, bytes are their sum, and devices those of all. Threads, memory and
     * seconds are those of one: the one with the most. */
    uint64_t bytes_exchanged;

    /* What was left out, among the days that the job read. */
    uint64_t marker_values; /* impossible values that usually mark missing data, such as -999 */
    double markers[SEAHEAT_MAX_MARKERS]; /* the lowest of those, in ascending order */
    size_t marker_count;
    uint64_t flagged_values;  /* by their quality flags */
    uint64_t zero_land_cells; /* 0 on every day, and so land */

    size_t warnings; /* given to `message`, or that would have been */

    /* Of bytes_written, those that were copied into a mapped file. The others took pwrite. */
    uint64_t bytes_written_mapped;

    uint64_t bytes_inflated_on_devices; /* of bytes_read */

    uint64_t tracks; /* both are 0 without tracking */
    uint64_t objects;

    /* Tells the cells of one area mean from those of another, and is otherwise all 0. The numbers
     * are a file's `area_mean_cells` and then its `area_mean_distances`. */
    double area_mean_cells[SEAHEAT_AREA_NUMBERS];
} seaheat_report;

/* ---- Input --------------------------------------------------------------------------------- */

/* Of a CSV's dates, where they do not show it themselves. */
typedef enum {
    SEAHEAT_DATE_ORDER_EVIDENT = 0,
    SEAHEAT_DATE_ORDER_DMY = 1,
    SEAHEAT_DATE_ORDER_MDY = 2,
    SEAHEAT_DATE_ORDER_YMD = 3
} seaheat_date_order;

/* A water temperature is held to the range that water can have, and to the rules near freezing. */
typedef enum {
    SEAHEAT_QUANTITY_NAMED = 0, /* as its names say */
    SEAHEAT_QUANTITY_WATER = 1,
    SEAHEAT_QUANTITY_OTHER = 2 /* such as an anomaly that has kept the temperature's names */
} seaheat_quantity;

/* What a variable's names, of which any may be NULL, say that it is. NAMED where they do not. */
SEAHEAT_API seaheat_quantity seaheat_named_quantity(const char *name, const char *standard_name,
                                                    const char *long_name, const char *units);

typedef struct {
    size_t size;
    const char *const *paths; /* netCDF files or tables, and folders to search recursively */
    size_t path_count;
    const char *variable; /* NULL: the sea-surface temperature, found by its names */
    int level;            /* index on the level axis; -1: there must be at most one level */

    /* Keeps the cells where this variable equals mask_value or, if that is NaN, is at least 0.5. */
    const char *mask_variable;
    double mask_value;
    /* Makes a day missing in the cells where this variable reaches ice_limit (0.15). */
    const char *ice_variable;
    double ice_limit;

    /* In degrees. A region runs eastward from west to east, in either longitude convention. */
    bool has_region;
    double west, east, south, north;
    bool has_point; /* takes the sea cell nearest to this place */
    double longitude, latitude;
    bool area_mean; /* reduces the grid or region to one area-weighted series */

    double missing_values[SEAHEAT_MAX_MISSING_VALUES]; /* stored values that also mean missing */
    size_t missing_value_count;
    bool daily_mean;     /* averages the steps of each day */
    bool skip_bad_files; /* the days of a damaged file count as missing */
    bool library_reader; /* reads everything through netCDF-C: slower, with the same result */
    seaheat_date_order date_order;
    int fill_gaps; /* a cell's gaps of at most this many days are interpolated linearly */
    /* The least quality that a flagged value needs: "any", a level from "0" to "5", or GHRSST's
     * name for one. NULL: "low_quality", which is 3. */
    const char *quality;
    seaheat_quantity quantity;
    char reserved[4];

    /* docs/cells.md describes the rest. */
    const char *regions; /* a GeoJSON file, or a netCDF one as FILE or FILE:VARIABLE */
    const char *sites;   /* a CSV file, each of whose places takes the nearest sea cell */
    int member;          /* index on the ensemble's axis; -1: that axis is kept */
    bool all_levels;     /* keeps the level axis */
    char also_reserved[3];
} seaheat_input_options;

SEAHEAT_API void seaheat_input_options_init(seaheat_input_options *options, size_t size);

/* Whether a value stays under that `quality`, if its flag has this one of CF's flag_meanings. */
SEAHEAT_API seaheat_status seaheat_keeps_flag(const char *quality, const char *meaning,
                                              bool *is_kept, seaheat_error *error);

typedef struct {
    const char *const *items;
    size_t count;
} seaheat_text_list;

/* What an input holds. Dates read YYYY-MM-DD; text that the input lacks is empty. */
typedef struct {
    const char *variable;
    const char *units;
    const char *type;             /* "int16", "float32", ... */
    seaheat_text_list dimensions; /* those of the grid: two, one or none */
    uint64_t shape[2];
    uint64_t cells;
    uint64_t levels;
    double west, east, south, north; /* NaN without coordinates */

    const char *calendar;
    const char *first_date;
    const char *last_date;
    size_t days;                     /* with data */
    size_t steps_per_day;            /* the most on any day */
    size_t absent_day_count;         /* between the first and the last */
    seaheat_text_list absent_days;   /* each a date, or FIRST:LAST */
    seaheat_text_list repeated_days; /* each a date */

    size_t files;
    seaheat_text_list other_files;   /* netCDF, but passed over for lack of the variable */
    seaheat_text_list damaged_files; /* each "PATH: cause" */
    bool values_verified;            /* otherwise only headers were checked for damage */
    seaheat_text_list storage;       /* each way in which the files store the variable */
    const char *reader;              /* "direct", "library" or "mixed" */
    seaheat_text_list problems;      /* what else would stop a job with these options */
    uint64_t members;
} seaheat_inventory;

/* Describes an input, faults included. Every value is read, to find corrupt chunks, if `verify` is
 * set or there is less than a gibibyte of them. Free the inventory with the next function. */
SEAHEAT_API seaheat_status seaheat_inspect(const seaheat_input_options *input,
                                           const seaheat_run_options *run, bool verify,
                                           seaheat_inventory **inventory, seaheat_error *error);
SEAHEAT_API void seaheat_inventory_free(seaheat_inventory *inventory);

/* ---- Output -------------------------------------------------------------------------------- */

typedef enum {
    SEAHEAT_LAYOUT_CF = 0,     /* one netCDF-4 file */
    SEAHEAT_LAYOUT_MCC2026 = 1 /* a folder with one file a day, named MMDD.nc */
} seaheat_layout;

typedef struct {
    size_t size;
    const char *path; /* a name that ends in .csv makes a table, for a job of one cell */
    seaheat_layout layout;
    bool float32;        /* thresholds are then rounded away from the median */
    int compress;        /* deflate level, from 0 (none) to 9 */
    const char *command; /* recorded in the output, if not NULL */
} seaheat_output_options;

SEAHEAT_API void seaheat_output_options_init(seaheat_output_options *options, size_t size);

/* ---- Climatology --------------------------------------------------------------------------- */

/* Where percentile p lies among n sorted samples, counting from 0. */
typedef enum {
    SEAHEAT_METHOD_LINEAR = 0,         /* (n - 1) p */
    SEAHEAT_METHOD_HAZEN = 1,          /* n p - 1/2 */
    SEAHEAT_METHOD_MEDIAN_UNBIASED = 2 /* (n + 1/3) p - 2/3 */
} seaheat_method;

typedef enum {
    SEAHEAT_LEAP_DAY_AVERAGE = 0, /* 29 February is the average of its neighbours */
    SEAHEAT_LEAP_DAY_OMIT = 1
} seaheat_leap_day;

typedef enum {
    SEAHEAT_EDGES_RECORD = 0,  /* windows reach outside the baseline where the record has days */
    SEAHEAT_EDGES_BASELINE = 1 /* they stop at its ends */
} seaheat_edges;

/* What a threshold is the percentile of. */
typedef enum {
    SEAHEAT_POOL_VALUES = 0,
    SEAHEAT_POOL_ANOMALIES = 1 /* each from its own day's mean, to which the result is added */
} seaheat_pool;

/* The defaults are those of Hobday et al. (2016). docs/definitions.md gives the arithmetic. */
typedef struct {
    size_t size;
    bool has_baseline; /* otherwise every year in the input */
    int first_year;
    int last_year;
    bool has_days; /* otherwise the whole year. The range may wrap New Year. */
    seaheat_month_day first_day;
    seaheat_month_day last_day;
    int half_window;                             /* 5 days on each side */
    double percentiles[SEAHEAT_MAX_PERCENTILES]; /* 90 */
    size_t percentile_count;
    seaheat_method method;
    int smooth; /* odd width of the moving average, 31; 0: none */
    seaheat_leap_day leap_day;
    seaheat_edges edges;
    /* With fewer than these, mean and thresholds are missing. 0: half of the pool's dates that lie
     * in the record, and at most 30. */
    int min_samples;
    char reserved[4];
    /* Gives a result even where a window reaches into a season that the record never has. */
    bool keeps_season_ends;

    /* docs/baselines.md defines the rest, and tells which go together. */
    bool detrends; /* takes each cell's trend out, which detection adds to the curves again */
    bool is_like_heatwaver; /* lays the years out, fills holes and rounds as heatwaveR does */
    /* The next three are for detection with curves that are made on the way. */
    bool leaves_out;  /* no year of the baseline is judged by its own values */
    int moving_years; /* each year's baseline is that many before it; 0: one for all */
    bool is_centred;  /* or that many around it */
    char also_reserved[3];
    seaheat_pool pool;
} seaheat_climatology_options;

SEAHEAT_API void seaheat_climatology_options_init(seaheat_climatology_options *options,
                                                  size_t size);

/* Resets initialised `options` to "hobday", "heatwaver" or "mcc2026", and gives that preset's
 * layout. */
SEAHEAT_API seaheat_status seaheat_preset(const char *name, seaheat_climatology_options *options,
                                          seaheat_layout *layout, seaheat_error *error);

/* Computes the mean and thresholds of every cell and day of the year. `report` may be NULL. */
SEAHEAT_API seaheat_status seaheat_climatology(const seaheat_input_options *input,
                                               const seaheat_climatology_options *options,
                                               const seaheat_output_options *output,
                                               const seaheat_run_options *run,
                                               seaheat_report *report, seaheat_error *error);

/* ---- Detection ----------------------------------------------------------------------------- */

typedef enum {
    SEAHEAT_TREND_LINEAR = 0, /* least squares, with Student's t */
    SEAHEAT_TREND_SEN = 1     /* the median slope, with the Mann-Kendall test */
} seaheat_trend;

/* docs/detection.md defines events and annual statistics, and describes the outputs. */
typedef struct {
    size_t size;
    const char *climatology; /* a saved one; NULL: one is made on the way */
    double percentile;       /* which of its thresholds; NaN: the first. Below 50: cold spells */

    /* Name at least one. Each is netCDF unless its name ends in .csv. */
    const char *events;
    const char *annual;  /* the trends of X.csv go to X_trends.csv */
    const char *daily;   /* CSV only for one series */
    const char *scratch; /* a folder for working files; NULL: that of the first output */

    /* What is reported, of the events of the whole record; otherwise every day of the input. */
    bool has_period;
    seaheat_date first_day;
    seaheat_date last_day;
    int min_duration;    /* of a run beyond the threshold, 5 days */
    int max_gap;         /* between two runs of one event, 2 days */
    double min_coverage; /* the share of its days (0.9) that a year needs to count in a trend */
    /* In kelvin: the least distance of the threshold from a mean near freezing. 0 also makes frozen
     * water count as cold. NaN: 0.25, but 0 for curves like heatwaveR's. */
    double ice_margin;
    const char *save_climatology; /* where to keep the one that is made on the way, or NULL */

    /* In the input's units; NaN: none. The first takes the place of the percentile's threshold. A
     * day of a heatwave must also be above the second, and one of a cold spell below the third. */
    double threshold;
    double above;
    double below;

    /* For annual statistics. The season may wrap New Year, and then belongs to the year of its end.
     */
    seaheat_month_day season_first;
    seaheat_month_day season_last;
    seaheat_trend trend;
    bool has_season;   /* otherwise the calendar year */
    bool ranks_events; /* adds the columns "rank" and "return_period" */
    char reserved[2];

    /* docs/space.md defines these. Each counts as an output; the last two are always netCDF. */
    const char *coverage;
    const char *tracks;
    const char *objects;
    const char *labels;
    const char *latest;
    double min_area; /* of a patch, in square kilometres; 0 */
    double overlap;  /* the share of the smaller patch (0.5) that links two of consecutive days */
    int neighbours;  /* of a cell: 8, or 4 */
    bool links_touching; /* patches that have the same or neighbouring cells, whatever they share */
    bool updates; /* reads only what has changed since the last such run; docs/monitoring.md */
    char also_reserved[2];
} seaheat_detect_options;

SEAHEAT_API void seaheat_detect_options_init(seaheat_detect_options *options, size_t size);

/* Finds the marine heatwaves or cold spells of every cell. `climatology` is for one that is made on
 * the way, whose first percentile counts. Of `output`, the path and layout are not used. */
SEAHEAT_API seaheat_status seaheat_detect(const seaheat_input_options *input,
                                          const seaheat_climatology_options *climatology,
                                          const seaheat_detect_options *options,
                                          const seaheat_output_options *output,
                                          const seaheat_run_options *run, seaheat_report *report,
                                          seaheat_error *error);

/* Tracks the heatwaves in one file that seaheat_detect wrote for `daily`. `input` names it, and may
 * choose its cells. Of `options` it takes the period, `scratch` and those of tracking. */
SEAHEAT_API seaheat_status seaheat_track(const seaheat_input_options *input,
                                         const seaheat_detect_options *options,
                                         const seaheat_output_options *output,
                                         const seaheat_run_options *run, seaheat_report *report,
                                         seaheat_error *error);

/* ---- Coral stress -------------------------------------------------------------------------- */

/* docs/coral.md defines it. The maximum monthly mean is read from lines fitted to the baseline's
 * months, unless `mmm`, `mmm_file` or `mmm_values` gives it, in degrees Celsius. */
typedef struct {
    size_t size;
    int first_year; /* of the baseline, 1985 to 2012 */
    int last_year;
    double reference_year;    /* 1988.2857 */
    double mmm;               /* for all cells; NaN: none */
    const char *mmm_file;     /* holds "mmm" on the input's grid; or NULL */
    const double *mmm_values; /* one for each cell of the result, NaN where missing; or NULL */
    size_t mmm_count;
    /* What those values are of, or NULL. Its names, `quantity`, `level` and `area_mean_cells` are
     * held to the input as a climatology's are, and any `units` replace degrees Celsius. */
    const struct seaheat_curves *mmm_origin;
} seaheat_coral_options;

SEAHEAT_API void seaheat_coral_options_init(seaheat_coral_options *options, size_t size);

/* HotSpots, Degree Heating Weeks and bleaching alerts. Of `options` it takes `annual`, `daily`,
 * `scratch`, the period, the season, `trend` and `min_coverage`; the rest must stay as they are. */
SEAHEAT_API seaheat_status seaheat_coral(const seaheat_input_options *input,
                                         const seaheat_coral_options *coral,
                                         const seaheat_detect_options *options,
                                         const seaheat_output_options *output,
                                         const seaheat_run_options *run, seaheat_report *report,
                                         seaheat_error *error);

/* ---- Comparing results --------------------------------------------------------------------- */

typedef struct {
    seaheat_month_day day;
    uint64_t cell;     /* in the first climatology's order */
    const char *place; /* its coordinates, such as "lat -42.125, lon 147.375" */
} seaheat_position;

/* How one variable differs. Arrays of two are for the first climatology and the second. */
typedef struct {
    const char *names[2];
    uint64_t pairs; /* values that both have; without any, the figures are 0 */
    double rmse;
    double mean_daily_rmse;
    double worst_daily_rmse;
    seaheat_month_day worst_day;
    double largest;                 /* absolute difference */
    seaheat_position largest_at;    /* where that is above 0 */
    uint64_t missing[2];            /* values that this one lacks and the other has */
    seaheat_position first_missing; /* where there is one */
} seaheat_difference;

typedef struct {
    size_t days; /* that both have */
    uint64_t cells;
    bool is_reordered; /* the second has its axes swapped or reversed */
    const seaheat_difference *variables;
    size_t variable_count;
    /* What only this one has. Each day reads MM-DD, or FIRST:LAST. */
    seaheat_text_list unpaired_days[2];
    seaheat_text_list unpaired_variables[2];
} seaheat_comparison;

/* Compares two climatologies of either layout; one file of an mcc2026 folder will also do. Days are
 * paired by month and day, thresholds by percentile, and cells by their coordinates. Temperatures
 * are converted to the first's scale. It fails where grids or other units differ, or no day is in
 * both. Free the comparison with the next function. */
SEAHEAT_API seaheat_status seaheat_compare(const char *first, const char *second,
                                           const seaheat_run_options *run,
                                           seaheat_comparison **comparison, seaheat_error *error);
SEAHEAT_API void seaheat_comparison_free(seaheat_comparison *comparison);

/* ---- Excerpts of results ------------------------------------------------------------------- */

#define SEAHEAT_MAX_MAP_SIDE 1500

typedef enum {
    SEAHEAT_RESULT_CLIMATOLOGY = 0,
    SEAHEAT_RESULT_ANNUAL = 1,
    SEAHEAT_RESULT_DAILY = 2,
    SEAHEAT_RESULT_EVENTS = 3
} seaheat_result_kind;

typedef struct {
    size_t size;
    const char *path;     /* a climatology of either layout, or any output but a table of tracks */
    const char *variable; /* NULL: the main threshold, "days", "category" or "intensity_max" */

    /* For a map: of the last day or year that fits these. */
    bool has_year;
    int year;
    bool has_day;
    seaheat_month_day day;
    bool has_region; /* as in the input options */
    double west, east, south, north;

    /* For a series: of the nearest sea cell. A result of one cell always gives a series. */
    bool has_point;
    double longitude, latitude;
    const char *climatology; /* that a daily netCDF file was made with */
    bool has_period;         /* otherwise every day */
    seaheat_date first_day;
    seaheat_date last_day;

    const char *units; /* "K", "degC" or "degF", to convert temperatures to; NULL: the file's */

    /* Of a result that has several. Indexes count from 0. */
    const char *name; /* for a series: that of its site, region or station */
    int member;
    int level;
    bool has_member;
    bool has_level;
    bool all_levels; /* for one cell: a section of depth against time, in place of its series */
    char reserved[1];
    int track; /* of labels: a map of each cell's days in that one, with its path; or 0 */
} seaheat_excerpt_options;

SEAHEAT_API void seaheat_excerpt_options_init(seaheat_excerpt_options *options, size_t size);

/* Each array has rows * columns values. Stations are one row. Of a grid with a side longer than
 * SEAHEAT_MAX_MAP_SIDE it holds evenly spaced cells. */
typedef struct {
    size_t rows;
    size_t columns;
    const double *values;
    const bool *is_sea; /* even without a value, as a year without events has no intensity */
    bool has_places;    /* otherwise the next two count columns and rows */
    const double *longitudes;
    const double *latitudes;
    bool is_dated; /* a trend is not */
    seaheat_date date;
    const bool *is_incomplete; /* a year with too few valid days; NULL unless the map is of one */
    const double *p_values;    /* of a trend, where the file has them; otherwise NULL */
    const bool *is_outside;    /* the region, which a curvilinear grid overlaps; or NULL */
} seaheat_map;

/* Each array has a value for each of `count` consecutive days or years, or is NULL. Of a table of
 * events it has one for each event, which is dated by its peak. */
typedef struct {
    size_t count;
    const seaheat_date *dates;
    const double *values; /* daily temperatures, or the annual or coral variable */
    const double *means;  /* these two, unless annual, of events or of coral */
    const double *thresholds;
    const double *categories; /* if daily or of events; of coral, the alerts */
    double percentile;        /* NaN where unknown, as the place may be */
    double longitude, latitude;
    const bool *is_incomplete; /* if annual: the year has valid days, but too few */
    double trend, trend_p;     /* if annual: per year; NaN where there is none */
} seaheat_series;

/* Makes a map one of depth against time. Its rows are levels, and its columns days or years. In
 * place of latitudes it has the levels' coordinate. */
typedef struct {
    const seaheat_date *dates; /* of each column */
    const char *level_name;
    const char *level_units;
    bool is_downward;           /* the coordinate grows with depth */
    double longitude, latitude; /* NaN where unknown */
} seaheat_section;

/* The centre of a track on each of its days. */
typedef struct {
    size_t count;
    const double *longitudes;
    const double *latitudes;
    seaheat_date first_day;
    seaheat_date last_day;
} seaheat_path;

/* Missing values are NaN, and text that the file lacks is empty. The year in a climatology's dates
 * means nothing, nor do month and day in an annual result's. */
typedef struct {
    seaheat_result_kind kind;
    const char *variable;
    const char *long_name;
    const char *units;
    bool is_cold;           /* its categories are those of cold spells */
    const seaheat_map *map; /* one of these two is NULL */
    const seaheat_series *series;
    const seaheat_section *section; /* or NULL */
    const char *choice;       /* what it is of, such as "site Maria Island, member 2, depth 5" */
    const seaheat_path *path; /* of the map of a track; otherwise NULL */
    /* Of coverage, whose series has the fraction: that of each category. Otherwise NULL. */
    const double *shares[4];
    /* Of an annual result's years, which for a trend or a mean are the complete ones, or of a
     * series of events. */
    seaheat_date first_day, last_day;
    bool is_coral;
    bool omits_ice; /* days under ice are missing, so what never thaws looks like land */
    char reserved[6];
} seaheat_excerpt;

/* Reads a map or a series from one of seaheat's outputs, as for a picture. Free it with the next
 * function. */
SEAHEAT_API seaheat_status seaheat_read_excerpt(const seaheat_excerpt_options *options,
                                                const seaheat_run_options *run,
                                                seaheat_excerpt **excerpt, seaheat_error *error);
SEAHEAT_API void seaheat_excerpt_free(seaheat_excerpt *excerpt);

/* ---- Synthetic archives -------------------------------------------------------------------- */

typedef enum {
    SEAHEAT_PRODUCT_MCC2026 = 0, /* 721 x 1440 contiguous doubles, dated by their file's name */
    SEAHEAT_PRODUCT_OISST = 1,   /* 720 x 1440, packed and compressed as whole fields */
    SEAHEAT_PRODUCT_OSTIA = 2    /* 3600 x 7200, in kelvin, packed and compressed in tiles */
} seaheat_product;

#define SEAHEAT_SYNTH_MAX_ROWS 18001
#define SEAHEAT_SYNTH_MAX_COLUMNS 36000
#define SEAHEAT_SYNTH_HEATWAVE_LONGITUDE (-150.0)
#define SEAHEAT_SYNTH_HEATWAVE_LATITUDE 40.0

typedef struct {
    size_t size;
    const char *folder;
    seaheat_product product; /* whose names and storage the files have */
    int rows;                /* of a global grid; both 0: the product's own */
    int columns;
    int first_year;              /* 1991; from 1800, or for OSTIA from 1913 */
    int last_year;               /* 2020; up to 2200, or for OSTIA to 2048 */
    seaheat_month_day first_day; /* of each year, by default all. The range may wrap New Year. */
    seaheat_month_day last_day;
    uint64_t seed; /* 1 */
    /* Adds a heatwave around the place above. It peaks at 4 degrees on this date, and is above half
     * of that for 40 days. */
    bool has_heatwave;
    int heatwave_year;
    seaheat_month_day heatwave_day;
} seaheat_synth_options;

SEAHEAT_API void seaheat_synth_options_init(seaheat_synth_options *options, size_t size);

/* Writes one file a day of made-up temperatures, which depend only on seed, place and date. Each
 * appears as soon as it is complete. Nothing is written if that would replace a file which is not
 * itself labelled synthetic. */
SEAHEAT_API seaheat_status seaheat_synth(const seaheat_synth_options *options,
                                         const seaheat_run_options *run, seaheat_error *error);

#ifdef __cplusplus
}
#endif

#endif
