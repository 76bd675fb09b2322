/* The product of annual statistics: each with a step for every year, and most with a trend. */
#ifndef SEAHEAT_PRODUCT_ANNUAL_H
#define SEAHEAT_PRODUCT_ANNUAL_H

#include "kernel/events/years.h"
#include "product/detection.h"

const char *annual_name(annual_variable which);
bool has_trend(annual_variable which);

/* A statistic's number in the product. Its TREND_LAYERS follow it, if it has a trend. */
int annual_index(annual_variable which);

void describe_annual(product_table *self, const detection *search);

/* All 0 if the job has no such output. */
output_needs annual_needs(const detection *search);

/* `trends` and `scratch` are for CSV alone. */
seaheat_status open_annual_files(sink *self, const detection *search, staging *staged,
                                 staging *trends, staging *scratch, seaheat_error *error);

#endif
