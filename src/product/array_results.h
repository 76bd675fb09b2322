/* The result of detection on an array, while it is filled. */
#ifndef SEAHEAT_PRODUCT_ARRAY_RESULTS_H
#define SEAHEAT_PRODUCT_ARRAY_RESULTS_H

#include "product/detection.h"
#include "seaheat_array.h"

/* The sinks of parts that are not wanted are not open. */
typedef struct {
    seaheat_detection shown; /* first, so that the caller's pointer is this one */
    sink events;
    sink annual;
    sink daily;
    const seaheat_variable *variables[3 * MAX_PRODUCT_VARIABLES];
} array_results;

/* With room for the annual and daily parts. Free it with seaheat_detection_free in any case. */
seaheat_status array_results_create(const detection *search, int parts, array_results **made,
                                    seaheat_error *error);

/* Makes room for shown.events events. */
seaheat_status array_results_add_events(array_results *self, const detection *search,
                                        seaheat_error *error);

#endif
