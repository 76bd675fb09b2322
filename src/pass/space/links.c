/* Linking a day's patches to those of the day before. */
#include "pass/space/contacts.h"

/* Of a patch with an earlier one. Those of a patch form a list, with the latest that was met first.
 */
typedef struct {
    uint64_t shared_area;
    int32_t earlier;
    uint32_t next; /* 0 ends the list */
} meeting;

typedef struct {
    const patch_rules *rules;
    uint32_t *firsts; /* for each patch */
    meeting *meetings;
    uint32_t count;
} linker;

/* NULL where either patch is too small to count. */
static meeting *find_meeting(linker *self, const patch_run *before, const patch_run *today)
{
    if (before->patch < 0 || today->patch < 0) {
        return NULL;
    }
    uint32_t *first = &self->firsts[today->patch];
    uint32_t *place = first;
    while (*place && self->meetings[*place].earlier != before->patch) {
        place = &self->meetings[*place].next;
    }
    const uint32_t found = *place ? *place : ++self->count;
    meeting *own = &self->meetings[found];
    *place = own->next;
    *own = (meeting){own->shared_area, before->patch, *first};
    *first = found;
    return own;
}

INLINE void note_touch(void *context, const patch_run *before, const patch_run *today, size_t row)
{
    (void)row;
    find_meeting(context, before, today);
}

INLINE void note_overlap(void *context, const patch_run *before, const patch_run *today, size_t row)
{
    linker *self = context;
    meeting *own = find_meeting(self, before, today);
    const double *areas = self->rules->search->areas + row * self->rules->shape[COLUMNS];
    const uint32_t end = before->end < today->end ? before->end : today->end;
    for (uint32_t i = before->first > today->first ? before->first : today->first; own && i < end;
         i++) {
        own->shared_area += (uint64_t)(int64_t)areas[i];
    }
}

static bool is_link(const seaheat_detect_options *rules, const meeting *own, uint64_t area,
                    uint64_t earlier_area)
{
    const uint64_t smaller = area < earlier_area ? area : earlier_area;
    return rules->links_touching || (double)own->shared_area >= rules->overlap * (double)smaller;
}

seaheat_status link_patches(const patch_rules *rules, const day_patches *before,
                            const day_patches *today, arena *memory, day_links *found,
                            seaheat_error *error)
{
    const seaheat_detect_options *options = rules->search->rules;
    const size_t rows = rules->shape[ROWS];
    /* Two rows of runs meet fewer times than they have runs, and twice more across the seam. */
    const size_t pairs = before->row_starts[rows] + today->row_starts[rows] + 2 * rows;
    linker self = {.rules = rules};
    uint32_t *starts;
    int32_t *earlier;
    TRY(ALLOCATE(memory, self.firsts, today->count + 1, error));
    TRY(ALLOCATE(memory, self.meetings, (options->links_touching ? 3 : 1) * pairs + 1, error));
    if (options->links_touching) {
        for (int away = -1; away <= 1; away++) {
            visit_contacts(rules, before, today, away, away == 0 ? 1 : diagonal_reach(rules),
                           note_touch, &self);
        }
    } else {
        visit_contacts(rules, before, today, 0, 0, note_overlap, &self);
    }
    TRY(ALLOCATE(memory, starts, today->count + 1, error));
    TRY(ALLOCATE(memory, earlier, self.count + 1, error));
    for (size_t i = 0; i < today->count; i++) {
        starts[i + 1] = starts[i];
        for (uint32_t next = self.firsts[i]; next; next = self.meetings[next].next) {
            const meeting *own = &self.meetings[next];
            earlier[starts[i + 1]] = own->earlier;
            starts[i + 1] +=
                is_link(options, own, today->patches[i].area, before->patches[own->earlier].area);
        }
    }
    *found = (day_links){starts, earlier};
    return SEAHEAT_OK;
}
