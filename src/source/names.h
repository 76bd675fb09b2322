/* The names of regions and sites. */
#ifndef SEAHEAT_SOURCE_NAMES_H
#define SEAHEAT_SOURCE_NAMES_H

#include "base/arena.h"

/* Starts with its first three members set. */
typedef struct {
    const char *path; /* of the file that has them */
    const char *kind; /* "region" or "site" */
    arena *memory;
    const char **items;
    size_t count;
} name_list;

/* Keeps a copy. Fails for one too many, and for one that no output could hold. */
seaheat_status add_name(name_list *self, const char *name, seaheat_error *error);

/* Fails unless they all differ. */
seaheat_status check_names(const name_list *self, seaheat_error *error);

#endif
