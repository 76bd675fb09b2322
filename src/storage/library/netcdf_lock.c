#include "storage/library/netcdf_lock.h"

#include <hdf5.h>
#include <pthread.h>

#include "seaheat.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void netcdf_lock(void)
{
    pthread_mutex_lock(&lock);
    /* A thread-safe HDF5 keeps this setting per thread, and netCDF-C silences only its first. */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void netcdf_unlock(void)
{
    /* HDF5 1.10 cannot shut down at exit if a thread has ended with errors on its stack. */
    H5Eclear2(H5E_DEFAULT);
    pthread_mutex_unlock(&lock);
}

void seaheat_netcdf_lock(void)
{
    netcdf_lock();
}

void seaheat_netcdf_unlock(void)
{
    netcdf_unlock();
}
