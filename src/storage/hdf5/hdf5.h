/* netCDF-4. This folder follows the "HDF5 File Format Specification, Version 3.0", for files whose
 * addresses and lengths take 8 bytes. */
#ifndef SEAHEAT_STORAGE_HDF5_HDF5_H
#define SEAHEAT_STORAGE_HDF5_HDF5_H

#include "storage/format.h"

extern const storage_format netcdf4_format;

#endif
