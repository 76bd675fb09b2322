/* A dataset's attributes: those that netCDF shows, and those that tie it to its dimensions. */
#ifndef SEAHEAT_STORAGE_HDF5_ATTRIBUTES_H
#define SEAHEAT_STORAGE_HDF5_ATTRIBUTES_H

#include "storage/hdf5/global_heap.h"
#include "storage/hdf5/object.h"
#include "storage/header.h"

typedef struct {
    bool is_scale;          /* the dataset stands for a dimension */
    bool is_only_scale;     /* and for no variable */
    attribute own_number;   /* that dimension's number, if it has a count of 1 */
    attribute axis_numbers; /* the number of each axis's dimension, if it has a count */
    bool has_scales;
    uint64_t scales[MAX_RANK]; /* the address of each axis's dimension */
} dimension_ties;

/* Fills the attributes of `shown`, whose rank is known, in `memory`. */
seaheat_status attributes_read(parser *p, global_heap *heap, object *owner, arena *memory,
                               variable *shown, dimension_ties *ties);

#endif
