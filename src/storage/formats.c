#include "base/numbers.h"
#include "storage/classic/classic.h"
#include "storage/hdf5/hdf5.h"
#include "storage/library/library.h"

const storage_format *const storage_formats[] = {
    [LIBRARY_ROW] = &library_format,
    &classic_format,
    &netcdf4_format,
};

const size_t storage_format_count = COUNT_OF(storage_formats);
