/* Whatever netCDF-C reads, one thread at a time. */
#ifndef SEAHEAT_STORAGE_LIBRARY_LIBRARY_H
#define SEAHEAT_STORAGE_LIBRARY_LIBRARY_H

#include "storage/format.h"

extern const storage_format library_format;

#endif
