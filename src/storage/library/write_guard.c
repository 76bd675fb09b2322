/* netCDF-C cannot be given a driver, so the functions of the default one are swapped for a while.
 */
#include "storage/library/write_guard.h"

#include <errno.h>
#include <hdf5.h>
#include <pthread.h>

#include "seaheat.h"

/* netCDF-C is not thread-safe, nor is HDF5 as most clusters build it: every call to either is made
 * under this one lock. It is not recursive. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void seaheat_netcdf_lock(void)
{
    pthread_mutex_lock(&lock);
    /* A thread-safe HDF5 keeps this setting per thread, and netCDF-C silences only its first. */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void seaheat_netcdf_unlock(void)
{
    /* HDF5 1.10 cannot shut down at exit if a thread has ended with errors on its stack. */
    H5Eclear2(H5E_DEFAULT);
    pthread_mutex_unlock(&lock);
}

/* Under the netCDF lock. A thread that calls HDF5 without it has no guard, and sees no change. */
static H5FD_class_t plain;
static _Thread_local write_guard *active;

static herr_t absorb(herr_t result)
{
    if (result >= 0 || !active) {
        return result;
    }
    if (active->cause == 0) {
        active->cause = errno == 0 ? EIO : errno;
    }
    return 0;
}

static herr_t guarded_write(H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t address,
                            size_t bytes, const void *data)
{
    return absorb(plain.write(file, type, transfer, address, bytes, data));
}

static herr_t guarded_truncate(H5FD_t *file, hid_t transfer, hbool_t is_closing)
{
    return absorb(plain.truncate(file, transfer, is_closing));
}

static herr_t guarded_close(H5FD_t *file)
{
    return absorb(plain.close(file));
}

#if H5_VERSION_GE(1, 10, 0)
static herr_t guarded_lock(H5FD_t *file, hbool_t writes)
{
    return active ? 0 : plain.lock(file, writes);
}

static herr_t guarded_unlock(H5FD_t *file)
{
    return active ? 0 : plain.unlock(file);
}
#endif

/* Only an open file shows HDF5's own copy of the table. Without a descriptor for this one, there is
 * none for the real file either. */
static H5FD_class_t *find_driver(void)
{
    H5FD_t *any = H5FDopen("/dev/null", H5F_ACC_RDONLY, H5P_DEFAULT, HADDR_UNDEF);
    if (!any) {
        return NULL;
    }
    H5FD_class_t *driver = (H5FD_class_t *)any->cls;
    H5FDclose(any);
    return driver;
}

void guard_begin(write_guard *guard)
{
    seaheat_netcdf_lock();
    active = guard;
    H5FD_class_t *driver = guard->driver = guard->driver ? guard->driver : find_driver();
    if (driver) {
        plain = *driver;
        driver->write = guarded_write;
        driver->truncate = guarded_truncate;
        driver->close = guarded_close;
#if H5_VERSION_GE(1, 10, 0)
        driver->lock = guarded_lock;
        driver->unlock = guarded_unlock;
#endif
    }
    errno = 0;
}

void guard_end(write_guard *guard)
{
    if (guard->driver) {
        *guard->driver = plain;
    }
    active = NULL;
    seaheat_netcdf_unlock();
}
