/* A seeded array in host memory, with the options of its climatology. */
#ifndef SEAHEAT_TESTS_ARRAYS_SPECIMEN_H
#define SEAHEAT_TESTS_ARRAYS_SPECIMEN_H

#include "base/arena.h"
#include "seaheat_array.h"

/* The linker has jobs look for their plugins here. */
extern const char *plugin_folder;

typedef struct {
    seaheat_array array;
    size_t bytes; /* of its values */
    seaheat_climatology_options options;
} specimen;

/* Consecutive days from 1999 on, with land and gaps, and the default options. */
specimen specimen_plain(seaheat_value_type type, size_t days, size_t cells, arena *memory);

/* Any type, layout, calendar and options. */
specimen specimen_draw(uint64_t seed, arena *memory);

/* Room for all slots of the specimen's curves in one block, and where they lie in such a block. */
size_t specimen_curve_bytes(const specimen *self);
seaheat_curves specimen_curves(const specimen *self, void *block);

#endif
