/* A table of named places. */
#ifndef SEAHEAT_SOURCE_TABLE_SITE_LIST_H
#define SEAHEAT_SOURCE_TABLE_SITE_LIST_H

#include "grid/grid.h"
#include "source/names.h"

typedef struct {
    name_list names;
    position *places;
} site_list;

/* It has at least one site. */
seaheat_status read_site_list(const char *path, arena *memory, site_list *sites,
                              seaheat_error *error);

#endif
