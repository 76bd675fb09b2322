#include "mpi/cores.h"

#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <limits.h>
#include <stdlib.h>

#include "console.h"

static void take_part(hwloc_topology_t topology, const cpu_set_t *shared, int part, int parts)
{
    hwloc_cpuset_t *sets = allocated(calloc((size_t)parts, sizeof(hwloc_cpuset_t)));
    hwloc_cpuset_t all = allocated(hwloc_bitmap_alloc());
    hwloc_cpuset_from_glibc_sched_affinity(topology, all, shared, sizeof *shared);
    if (hwloc_topology_restrict(topology, all, 0) == 0) {
        hwloc_obj_t root = hwloc_get_root_obj(topology);
        hwloc_distrib(topology, &root, 1, sets, (unsigned)parts, INT_MAX, 0);
        hwloc_set_cpubind(topology, sets[part], HWLOC_CPUBIND_THREAD);
    }
    for (int i = 0; i < parts; i++) {
        hwloc_bitmap_free(sets[i]);
    }
    hwloc_bitmap_free(all);
    free(sets);
}

/* As mpirun binds two ranks, unless it is told otherwise. */
static void warn_if_confined(hwloc_topology_t topology, const cpu_set_t *own, int ranks)
{
    hwloc_cpuset_t set = allocated(hwloc_bitmap_alloc());
    hwloc_cpuset_from_glibc_sched_affinity(topology, set, own, sizeof *own);
    const int cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE);
    if (hwloc_get_nbobjs_inside_cpuset_by_type(topology, set, HWLOC_OBJ_CORE) == 1 &&
        cores > 2 * ranks) {
        complain("warning: the launcher has bound each rank to one of this node's %d cores; to use "
                 "them all, pass --bind-to none to mpirun, or --cpus-per-task to srun",
                 cores);
    }
    hwloc_bitmap_free(set);
}

void share_cores(MPI_Comm node)
{
    int rank;
    int count;
    MPI_Comm_rank(node, &rank);
    MPI_Comm_size(node, &count);
    cpu_set_t own = {0};
    cpu_set_t *all = allocated(calloc((size_t)count, sizeof *all));
    sched_getaffinity(0, sizeof own, &own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, node);
    int part = 0;
    int parts = 0;
    for (int other = 0; other < count; other++) {
        parts += CPU_EQUAL(&all[other], &own);
        part += CPU_EQUAL(&all[other], &own) && other < rank;
    }
    free(all);

    /* Placement only gains speed, so a machine that hides its layout is no error. */
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0) {
        return;
    }
    if (hwloc_topology_load(topology) == 0) {
        warn_if_confined(topology, &own, count);
        if (parts > 1) {
            take_part(topology, &own, part, parts);
        }
    }
    hwloc_topology_destroy(topology);
}
