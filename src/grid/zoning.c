#include "grid/zoning.h"

/* A zone lies in the regions of its parent, and in one more. */
typedef struct zone_link {
    uint32_t parent;
    uint32_t last_region;
    uint32_t depth;  /* the number of its regions */
    uint32_t child;  /* the latest, or 0 */
    uint32_t number; /* among the zones that are left with a cell */
} zone_link;

static seaheat_status add_zone(zoning *self, zone_link zone, seaheat_error *error)
{
    return self->zone_count < UINT32_MAX
               ? APPEND(&self->scratch, self->zones, self->zone_count, zone, error)
               : OUT_OF_MEMORY(error);
}

static bool ends_with(const zoning *self, uint32_t zone, uint32_t index)
{
    return zone > 0 && self->zones[zone].last_region == index;
}

seaheat_status add_to_region(zoning *self, size_t cell, uint32_t index, seaheat_error *error)
{
    TRY(self->zone_count == 0 ? add_zone(self, (zone_link){0}, error) : SEAHEAT_OK);
    const uint32_t zone = self->cell_zones[cell];
    if (ends_with(self, zone, index)) {
        return SEAHEAT_OK;
    }
    if (!ends_with(self, self->zones[zone].child, index)) {
        self->zones[zone].child = (uint32_t)self->zone_count;
        TRY(add_zone(self, (zone_link){zone, index, .depth = self->zones[zone].depth + 1}, error));
    }
    self->cell_zones[cell] = self->zones[zone].child;
    return SEAHEAT_OK;
}

/* Returns how many there are, with zone 0. */
static size_t number_zones(zoning *self, size_t *members)
{
    uint32_t count = 1;
    for (size_t cell = 0; cell < self->cells; cell++) {
        if (self->cell_zones[cell] == 0) {
            continue;
        }
        zone_link *zone = &self->zones[self->cell_zones[cell]];
        if (zone->number == 0) {
            zone->number = count++;
            *members += zone->depth;
        }
        self->cell_zones[cell] = zone->number;
    }
    return count;
}

seaheat_status finish_zoning(zoning *self, arena *memory, region_set *regions, seaheat_error *error)
{
    size_t total = 0;
    const size_t count = number_zones(self, &total);
    size_t *starts;
    uint32_t *members;
    TRY(ALLOCATE(memory, starts, count + 1, error));
    TRY(ALLOCATE(memory, members, total, error));
    for (size_t i = 0; i < self->zone_count; i++) {
        starts[self->zones[i].number + 1] = self->zones[i].number > 0 ? self->zones[i].depth : 0;
    }
    for (size_t zone = 0; zone < count; zone++) {
        starts[zone + 1] += starts[zone];
    }
    for (size_t i = 0; i < self->zone_count; i++) {
        const uint32_t number = self->zones[i].number;
        for (const zone_link *zone = &self->zones[i]; number > 0 && zone->depth > 0;
             zone = &self->zones[zone->parent]) {
            members[starts[number] + zone->depth - 1] = zone->last_region;
        }
    }
    regions->cell_zones = self->cell_zones;
    regions->zone_count = count;
    regions->zone_starts = starts;
    regions->members = members;
    return SEAHEAT_OK;
}
