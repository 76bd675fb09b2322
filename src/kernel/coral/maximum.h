/* The maximum monthly mean of a strip's cells. */
#ifndef SEAHEAT_KERNEL_CORAL_MAXIMUM_H
#define SEAHEAT_KERNEL_CORAL_MAXIMUM_H

#include "kernel/coral/hundredths.h"

enum {
    LEAST_MONTH_DAYS = 15,
    LEAST_FITTED_YEARS = 10
};

/* For the line through one calendar month's means. */
typedef struct {
    double count[STRIP_CELLS];
    double years[STRIP_CELLS];
    double squares[STRIP_CELLS];
    double means[STRIP_CELLS];
    double products[STRIP_CELLS];
} line_sums;

INLINE void add_month(const band *strip, const coral_method *method, const baseline_month *month,
                      line_sums *line)
{
    int32_t sums[STRIP_CELLS] = {0};
    int32_t days[STRIP_CELLS] = {0};
    for (int day = month->days.first; day < month->days.end; day++) {
        int32_t values[STRIP_CELLS];
        read_hundredths(strip, method, day, values);
        for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
            sums[cell] += only_if(values[cell] != NO_HUNDREDTHS, values[cell]);
            days[cell] += values[cell] != NO_HUNDREDTHS;
        }
    }
    const double year = month->year;
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        const double weight = only_if(days[cell] >= LEAST_MONTH_DAYS, 1);
        const double mean = weight * sums[cell] / (days[cell] + (days[cell] == 0));
        line->count[cell] += weight;
        line->years[cell] += weight * year;
        line->squares[cell] += weight * year * year;
        line->means[cell] += mean;
        line->products[cell] += mean * year;
    }
}

INLINE double line_at(const line_sums *line, size_t cell, double year)
{
    const double count = line->count[cell];
    if (count < LEAST_FITTED_YEARS) {
        return NAN;
    }
    const double middle = line->years[cell] / count;
    const double slope = (line->products[cell] - middle * line->means[cell]) /
                         (line->squares[cell] - middle * line->years[cell]);
    return line->means[cell] / count + slope * (year - middle);
}

INLINE void find_maxima(const band *strip, const coral_method *method, int32_t *maxima)
{
    line_sums lines[12] = {0};
    for (int i = 0; i < method->month_count; i++) {
        add_month(strip, method, &method->months[i], &lines[method->months[i].month]);
    }
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        double most = -INFINITY;
        for (int month = 0; month < 12; month++) {
            const double mean = line_at(&lines[month], cell, method->reference_year);
            most = mean > most || isnan(mean) ? mean : most;
        }
        maxima[cell] = isnan(most) ? NO_HUNDREDTHS : (int32_t)floor(most + 0.5);
    }
}

#endif
