/* The machine's layout, from hwloc 1.11 or 2. */
#ifndef SEAHEAT_PROBE_TOPOLOGY_H
#define SEAHEAT_PROBE_TOPOLOGY_H

#include <hwloc.h>

#include "base/error.h"

static inline seaheat_status topology_load(hwloc_topology_t *topology, seaheat_error *error)
{
    if (hwloc_topology_init(topology) != 0) {
        return OUT_OF_MEMORY(error);
    }
    if (hwloc_topology_load(*topology) != 0) {
        hwloc_topology_destroy(*topology);
        return FAIL(error, SEAHEAT_ERROR_INPUT, "hwloc cannot read this machine's layout");
    }
    return SEAHEAT_OK;
}

#if HWLOC_API_VERSION >= 0x20000
static inline bool is_cache(hwloc_obj_t object)
{
    return hwloc_obj_type_is_cache(object->type);
}

static inline uint64_t node_memory_bytes(hwloc_obj_t node)
{
    return node->attr->numanode.local_memory;
}
#else
static inline bool is_cache(hwloc_obj_t object)
{
    return object->type == HWLOC_OBJ_CACHE;
}

static inline uint64_t node_memory_bytes(hwloc_obj_t node)
{
    return node->memory.local_memory;
}
#endif

#endif
