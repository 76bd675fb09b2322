#include "jobs/compare/tally.h"

static void add_cell(tally *sums, size_t cell, double first, double second)
{
    if (isnan(first) && isnan(second)) {
        return;
    }
    if (isnan(first) || isnan(second)) {
        if (sums->missing[0] + sums->missing[1] == 0) {
            sums->first_missing_cell = cell;
        }
        sums->missing[isnan(first) ? 0 : 1]++;
        return;
    }
    const double difference = fabs(first - second);
    sums->pairs++;
    sums->squares += difference * difference;
    if (difference > sums->largest) {
        sums->largest = difference;
        sums->largest_cell = cell;
    }
}

void tally_add(tally *sums, const grid *cells, const rectangle *area, const alignment *order,
               const double *first, const double *second)
{
    const cell_walk walk = aligned_walk(order, area);
    tally running = *sums; /* a copy can stay in registers */
    for (size_t row = 0; row < area->count[ROWS]; row++) {
        const size_t cell =
            (area->first[ROWS] + row) * cells->shape[COLUMNS] + area->first[COLUMNS];
        const double *ours = first + row * area->count[COLUMNS];
        const double *theirs = second + walk.start + (ptrdiff_t)row * walk.steps[ROWS];
        for (size_t column = 0; column < area->count[COLUMNS]; column++) {
            add_cell(&running, cell + column, ours[column],
                     theirs[(ptrdiff_t)column * walk.steps[COLUMNS]]);
        }
    }
    *sums = running;
}

void tally_days(const tally *tallies, const seaheat_month_day *days, size_t count,
                seaheat_difference *result)
{
    double squares = 0;
    double daily_sum = 0;
    size_t days_with_pairs = 0;
    for (size_t i = 0; i < count; i++) {
        const tally *today = &tallies[i];
        if (result->missing[0] + result->missing[1] == 0 &&
            today->missing[0] + today->missing[1] > 0) {
            result->first_missing =
                (seaheat_position){.day = days[i], .cell = today->first_missing_cell};
        }
        result->missing[0] += today->missing[0];
        result->missing[1] += today->missing[1];
        if (today->pairs == 0) {
            continue;
        }
        const double rmse = sqrt(today->squares / (double)today->pairs);
        if (days_with_pairs == 0 || rmse > result->worst_daily_rmse) {
            result->worst_daily_rmse = rmse;
            result->worst_day = days[i];
        }
        if (today->largest > result->largest) {
            result->largest = today->largest;
            result->largest_at = (seaheat_position){.day = days[i], .cell = today->largest_cell};
        }
        result->pairs += today->pairs;
        squares += today->squares;
        daily_sum += rmse;
        days_with_pairs++;
    }
    if (days_with_pairs > 0) {
        result->rmse = sqrt(squares / (double)result->pairs);
        result->mean_daily_rmse = daily_sum / (double)days_with_pairs;
    }
}
