/* The root group of an HDF5 file, as netCDF-4. */
#ifndef SEAHEAT_STORAGE_HDF5_ROOT_H
#define SEAHEAT_STORAGE_HDF5_ROOT_H

#include "storage/header.h"
#include "storage/parser.h"

/* Marks the dataset of a variable that has a dimension's name without being its coordinate. */
#define NON_COORDINATE_PREFIX "_nc4_non_coord_"

seaheat_status root_read(parser *p, arena *memory, header *result);

#endif
