#include "fuzz/netcdf_input.h"
#include "storage/hdf5/root.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    read_as_netcdf(HDF5_SIGNATURE, bytes, count);
    return 0;
}
