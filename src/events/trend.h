/* Least-squares trends, with their 95% confidence. */
#ifndef SEAHEAT_EVENTS_TREND_H
#define SEAHEAT_EVENTS_TREND_H

#include "base/arena.h"

typedef struct {
    double slope;
    double half_width;
} trend;

/* The t that Student's distribution exceeds in size with a probability of 5%. */
double student_quantile(int degrees);

/* Those that trends over up to that many years need. NULL when memory runs out. */
const double *list_quantiles(int years, arena *memory);

/* Skips NaN, and gives NaN with fewer than three values. quantiles[n] is for n degrees of freedom.
 */
trend fit_trend(const double *values, int count, const double *quantiles);

#endif
