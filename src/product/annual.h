/* The product of annual statistics: each with a step for every year, and most with a trend. */
#ifndef SEAHEAT_PRODUCT_ANNUAL_H
#define SEAHEAT_PRODUCT_ANNUAL_H

#include "kernel/events/years.h"
#include "product/detection.h"

const char *annual_name(annual_variable which);
int annual_statistics(const detection *search);

/* A variable of the product, as layers of a statistic. */
typedef struct {
    int statistic;
    size_t first_layer;
    size_t steps;
} annual_field;

typedef struct {
    annual_field items[MAX_PRODUCT_VARIABLES];
    int count;
} annual_fields;

/* In the product's order. */
void list_annual_fields(const detection *search, annual_fields *fields);

void describe_annual(product_table *self, const detection *search);

/* All 0 if the job has no such output. */
output_needs annual_needs(const detection *search);

/* `trends` and `scratch` are for CSV alone. */
seaheat_status open_annual_files(sink *self, const detection *search, staging *staged,
                                 staging *trends, staging *scratch, seaheat_error *error);

#endif
