/* Classic netCDF: CDF-1, CDF-2 and CDF-5. */
#ifndef SEAHEAT_STORAGE_CLASSIC_CLASSIC_H
#define SEAHEAT_STORAGE_CLASSIC_CLASSIC_H

#include "storage/format.h"

extern const storage_format classic_format;

#endif
