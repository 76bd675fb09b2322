/* Where spaces part the columns, they may also part the words of a name. */
#ifndef SEAHEAT_SOURCE_TABLE_SPACED_NAMES_H
#define SEAHEAT_SOURCE_TABLE_SPACED_NAMES_H

#include "source/table/heading.h"

/* Makes the names and the units as many as the data's columns, where their spelling shows how. */
seaheat_status fit_spaced_names(heading *top, int columns, arena *memory, seaheat_error *error);

#endif
