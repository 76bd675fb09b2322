/* Student's quantiles, for the confidence of trends. */
#ifndef SEAHEAT_PASS_EVENTS_TREND_H
#define SEAHEAT_PASS_EVENTS_TREND_H

#include "base/arena.h"

/* The t that Student's distribution exceeds in size with a probability of 5%. */
double student_quantile(int degrees);

/* Those that trends over up to that many years need. NULL when memory runs out. */
const double *list_quantiles(int years, arena *memory);

#endif
