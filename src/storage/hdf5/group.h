/* The links of a group, however it stores them. */
#ifndef SEAHEAT_STORAGE_HDF5_GROUP_H
#define SEAHEAT_STORAGE_HDF5_GROUP_H

#include "storage/hdf5/object.h"

typedef struct {
    cursor name;
    uint64_t address;
} group_link;

/* In the parser's scratch memory. */
typedef struct {
    group_link *links;
    size_t count;
} link_list;

bool is_group(const object *candidate);
seaheat_status group_links(parser *p, object *group, link_list *result);

#endif
