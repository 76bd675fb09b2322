/* A dataset, before its dimensions are known. */
#ifndef SEAHEAT_STORAGE_HDF5_DATASET_H
#define SEAHEAT_STORAGE_HDF5_DATASET_H

#include "storage/hdf5/object.h"

enum {
    HEAP_POINTER_BYTES = 16
};

/* The global heap holds strings and sequences of variable length. Takes one pointer from
 * `pointers`, and finds its sequence of items of `item_bytes`. */
seaheat_status take_from_heap(parser *p, cursor *pointers, size_t item_bytes, cursor *result);

typedef struct {
    stored_type type;
    size_t bytes; /* of one element */
    bool is_swapped;
    bool is_in_heap; /* elements point to strings or sequences in the global heap */
} datatype;

typedef struct {
    int rank;
    size_t shape[MAX_RANK];
    uint64_t limits[MAX_RANK]; /* UINT64_MAX for none */
    uint64_t count;            /* of elements */
} dataspace;

/* What is neither text nor a number of netCDF's is STORED_OTHER. */
seaheat_status datatype_read(parser *p, cursor body, datatype *result);

seaheat_status dataspace_read(parser *p, cursor body, dataspace *result);

typedef struct {
    bool is_scale;          /* the dataset stands for a dimension */
    bool is_only_scale;     /* and for no variable */
    attribute own_number;   /* that dimension's number, if it has a count of 1 */
    attribute axis_numbers; /* the number of each axis's dimension, if it has a count */
    bool has_scales;
    uint64_t scales[MAX_RANK]; /* the address of each axis's dimension */
} dimension_ties;

/* Fills the attributes of `shown`, whose rank is known, in `memory`. */
seaheat_status attributes_read(parser *p, object *owner, arena *memory, variable *shown,
                               dimension_ties *ties);

typedef struct {
    uint64_t address;
    variable shown; /* but for its dimensions and shape */
    dataspace space;
    dimension_ties ties;
} dataset;

/* `name` must live as long as `memory`. */
seaheat_status dataset_read(parser *p, object *source, const char *name, arena *memory,
                            dataset *result);

#endif
