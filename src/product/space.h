/* The products of heatwaves in space, and the map of the latest day. */
#ifndef SEAHEAT_PRODUCT_SPACE_H
#define SEAHEAT_PRODUCT_SPACE_H

#include "product/detection.h"

enum {
    TRACKING_PARTS = SEAHEAT_TRACKS | SEAHEAT_OBJECTS | SEAHEAT_LABELS,
    SPACE_PARTS = SEAHEAT_COVERAGE | TRACKING_PARTS
};

/* Its cells are the regions, and its steps the period's days. */
enum {
    COVERAGE_AREA,
    COVERAGE_FRACTION, /* and then that of each category */
    COVERAGE_ANOMALY = COVERAGE_FRACTION + 1 + CLASS_COUNT,
    COVERAGE_INTENSITY,
    COVERAGE_VARIABLES
};

extern const statistic coverage_statistics[COVERAGE_VARIABLES];

size_t covered_regions(const source_facts *source); /* 1 without any */
void describe_coverage(product_table *self, const detection *search);

/* With the variables of kernel/events/latest.h. */
void describe_latest_map(product_table *self, const detection *search);

/* Tracks begin with their number and their objects, and objects with their number, track and
 * parents. Both go on with these. */
enum {
    SPAN_START,
    SPAN_END,
    SPAN_DURATION,
    SPAN_AREA_MAX,
    SPAN_AREA_MAX_DATE,
    SPAN_AREA_DAYS,
    SPAN_INTENSITY_MEAN,
    SPAN_INTENSITY_MAX,
    SPAN_CATEGORY,
    SPAN_PLACES, /* a longitude and a latitude of all days, of the first, and of the last */
    SPAN_TRUNCATED = SPAN_PLACES + 6,
    SPAN_VARIABLES
};

void describe_tracks(product_table *self, const detection *search, size_t count);
void describe_objects(product_table *self, const detection *search, size_t count);

/* On the disk, of those among the parts whose size is known before the pass. */
uint64_t space_bytes(const detection *search, int parts);

/* What the labels' file has beside them. It must outlive the product. */
typedef struct {
    const detection *search;
    size_t objects;
    const int32_t *tracks; /* of each */
} label_contents;

void describe_labels(product_table *self, const label_contents *contents);

/* The same beside labels in memory: one variable, with a cell for each object. */
void describe_object_tracks(product_table *self, const label_contents *contents);

#endif
