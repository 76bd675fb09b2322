/* What the products of detection have in common. */
#ifndef SEAHEAT_PRODUCT_DETECTION_H
#define SEAHEAT_PRODUCT_DETECTION_H

#include "cf/results.h"
#include "kernel/events/results.h"
#include "output/sink.h"
#include "product/baselines.h"
#include "source/source.h"

/* All of it must outlive the sinks. */
typedef struct detection {
    const seaheat_output_options *output; /* NULL for results in memory */
    const seaheat_detect_options *rules;
    const seaheat_climatology_options *made; /* NULL where the climatology is a saved one */
    const seaheat_coral_options *coral; /* where the job is coral stress, and has no climatology */
    const source_facts *source;
    double percentile;
    unit_change curve_units;
    curve_traits traits;
    int first_day; /* these four are of the period, which is reported */
    int last_day;
    int first_year;
    int years;
    day_range searched; /* the period, and at least the days that bear on its events */
    int kept_days; /* the period's first, which an update has from the last and does not search */
    const double
        *areas; /* of one layer's cells, in whole square metres; NULL unless they are used */
    const bool *gaps[2]; /* for tracking: whether one comes before each row or column, or the end */
    bool only_tracks;    /* the source is a daily result */
    bool wants_series;   /* SEAHEAT_SERIES */
    variable inherited;  /* has the attributes of the saved result that the job rests on, if any */
} detection;

static inline bool seeks_cold(const detection *search)
{
    return search->percentile < 50;
}

static inline bool fits_maxima(const seaheat_coral_options *coral)
{
    return isnan(coral->mmm) && !coral->mmm_file && !coral->mmm_values;
}

static inline size_t detection_days(const detection *search)
{
    return (size_t)(search->last_day - search->first_day) + 1;
}

static inline size_t searched_days(const detection *search)
{
    return (size_t)(search->searched.last - search->searched.first) + 1;
}

/* Those whose events the kernels list. Ranking takes all, and then leaves some out. */
static inline size_t listed_days(const detection *search)
{
    return search->rules->ranks_events
               ? (size_t)(search->searched.last - search->source->first_day) + 1
               : detection_days(search);
}

/* In kelvin. Only water freezes, and a fixed threshold is meant as it is. */
static inline double applied_ice_margin(const detection *search)
{
    const seaheat_detect_options *rules = search->rules;
    const double usual = search->traits.is_like_heatwaver ? 0 : 0.25;
    return !search->source->is_water || !isnan(rules->threshold) ? 0
           : isnan(rules->ice_margin)                            ? usual
                                                                 : rules->ice_margin;
}

/* Those before TEMPERATURE are whole numbers. */
typedef enum {
    NUMBER,
    DAYS,
    DATE,
    CATEGORY,
    ALERT,
    TEMPERATURE,
    TEMPERATURE_DAYS,
    TEMPERATURE_WEEKS,
    TEMPERATURE_RATE,
    MEAN_DAYS,
    YEARS,
    CHANCE,
    SHARE,
    AREA,
    AREA_DAYS,
    DEGREES_EAST,
    DEGREES_NORTH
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

/* With which both products of coral stress end. */
extern const statistic monthly_maximum;

/* What a statistic has a value for. */
typedef enum {
    BY_EVENT,
    BY_STEP,    /* and cell */
    AS_SUMMARY, /* one for each cell */
    AS_TREND    /* one for each cell, per year */
} statistic_use;

/* On the input's grid, and as yet without variables. Its context is the job. */
product_table detection_product(const detection *search, const product_frame *frame, size_t steps);
void add_statistic(product_table *self, statistic added, statistic_use use);

/* Of a stored value that is not whole. */
size_t real_bytes(const detection *search);

/* The variable "time", in days from the period's first. Returns its id. */
int define_time(netcdf_writer *netcdf, const detection *search, int dimension);

/* The global attributes. */
void record_detection(netcdf_writer *netcdf, const detection *search, result_type type);

#endif
