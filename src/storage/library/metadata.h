/* What netCDF-C tells of an open file. Every function runs under the netCDF lock, and returns one
 * of netCDF-C's codes. */
#ifndef SEAHEAT_STORAGE_LIBRARY_METADATA_H
#define SEAHEAT_STORAGE_LIBRARY_METADATA_H

#include "storage/placement.h"

/* Replaces the variables that a parser found, if any. `obstacle` is why it did not suffice. Where
 * variables may be shorter than their dimensions, `unsure` gets their places, and otherwise NULL.
 */
int get_root(int id, const char *obstacle, arena *memory, header *result, placement **unsure);

/* `number` is a variable's, or NC_GLOBAL. */
int get_attributes(int id, int number, arena *memory, variable *result);

int get_strings(int id, const variable *source, arena *memory, const char **strings);

#endif
