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
    sink latest;
    sink adopted[5]; /* coverage, tracks, objects, and the two of labels */
    size_t adopted_count;
    const seaheat_variable *variables[4 * MAX_PRODUCT_VARIABLES];
} array_results;

/* With room for the parts that are maps. Free it with seaheat_detection_free in any case. */
seaheat_status array_results_create(const detection *search, int parts, array_results **made,
                                    seaheat_error *error);

/* Makes room for shown.events events. */
seaheat_status array_results_add_events(array_results *self, const detection *search,
                                        seaheat_error *error);

/* Takes over a sink in memory that is complete, with the texts of its one such variable. */
seaheat_status array_results_adopt(array_results *self, seaheat_part part, sink *place,
                                   const char *const *texts, seaheat_error *error);

#endif
