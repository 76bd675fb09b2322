/* Calls of netCDF-C and HDF5 that write a staged file, or open an input.
 *
 * HDF5 1.8 and 1.10 cannot close a file that they fail to write. It keeps its descriptor or leaves
 * a dangling handle, on which the process crashes at exit. So HDF5 must never learn of a failed
 * write: during these calls its file driver reports success, and the cause is kept here. The driver
 * also takes no locks, which some file systems refuse, and which neither a claimed folder nor an
 * input that is checked for changes needs. */
#ifndef SEAHEAT_STORAGE_LIBRARY_WRITE_GUARD_H
#define SEAHEAT_STORAGE_LIBRARY_WRITE_GUARD_H

/* One for each file. Starts as {0}. */
typedef struct {
    struct H5FD_class_t *driver;
    int cause; /* the errno value of the first failure; the file is then worthless */
} write_guard;

/* They take and release the netCDF lock. */
void guard_begin(write_guard *guard);
void guard_end(write_guard *guard);

#endif
