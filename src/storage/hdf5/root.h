/* The root group of an HDF5 file, as netCDF-4. This folder follows the "HDF5 File Format
 * Specification, Version 3.0", for files whose addresses and lengths take 8 bytes. */
#ifndef SEAHEAT_STORAGE_HDF5_ROOT_H
#define SEAHEAT_STORAGE_HDF5_ROOT_H

#include "storage/header.h"
#include "storage/parser.h"

#define HDF5_SIGNATURE "\211HDF\r\n\032\n"

/* Marks the dataset of a variable that has a dimension's name without being its coordinate. */
#define NON_COORDINATE_PREFIX "_nc4_non_coord_"

/* The superblock is at `start`. */
seaheat_status hdf5_parse(parser *p, uint64_t start, arena *memory, header *result);

#endif
