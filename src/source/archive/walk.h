/* Looking at the values of the whole record, whichever days the job wants, in little memory. They
 * come as samples of their own file, neither screened nor converted. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_WALK_H
#define SEAHEAT_SOURCE_ARCHIVE_WALK_H

#include "source/archive/state.h"

enum {
    MOST_BLANK_STEPS = 16 /* that the search for land tries, for one with any value */
};

/* The steps of one file that share blocks, or all of a file that the job leaves unopened. */
typedef struct {
    const source_file *file;
    size_t first;
    size_t end;
} stretch;

/* What one thread reads with. */
typedef struct {
    array_reader *arrays;
    double *values;
} walker;

typedef struct {
    const archive *source;
    walker *walkers;
    tiling tiles; /* of the selection */
    stretch *stretches;
    size_t stretch_count;
    size_t leap;        /* from one to the next, so that the first few already differ in season */
    bool ignores_range; /* and so the markers that lie beyond it */
    arena memory;
} walk;

/* Near the golden section, and without a factor in common, so that it comes to every place once. */
size_t leap_through(size_t count);

/* Lends `work` a walk through the selection. */
typedef seaheat_status (*walk_work)(walk *record, void *context, seaheat_error *error);
seaheat_status with_walk(const archive *source, walk_work work, void *context,
                         seaheat_error *error);

typedef struct {
    /* Asked before each step of each strip of a tile. Steps count from the stretch's first. */
    bool (*wants)(void *context, const rectangle *strip, size_t step);
    void (*visit)(void *context, const source_file *file, const rectangle *strip,
                  const sample_encoding *encoding, const void *samples);
    void *context;
} strip_visitor;

size_t walker_bytes(const walk *self); /* for each thread */

/* Goes through one tile of the stretch that so many leaps lead to. Passes over a faulty file,
 * which is for the job to report if it needs it. */
seaheat_status walk_stretch(const walk *self, size_t index, size_t tile, const strip_visitor *how,
                            int thread, seaheat_error *error);

#endif
