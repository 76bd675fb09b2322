/* What the three outputs of detection have in common. */
#ifndef SEAHEAT_PRODUCT_DETECTION_H
#define SEAHEAT_PRODUCT_DETECTION_H

#include "kernel/events/results.h"
#include "output/field_file.h"
#include "source/source.h"

/* All of it must outlive the writers. */
typedef struct detection {
    const seaheat_output_options *output;
    const seaheat_detect_options *rules;
    const seaheat_climatology_options *made; /* NULL where the climatology is a saved one */
    const archive_facts *source;
    double percentile;
    unit_change curve_units;
    int first_day; /* these four are of the period, which is reported */
    int last_day;
    int first_year;
    int years;
    day_range searched; /* the period, and at least the days that bear on its events */
} detection;

static inline bool seeks_cold(const detection *job)
{
    return job->percentile < 50;
}

static inline size_t detection_days(const detection *job)
{
    return (size_t)(job->last_day - job->first_day) + 1;
}

static inline size_t searched_days(const detection *job)
{
    return (size_t)(job->searched.last - job->searched.first) + 1;
}

/* In kelvin. Only water freezes. */
static inline double applied_ice_margin(const detection *job)
{
    return job->source->is_water ? job->rules->ice_margin : 0;
}

/* Those before TEMPERATURE are whole numbers. */
typedef enum {
    NUMBER,
    DAYS,
    DATE,
    CATEGORY,
    TEMPERATURE,
    TEMPERATURE_DAYS,
    TEMPERATURE_RATE,
    MEAN_DAYS
} quantity;

typedef struct {
    const char *name;
    const char *long_name;
    quantity kind;
} statistic;

static inline bool is_whole(quantity kind)
{
    return kind < TEMPERATURE;
}

/* What the values that are not whole are stored as. */
nc_type real_type(const detection *job);
size_t real_bytes(const detection *job);

/* As text in `message`, which is empty where there are none. */
seaheat_error units_of(const detection *job, quantity kind, bool is_trend);

/* Gives a variable its long name, its units (per year, for a trend) and what else its kind has. */
void describe_variable(netcdf_writer *netcdf, int id, const detection *job, const char *long_name,
                       quantity kind, bool is_trend);

/* The global attributes. The title is `subject` followed by the kind of event. */
void record_detection(netcdf_writer *netcdf, const detection *job, const char *subject);

/* Lowers run->threads for a writer that needs `each` bytes on every one. It never refuses, since
 * the work is done by then, and the plan has left room for one thread. */
void fit_writer(seaheat_run_options *run, size_t each);

/* Writes doubles to a field of that type, overwriting them. NaN becomes a whole type's fill value.
 */
seaheat_status write_as(const field_file *file, int field, nc_type type, size_t step,
                        const cell_span *cells, double *values, seaheat_error *error);

#endif
