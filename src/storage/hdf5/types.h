/* Datatypes and dataspaces, as datasets and attributes state them. */
#ifndef SEAHEAT_STORAGE_HDF5_TYPES_H
#define SEAHEAT_STORAGE_HDF5_TYPES_H

#include "storage/header.h"
#include "storage/parser.h"

typedef struct {
    stored_type type;
    size_t bytes; /* of one element */
    bool is_swapped;
    bool is_in_heap; /* elements point to strings or sequences in the global heap */
} datatype;

typedef struct {
    int rank;
    size_t shape[MAX_RANK];
    bool is_unlimited[MAX_RANK];
    uint64_t count; /* of elements */
} dataspace;

/* What is neither text nor a number of netCDF's is STORED_OTHER. */
seaheat_status datatype_read(parser *p, cursor body, datatype *result);

seaheat_status dataspace_read(parser *p, cursor body, dataspace *result);

#endif
