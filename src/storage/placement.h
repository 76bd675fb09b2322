/* Where a header says that a variable's bytes are. Private to this folder. */
#ifndef SEAHEAT_STORAGE_PLACEMENT_H
#define SEAHEAT_STORAGE_PLACEMENT_H

#include "storage/values.h"

#define NO_ADDRESS UINT64_MAX

/* In netCDF-4, it marks a variable that has a dimension's name without being its coordinate. */
#define NON_COORDINATE_PREFIX "_nc4_non_coord_"

/* Numbered as in HDF5. */
typedef enum {
    FILTER_DEFLATE = 1,
    FILTER_SHUFFLE = 2,
    FILTER_FLETCHER32 = 3
} filter_kind;

enum {
    MAX_FILTERS = 3
};

/* In the order in which the writer applied them, none twice. */
typedef struct {
    int count;
    filter_kind kinds[MAX_FILTERS];
} filter_list;

typedef struct placement {
    const char *obstacle; /* a literal that says why netCDF-C must read it; NULL if it need not */
    bool is_unmapped;     /* `address` is not known, so only HDF5 can tell what was written */
    bool holds_strings;   /* for text: each value is a string, and not a character */
    bool is_chunked;
    bool is_swapped;       /* not in native byte order */
    bool has_fill;         /* otherwise the file leaves open what unwritten values are */
    stored_value fill;     /* for what was never written */
    stored_value padding;  /* for what lies beyond `extent` */
    uint64_t address;      /* of the values or of the chunk index; NO_ADDRESS if none was written */
    uint64_t record_bytes; /* between indices of the first axis; 0 if they follow without a gap */
    size_t extent[MAX_RANK]; /* may fall short of the shape along unlimited dimensions */
    size_t chunk[MAX_RANK];
    filter_list filters;
} placement;

#endif
