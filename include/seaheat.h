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
 * Jobs may run side by side on several threads, but netCDF-C is not thread-safe: do not call it
 * yourself while one runs.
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
#define SEAHEAT_MAX_YEARS 2000 /* in a baseline */
#define SEAHEAT_MAX_HALF_WINDOW 179
#define SEAHEAT_MAX_PERCENTILES 16
#define SEAHEAT_MAX_THREADS 1024
#define SEAHEAT_MAX_DEVICES 64

typedef struct {
    int month; /* from 1 */
    int day;   /* from 1 */
} seaheat_month_day;

/* ---- How a job runs ------------------------------------------------------------------------ */

typedef enum {
    SEAHEAT_NOTE = 0,   /* a choice that was made for you */
    SEAHEAT_WARNING = 1 /* something that may make the result differ from what you expect */
} seaheat_severity;

/* None of these changes a bit of the result. Callbacks come on the thread that called the job. */
typedef struct {
    size_t size;
    const char *backend; /* "auto" (or NULL), "cpu", "reference", "cuda", "hip" or "openmp" */
    const char *isa;     /* for "cpu": "avx512", "avx2" or "portable"; NULL: the best at hand */
    int threads;         /* 0: every core that this process may use */
    const int *devices;  /* device numbers; none: all that are visible */
    size_t device_count;
    uint64_t memory_bytes; /* limit on the process's resident memory; 0: half of what is free */
    bool dry_run;          /* plan the job and fill the report, but compute and write nothing */
    /* Called about ten times a second. Return false to cancel the job. */
    bool (*progress)(void *user, const char *stage, double fraction);
    void (*message)(void *user, seaheat_severity severity, const char *text);
    void *user;
} seaheat_run_options;

SEAHEAT_API void seaheat_run_options_init(seaheat_run_options *options, size_t size);

/* ---- Climatology --------------------------------------------------------------------------- */

/* Where percentile p lies among n sorted samples, counting from 0. */
typedef enum {
    SEAHEAT_METHOD_LINEAR = 0,         /* (n - 1) p */
    SEAHEAT_METHOD_HAZEN = 1,          /* n p - 1/2 */
    SEAHEAT_METHOD_MEDIAN_UNBIASED = 2 /* (n + 1/3) p - 2/3 */
} seaheat_method;

/* ---- Comparing results --------------------------------------------------------------------- */

/* ---- Synthetic archives -------------------------------------------------------------------- */

#ifdef __cplusplus
}
#endif

#endif
