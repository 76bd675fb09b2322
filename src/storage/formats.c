#include "base/numbers.h"
#include "storage/format.h"

const storage_format *const storage_formats[] = {
    [LIBRARY_ROW] = &library_format,
    &classic_format,
    &netcdf4_format,
};

const size_t storage_format_count = COUNT_OF(storage_formats);
