#include "fuzz/netcdf_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    read_as_netcdf("CDF", bytes, count);
    return 0;
}
