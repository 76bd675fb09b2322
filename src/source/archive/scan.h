/* One pass over the samples of every wanted day, on all threads, a tile at a time. Each rank takes
 * its share of the days. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_SCAN_H
#define SEAHEAT_SOURCE_ARCHIVE_SCAN_H

#include "source/archive/state.h"

typedef struct {
    const char *name;
    /* Called on the scanning thread before each tile, in order. Both functions may be NULL. */
    seaheat_status (*begin_tile)(void *context, const rectangle *tile, seaheat_error *error);
    /* Called on any thread, for each of the archive's days, by its index. */
    void (*visit)(void *context, const rectangle *tile, size_t day, const void *samples);
    void *context;
    /* Where `visit` leaves so many bytes for each day, which all ranks have afterwards. */
    void *results;
    size_t day_bytes;
} scanner;

seaheat_status scan_archive(archive *self, const scanner *how, seaheat_error *error);

#endif
