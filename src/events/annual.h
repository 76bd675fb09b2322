/* Annual statistics. A tile's years stay in memory to its end, since an event counts in the year of
 * its start however long it lasts, and trends take them all. */
#ifndef SEAHEAT_EVENTS_ANNUAL_H
#define SEAHEAT_EVENTS_ANNUAL_H

#include "events/band.h"
#include "output/annual_writer.h"
#include "output/event_writer.h"

/* Of one cell in one year. Starts as {0}, and is negated for cold spells, as the band is. */
typedef struct {
    double cumulative;
    double intensity_sum;
    double strongest;
    int32_t duration_sum;
    int16_t count;
    int16_t days[1 + CLASS_COUNT]; /* in events, by class */
    int16_t days_valid;
    bool is_judged; /* some day has both a value and a threshold */
} year_tally;

/* A band's tallies, by year and then by cell. */
static inline year_tally *year_tallies(year_tally *tallies, const band *view, int year)
{
    return tallies + (size_t)year * view->cells.count;
}

static inline void tally_day(year_tally *tally, double anomaly, int level)
{
    tally->cumulative += anomaly;
    tally->days[level]++;
}

void tally_event(year_tally *tally, const event *ended, double sign);

/* Adds the batch's days with a value. */
void tally_valid_days(year_tally *tallies, const band *view);

/* The doubles that the next function works in. */
size_t annual_work_count(const detection *job, size_t cells);

/* Takes one layer of a variable for the band's cells, and may overwrite the values. */
typedef struct {
    seaheat_status (*take)(const void *context, annual_variable which, int layer,
                           const cell_span *cells, double *values, seaheat_error *error);
    const void *context;
} annual_sink;

/* Writes every year and trend of the band. `quantiles` is as trend.h makes it. */
seaheat_status finish_years(year_tally *tallies, const band *view, const double *quantiles,
                            double *work, const annual_sink *sink, seaheat_error *error);

#endif
