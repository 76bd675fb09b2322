/* The header of a classic netCDF file: CDF-1, CDF-2 or CDF-5. Private to this folder. */
#ifndef SEAHEAT_STORAGE_CLASSIC_H
#define SEAHEAT_STORAGE_CLASSIC_H

#include "storage/header.h"
#include "storage/parser.h"

/* A file `is_streamed` if it leaves its number of records to be told from its length. */
seaheat_status classic_parse(parser *p, arena *memory, header *result, bool *is_streamed);

#endif
