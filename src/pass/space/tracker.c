#include "pass/space/tracker.h"

#include "base/threads.h"

/* ---- Patches ------------------------------------------------------------------------------- */

static size_t tie_bytes(const day_record *day)
{
    return day->patches * sizeof(patch_ties) + day->parents * sizeof(int32_t);
}

/* A patch continues an object if its only link back is that patch's only link forward. */
static seaheat_status tie_patches(const patched_day *today, const day_links *links,
                                  day_record *record, patch_ties **ties, seaheat_error *error)
{
    const size_t link_count = links->starts[record->patches];
    uint32_t *forward;
    TRY(ALLOCATE(today->memory, forward, (today->before ? today->before->count : 0) + 1, error));
    TRY(ALLOCATE(today->memory, *ties, record->patches + link_count + 1, error));
    for (size_t i = 0; i < link_count; i++) {
        forward[links->earlier[i]]++;
    }
    int32_t *parents = (int32_t *)(*ties + record->patches);
    for (size_t i = 0; i < record->patches; i++) {
        const int32_t *earlier = links->earlier + links->starts[i];
        const uint32_t count = links->starts[i + 1] - links->starts[i];
        const bool goes_on = count == 1 && forward[*earlier] == 1;
        (*ties)[i] = (patch_ties){.continued = goes_on ? *earlier : -1, goes_on ? 0 : count};
        for (uint32_t j = 0; j < (*ties)[i].parents; j++) {
            parents[record->parents++] = earlier[j];
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status put_day_aside(void *context, const patched_day *today, seaheat_error *error)
{
    tracker *self = context;
    day_record *record = &self->days[today->day];
    record->patches = today->patches.count;
    day_links links = {.earlier = &(int32_t){0}};
    TRY(today->before ? link_patches(&self->rules, today->before, &today->patches, today->memory,
                                     &links, error)
                      : ALLOCATE(today->memory, links.starts, record->patches + 1, error));
    patch_ties *ties;
    TRY(tie_patches(today, &links, record, &ties, error));
    TRY(shelf_put(&self->store, today->thread, ties, tie_bytes(record), &record->ties, error));
    for (size_t i = 0; i < record->patches; i++) {
        record->objects += ties[i].continued < 0;
    }
    return shelf_put(&self->store, today->thread, today->patches.patches,
                     record->patches * sizeof(patch_sums), &record->sums, error);
}

seaheat_status load_ties(const tracker *self, size_t day, arena *memory, patch_ties **ties,
                         seaheat_error *error)
{
    const day_record *record = &self->days[day];
    TRY(ALLOCATED(*ties = arena_array(memory, tie_bytes(record) + 1, 1), error));
    return shelf_get(&self->store, &record->ties, 0, *ties, tie_bytes(record), error);
}

/* ---- Objects and tracks -------------------------------------------------------------------- */

/* Until the tracks are numbered, each object has an earlier one of its track, or itself. */
static int32_t first_object_of(int32_t *earlier, int32_t object)
{
    while (earlier[object] != object) {
        object = earlier[object] = earlier[earlier[object]];
    }
    return object;
}

static void number_objects(tracker *self, const day_record *record, const patch_ties *before,
                           patch_ties *ties)
{
    int32_t *earlier = self->object_tracks;
    int32_t *parent = (int32_t *)(ties + record->patches);
    for (patch_ties *own = ties; own < ties + record->patches; own++) {
        if (own->continued >= 0) {
            own->object = before[own->continued].object;
            continue;
        }
        own->object = (int32_t)self->object_count++;
        earlier[own->object] = own->object;
        for (const int32_t *end = parent + own->parents; parent < end; parent++) {
            *parent = before[*parent].object;
            const int32_t one = first_object_of(earlier, *parent);
            const int32_t other = first_object_of(earlier, own->object);
            earlier[one > other ? one : other] = one > other ? other : one;
        }
    }
}

static seaheat_status walk_forward(tracker *self, arena memories[2], seaheat_error *error)
{
    const size_t days = detection_days(self->search);
    patch_ties *before;
    TRY(ALLOCATE(&memories[1], before, 1, error));
    for (size_t day = 0; day < days; day++) {
        const day_record *record = &self->days[day];
        patch_ties *ties;
        TRY(check_progress(self->run, "joining tracks", (double)day / (double)days, error));
        arena_free(&memories[day % 2]);
        TRY(load_ties(self, day, &memories[day % 2], &ties, error));
        number_objects(self, record, before, ties);
        TRY(shelf_change(&self->store, &record->ties, 0, ties, tie_bytes(record), error));
        before = ties;
    }
    return SEAHEAT_OK;
}

static void number_tracks(tracker *self)
{
    int32_t *tracks = self->object_tracks;
    int32_t object = 0;
    for (size_t day = 0; day < detection_days(self->search); day++) {
        day_record *record = &self->days[day];
        for (const int32_t end = object + (int32_t)record->objects; object < end; object++) {
            const bool is_first = tracks[object] == object;
            record->tracks += is_first;
            tracks[object] = is_first ? (int32_t)++self->track_count : tracks[tracks[object]];
        }
    }
}

static seaheat_status make_room_for_objects(tracker *self, seaheat_error *error)
{
    size_t objects = 0;
    for (size_t day = 0; day < detection_days(self->search); day++) {
        objects += self->days[day].objects;
    }
    if (objects >= INT32_MAX) {
        return FAIL(
            error, SEAHEAT_ERROR_INPUT,
            "%s: has %zu objects, but the limit is %d; pass --min-area, or a shorter --period",
            self->search->source->input->paths[0], objects, INT32_MAX - 1);
    }
    return ALLOCATE(&self->memory, self->object_tracks, objects + 1, error);
}

seaheat_status follow_patches(tracker *self, const detection *search, run_source source,
                              staging *scratch, const seaheat_run_options *run,
                              seaheat_error *error)
{
    *self = (tracker){search, run, .source = source};
    TRY(make_patch_rules(&self->rules, search, &self->memory, error));
    TRY(shelf_open(&self->store, scratch, "patches", run, error));
    TRY(ALLOCATE(&self->memory, self->days, detection_days(search), error));
    TRY(for_each_day(self, "finding patches", true, put_day_aside, self, error));
    TRY(make_room_for_objects(self, error));
    arena memories[2] = {{0}};
    const seaheat_status status = walk_forward(self, memories, error);
    arena_free(&memories[0]);
    arena_free(&memories[1]);
    TRY(status);
    number_tracks(self);
    return SEAHEAT_OK;
}

void tracker_close(tracker *self)
{
    shelf_close(&self->store);
    arena_free(&self->memory);
}
