/* A dataset, before its dimensions are known. */
#ifndef SEAHEAT_STORAGE_HDF5_DATASET_H
#define SEAHEAT_STORAGE_HDF5_DATASET_H

#include "storage/hdf5/attributes.h"
#include "storage/hdf5/types.h"

typedef struct {
    uint64_t address;
    variable shown; /* but for its dimensions and shape */
    dataspace space;
    dimension_ties ties;
} dataset;

/* `name` must live as long as `memory`. */
seaheat_status dataset_read(parser *p, global_heap *heap, object *source, const char *name,
                            arena *memory, dataset *result);

#endif
