/* netCDF-C is not thread-safe, nor is HDF5 as most clusters build it: every call to either is made
 * under this one lock. It is not recursive. */
#ifndef SEAHEAT_STORAGE_LIBRARY_NETCDF_LOCK_H
#define SEAHEAT_STORAGE_LIBRARY_NETCDF_LOCK_H

void netcdf_lock(void);
void netcdf_unlock(void);

#endif
