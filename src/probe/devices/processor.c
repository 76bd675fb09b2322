/* The processor, its caches, and the memory's NUMA nodes. */
#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "backend/cpu/isa.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "probe/probe.h"
#include "probe/topology.h"

static void describe_cpu(finding *cpu, hwloc_topology_t topology)
{
    static const char *const instruction_sets[] = {"avx512", "avx2", "portable"};
    struct utsname system;
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    add_text(cpu, "model", package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL);
    add_text(cpu, "architecture", uname(&system) == 0 ? system.machine : NULL);
    add_number(cpu, "packages", hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE));
    add_number(cpu, "cores", hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE));
    add_number(cpu, "hardware_threads", hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU));
    add_number(cpu, "usable_threads", usable_cores(1));
    add_number(cpu, "usable_memory_bytes", (double)usable_memory_bytes());
    finding *at_hand = add_list(cpu, "instruction_sets");
    for (size_t i = 0; i < COUNT_OF(instruction_sets); i++) {
        const instruction_set *isa;
        if (isa_find(instruction_sets[i], &isa, NULL) == SEAHEAT_OK) {
            add_text(at_hand, NULL, isa->name);
        }
    }
}

static void describe_caches(finding *caches, hwloc_topology_t topology)
{
    hwloc_obj_t object = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);
    for (; object; object = object->parent) {
        if (is_cache(object)) {
            finding *row = add_group(caches, NULL);
            add_number(row, "level", object->attr->cache.depth);
            add_number(row, "count", hwloc_get_nbobjs_by_depth(topology, object->depth));
            add_number(row, "size_bytes", (double)object->attr->cache.size);
            add_number(row, "threads_sharing", hwloc_bitmap_weight(object->cpuset));
        }
    }
}

/* As the firmware gives it, relative to 10 within a node. NaN where it gives none. */
static double node_distance(hwloc_topology_t topology, hwloc_obj_t from, hwloc_obj_t to)
{
#if HWLOC_API_VERSION >= 0x20000
    unsigned count = 1;
    struct hwloc_distances_s *matrix;
    if (hwloc_distances_get_by_type(topology, HWLOC_OBJ_NUMANODE, &count, &matrix,
                                    HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0) != 0 ||
        count == 0) {
        return NAN;
    }
    hwloc_uint64_t there;
    hwloc_uint64_t back;
    const bool is_known = hwloc_distances_obj_pair_values(matrix, from, to, &there, &back) == 0;
    hwloc_distances_release(topology, matrix);
    return is_known ? (double)there : NAN;
#else
    float there;
    float back;
    return hwloc_get_latency(topology, from, to, &there, &back) == 0 ? round(10 * there) : NAN;
#endif
}

static void describe_nodes(finding *nodes, hwloc_topology_t topology)
{
    hwloc_obj_t first = hwloc_get_obj_by_type(topology, HWLOC_OBJ_NUMANODE, 0);
    for (hwloc_obj_t node = first; node; node = node->next_cousin) {
        finding *row = add_group(nodes, NULL);
        char *cpus = NULL;
        add_number(row, "node", node->os_index);
        if (hwloc_bitmap_list_asprintf(&cpus, node->cpuset) >= 0) {
            add_text(row, "cpus", cpus);
            free(cpus);
        }
        add_number(row, "memory_bytes", (double)node_memory_bytes(node));
        finding *distances = add_list(row, "distances");
        for (hwloc_obj_t other = first; other; other = other->next_cousin) {
            add_number(distances, NULL, node_distance(topology, node, other));
        }
    }
}

seaheat_status describe_processor(const probe *self, seaheat_error *error)
{
    hwloc_topology_t topology;
    TRY(topology_load(&topology, error));
    describe_cpu(add_group(self->root, "cpu"), topology);
    describe_caches(add_list(self->root, "caches"), topology);
    describe_nodes(add_list(self->root, "numa_nodes"), topology);
    hwloc_topology_destroy(topology);
    return SEAHEAT_OK;
}
