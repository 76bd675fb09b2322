/* What the options of a climatology say of its baseline. */
#ifndef SEAHEAT_PRODUCT_BASELINES_H
#define SEAHEAT_PRODUCT_BASELINES_H

#include "base/calendar.h"
#include "kernel/record.h"
#include "seaheat.h"

/* Whether it pools other samples than the record's own. */
static inline bool derives_samples(const seaheat_climatology_options *settings)
{
    return settings->detrends || settings->pool == SEAHEAT_POOL_ANOMALIES ||
           settings->is_like_heatwaver;
}

static inline bool varies_by_year(const seaheat_climatology_options *settings)
{
    return settings->moving_years > 0 || settings->leaves_out;
}

static inline bool needs_whole_records(const seaheat_climatology_options *settings)
{
    return derives_samples(settings) || varies_by_year(settings);
}

/* Once settled, `first_year` and `last_year` span all the baselines that move. */
static inline int baseline_years(const seaheat_climatology_options *settings)
{
    return settings->moving_years > 0 ? settings->moving_years
                                      : settings->last_year - settings->first_year + 1;
}

/* From the first year of a moving baseline to the year that it judges. */
static inline int years_before(const seaheat_climatology_options *settings)
{
    return settings->is_centred ? settings->moving_years / 2 : settings->moving_years;
}

/* What detection must know of curves, however it gets them. */
typedef struct {
    bool has_slopes;
    int first_year; /* these two only with slopes */
    int last_year;
    bool is_like_heatwaver;
} curve_traits;

static inline curve_traits traits_of(const seaheat_climatology_options *settings)
{
    return (curve_traits){settings->detrends, settings->first_year, settings->last_year,
                          settings->is_like_heatwaver};
}

/* For days that count from `origin`. */
static inline trend_clock baseline_clock(curve_traits traits, calendar_kind calendar, int origin)
{
    const int first = day_from_date(calendar, (date){traits.first_year, 1, 1}) - origin;
    const int last = day_from_date(calendar, (date){traits.last_year + 1, 1, 1}) - 1 - origin;
    return (trend_clock){(first + last) / 2.0, mean_year_days(calendar)};
}

#endif
