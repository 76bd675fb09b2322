/* One pass over the samples of every wanted day, on all threads, a tile at a time. Each rank takes
 * its share of the days. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_SCAN_H
#define SEAHEAT_SOURCE_ARCHIVE_SCAN_H

#include "source/archive/state.h"

/* One thread goes through a run of days in order. All three count among the archive's days. */
typedef struct {
    size_t day;
    size_t first; /* of its run */
    size_t end;
    const rectangle *tile;
    const void *samples;
    int32_t *notes; /* the thread's own, for each cell, if there is a `least_run` */
} scanned_day;

typedef struct {
    const char *name;
    /* Called on the scanning thread before each tile, in order. Both functions may be NULL. */
    seaheat_status (*begin_tile)(void *context, const rectangle *tile, seaheat_error *error);
    void (*visit)(void *context, const scanned_day *next); /* on any thread */
    void *context;
    /* Where `visit` leaves so many bytes for each day, which all ranks have afterwards. */
    void *results;
    size_t day_bytes;
    size_t least_run; /* days in a run, unless all are fewer */
    /* Where it is set there are no tiles. It reads a few single cells of a day, on any thread. */
    seaheat_status (*read_part)(void *context, source_reader *reader, size_t part, size_t day,
                                seaheat_error *error);
    size_t parts;
} scanner;

seaheat_status scan_archive(archive *self, const scanner *how, seaheat_error *error);

#endif
