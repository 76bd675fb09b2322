/* Where detection writes: its outputs, which appear together, and a scratch folder. */
#ifndef SEAHEAT_PASS_EVENTS_DESTINATIONS_H
#define SEAHEAT_PASS_EVENTS_DESTINATIONS_H

#include "output/identity.h"
#include "product/saved.h"

enum {
    TO_EVENTS,
    TO_ANNUAL,
    TO_TRENDS,
    TO_DAILY,
    TO_CURVES,
    TO_COVERAGE,
    TO_TRACKS,
    TO_OBJECTS,
    TO_LABELS,
    TO_LATEST,
    TO_STATE, /* the last, so that no state tells of outputs that are not there */
    DESTINATION_COUNT
};

_Static_assert(1 + DESTINATION_COUNT <= MAX_STAGINGS,
               "the scratch folder and each output are stages");

/* Starts as {0}. A dry run without outputs has no scratch folder either. */
typedef struct {
    const char *paths[DESTINATION_COUNT]; /* NULL where not wanted */
    staging *stagings[DESTINATION_COUNT];
    staging *scratch; /* never committed */
    job_stagings all; /* that first, then the others */
    staging *annex;   /* a second scratch folder, for what is made before the journal is opened */
    arena memory;
} destinations;

/* Fails if one cannot be written, or two are the same. Close them in any case. */
seaheat_status destinations_open(destinations *self, const seaheat_detect_options *rules,
                                 const seaheat_run_options *run, seaheat_error *error);

/* The leader first: for the other ranks it is marked as reused. */
seaheat_status destinations_open_annex(destinations *self, const seaheat_run_options *run,
                                       seaheat_error *error);

/* Fails if one cannot hold the cells, or would replace an input or the saved climatology, which may
 * be NULL. */
seaheat_status destinations_check(const destinations *self, const day_source *source,
                                  const saved_result *saved, seaheat_error *error);

/* With any of the outputs. */
bool scratch_shares_a_disk(const destinations *self);

void destinations_close(destinations *self);

#endif
