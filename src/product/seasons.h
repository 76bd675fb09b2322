/* The days of each year that annual statistics take: all, or those of --season. */
#ifndef SEAHEAT_PRODUCT_SEASONS_H
#define SEAHEAT_PRODUCT_SEASONS_H

#include "product/detection.h"

/* Of the season that ends in that year, whatever the period. One of 29 February alone may be empty.
 */
day_range season_days(const detection *search, int year);

/* For each year of the annual statistics: its first day and the one after its last, counted from
 * the period's first. NULL when memory runs out. */
double *list_year_bounds(const detection *search, arena *memory);

#endif
