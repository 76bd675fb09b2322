/* Core to core: from the first core to one of each distance from it. */
#include <errno.h>
#include <sched.h>
#include <string.h>

#include "probe/latency/round_trip.h"
#include "probe/topology.h"

static const char path_kind[] = "core to core";

typedef struct {
    const rally *game;
    unsigned cpus[2];
    uint64_t *boxes[2];
} match;

static seaheat_status play(void *context, int thread, seaheat_error *error)
{
    match *self = context;
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(self->cpus[thread], &own);
    if (sched_setaffinity(0, sizeof own, &own) != 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "cannot move a thread to cpu %u: %s",
                    self->cpus[thread], strerror(errno));
    }
    mailboxes end = end_of(self->game, self->boxes[thread], self->boxes[1 - thread]);
    if (thread == 0) {
        return play_by_mail(self->game, &end, error);
    }
    echo_by_mail(&end, &self->game->owner->work.stopping);
    return SEAHEAT_OK;
}

static short_text name_distance(hwloc_topology_t topology, hwloc_obj_t from, hwloc_obj_t to)
{
    hwloc_obj_t shared = hwloc_get_common_ancestor_obj(topology, from, to);
    if (from->nodeset && !hwloc_bitmap_isequal(from->nodeset, to->nodeset)) {
        return short_print("NUMA %d to %d", hwloc_bitmap_first(from->nodeset),
                           hwloc_bitmap_first(to->nodeset));
    }
    if (is_cache(shared)) {
        return short_print("L%u cache", shared->attr->cache.depth);
    }
    return short_print(shared->type == HWLOC_OBJ_CORE ? "one core" : "no shared cache");
}

static seaheat_status time_pair(const rally *game, hwloc_obj_t from, hwloc_obj_t to,
                                const char *distance, seaheat_error *error)
{
    finding *row = add_path(game, path_kind, short_print("cpu %u", from->os_index).text,
                            short_print("cpu %u", to->os_index).text, distance);
    probe *owner = game->owner;
    match pair = {game, {from->os_index, to->os_index}, {NULL}};
    for (int i = 0; i < 2; i++) {
        TRY(ALLOCATED(pair.boxes[i] = arena_pages(&owner->memory, owner->options.message_bytes),
                      error));
    }
    return add_timings(row, game, run_part(owner, "timing cores", 2, play, &pair, error), error);
}

/* From `unit` on, the first hardware thread that this process may use. */
static hwloc_obj_t next_allowed(hwloc_obj_t unit, const cpu_set_t *allowed)
{
    while (unit && !CPU_ISSET(unit->os_index, allowed)) {
        unit = unit->next_cousin;
    }
    return unit;
}

static seaheat_status time_distances(const rally *game, hwloc_topology_t topology,
                                     seaheat_error *error)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    hwloc_obj_t first = next_allowed(hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0), &allowed);
    hwloc_obj_t other = first ? next_allowed(first->next_cousin, &allowed) : NULL;
    if (!other) {
        mark_absent(add_path(game, path_kind, NULL, NULL, NULL),
                    "this process may use only one core");
    }
    /* hwloc's order keeps those of one distance together. */
    short_text last = {""};
    for (; other; other = next_allowed(other->next_cousin, &allowed)) {
        const short_text distance = name_distance(topology, first, other);
        if (strcmp(distance.text, last.text) != 0) {
            TRY(time_pair(game, first, other, distance.text, error));
        }
        last = distance;
    }
    return SEAHEAT_OK;
}

seaheat_status time_cores(const rally *game, seaheat_error *error)
{
    hwloc_topology_t topology;
    TRY(topology_load(&topology, error));
    const seaheat_status status = time_distances(game, topology, error);
    hwloc_topology_destroy(topology);
    return status;
}
