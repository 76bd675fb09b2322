/* Summing up objects and tracks from the last day to the first, and their tables' rows. */
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/threads.h"
#include "pass/space/tracker.h"

enum {
    OF_TRACKS,
    OF_OBJECTS
};

/* Of an object or a track, from `first_day` on. */
typedef struct {
    patch_sums all; /* but for its area */
    wide_sum area_days;
    uint64_t first_area;
    uint64_t largest_area; /* of the later days */
    double first_direction[3];
    double last_direction[3];
    int32_t first_day;
    int32_t last_day;
    int32_t largest_day;
    int32_t number;   /* from 1 */
    uint32_t members; /* a track's objects, or an object's parents */
    int32_t next_free;
} span;

/* Those that are under way, and the finished ones that are not yet put aside. A piece has those,
 * and then the parents of each. */
typedef struct {
    span *open;
    size_t open_count;
    int32_t first_free; /* both this and next_free count from 1 */
    span finished[PART_ROWS];
    size_t finished_count;
    int32_t *parents;
    size_t parent_count;
    arena parent_memory;
} span_table;

typedef struct {
    tracker *owner;
    int parts;
    span_table tables[2];
    int32_t *track_places; /* among the open ones, from 1; or 0 */
    int32_t unfinished_tracks;
    arena memory;
    arena day_memories[2];
} summing;

static seaheat_status begin_span(summing *self, span_table *table, int32_t number, int day,
                                 int32_t *place, seaheat_error *error)
{
    const span blank = {.all.strongest = -INFINITY, .first_day = day, day, day, number};
    if (!table->first_free) {
        TRY(APPEND(&self->memory, table->open, table->open_count, blank, error));
        *place = (int32_t)table->open_count;
        return SEAHEAT_OK;
    }
    *place = table->first_free;
    table->first_free = table->open[*place - 1].next_free;
    table->open[*place - 1] = blank;
    return SEAHEAT_OK;
}

/* Once it has all patches of its first day. */
static void settle_day(span *self)
{
    if (self->first_area >= self->largest_area) {
        self->largest_area = self->first_area;
        self->largest_day = self->first_day;
    }
    if (self->first_day == self->last_day) {
        memcpy(self->last_direction, self->first_direction, sizeof self->last_direction);
    }
}

static void add_patch(span *self, const patch_sums *patch, int day)
{
    if (day != self->first_day) {
        settle_day(self);
        self->first_day = day;
        self->first_area = 0;
        memset(self->first_direction, 0, sizeof self->first_direction);
    }
    patch_sums *all = &self->all;
    all->parts += patch->parts;
    all->strongest = patch->strongest > all->strongest ? patch->strongest : all->strongest;
    all->category = patch->category > all->category ? patch->category : all->category;
    self->area_days += patch->area;
    self->first_area += patch->area;
    for (int i = 0; i < 3; i++) {
        all->direction[i] += patch->direction[i];
        self->first_direction[i] += patch->direction[i];
    }
}

static seaheat_status put_spans_aside(summing *self, int which, seaheat_error *error)
{
    tracker *owner = self->owner;
    span_table *table = &self->tables[which];
    table_pieces *list = &owner->tables[which];
    shelved pieces[2];
    TRY(shelf_put(&owner->store, 0, table->finished, table->finished_count * sizeof(span),
                  &pieces[0], error));
    TRY(shelf_put(&owner->store, 0, table->parents, table->parent_count * sizeof(int32_t),
                  &pieces[1], error));
    for (int i = 0; i < 2; i++) {
        TRY(APPEND(&owner->memory, list->pieces, list->count, pieces[i], error));
    }
    arena_free(&table->parent_memory);
    table->parents = NULL;
    table->finished_count = table->parent_count = 0;
    return SEAHEAT_OK;
}

static seaheat_status finish_span(summing *self, int which, int32_t place, seaheat_error *error)
{
    span_table *table = &self->tables[which];
    span *own = &table->open[place - 1];
    settle_day(own);
    table->finished[table->finished_count++] = *own;
    own->next_free = table->first_free;
    table->first_free = place;
    return table->finished_count == PART_ROWS || own->number == 1
               ? put_spans_aside(self, which, error)
               : SEAHEAT_OK;
}

typedef struct {
    int day;
    const day_record *record;
    const patch_ties *ties;
    const patch_sums *sums;
} loaded_day;

static seaheat_status sum_tracks(summing *self, const loaded_day *today, seaheat_error *error)
{
    span_table *table = &self->tables[OF_TRACKS];
    int32_t first_new = self->unfinished_tracks + 1;
    for (size_t i = 0; i < today->record->patches; i++) {
        const patch_ties *ties = &today->ties[i];
        const int32_t track = self->owner->object_tracks[ties->object];
        int32_t *place = &self->track_places[track];
        TRY(*place ? SEAHEAT_OK : begin_span(self, table, track, today->day, place, error));
        add_patch(&table->open[*place - 1], &today->sums[i], today->day);
        table->open[*place - 1].members += ties->continued < 0;
    }
    first_new -= (int32_t)today->record->tracks;
    while (self->unfinished_tracks >= first_new) {
        TRY(finish_span(self, OF_TRACKS, self->track_places[self->unfinished_tracks--], error));
    }
    return SEAHEAT_OK;
}

/* `places` has, for each patch, that of its object among the open ones, or 0. */
static seaheat_status sum_objects(summing *self, const loaded_day *today, int32_t *places,
                                  int32_t *earlier_places, seaheat_error *error)
{
    span_table *table = &self->tables[OF_OBJECTS];
    const day_record *record = today->record;
    const int32_t *parents = (const int32_t *)(today->ties + record->patches) + record->parents;
    for (size_t i = record->patches; i-- > 0;) {
        const patch_ties *ties = &today->ties[i];
        TRY(places[i] ? SEAHEAT_OK
                      : begin_span(self, table, ties->object + 1, today->day, &places[i], error));
        add_patch(&table->open[places[i] - 1], &today->sums[i], today->day);
        if (ties->continued >= 0) {
            earlier_places[ties->continued] = places[i];
            continue;
        }
        for (uint32_t j = 0; j < ties->parents; j++) {
            TRY(APPEND(&table->parent_memory, table->parents, table->parent_count, *--parents,
                       error));
        }
        table->open[places[i] - 1].members = ties->parents;
        TRY(finish_span(self, OF_OBJECTS, places[i], error));
    }
    return SEAHEAT_OK;
}

static seaheat_status walk_back(summing *self, seaheat_error *error)
{
    const tracker *owner = self->owner;
    const size_t days = detection_days(owner->search);
    int32_t *places;
    TRY(ALLOCATE(&self->memory, self->track_places, owner->track_count + 1, error));
    TRY(ALLOCATE(&self->memory, places, owner->days[days - 1].patches + 1, error));
    for (size_t day = days; day-- > 0;) {
        const day_record *record = &owner->days[day];
        arena *memory = &self->day_memories[day % 2];
        patch_ties *ties;
        patch_sums *sums;
        int32_t *earlier_places;
        TRY(check_progress(owner->run, "summing tracks", 1 - (double)day / (double)days, error));
        arena_free(memory);
        TRY(load_ties(owner, day, memory, &ties, error));
        TRY(ALLOCATE(memory, sums, record->patches + 1, error));
        TRY(ALLOCATE(memory, earlier_places, (day > 0 ? record[-1].patches : 0) + 1, error));
        TRY(shelf_get(&owner->store, &record->sums, 0, sums, record->sums.bytes, error));
        const loaded_day today = {(int)day, record, ties, sums};
        TRY(self->parts & SEAHEAT_TRACKS ? sum_tracks(self, &today, error) : SEAHEAT_OK);
        TRY(self->parts & SEAHEAT_OBJECTS ? sum_objects(self, &today, places, earlier_places, error)
                                          : SEAHEAT_OK);
        places = earlier_places;
    }
    return SEAHEAT_OK;
}

seaheat_status sum_spans(tracker *self, int parts, seaheat_error *error)
{
    summing *work = calloc(1, sizeof *work);
    TRY(ALLOCATED(work, error));
    work->owner = self;
    work->parts = parts;
    work->unfinished_tracks = (int32_t)self->track_count;
    const seaheat_status status = walk_back(work, error);
    for (int i = 0; i < 2; i++) {
        arena_free(&work->tables[i].parent_memory);
        arena_free(&work->day_memories[i]);
    }
    arena_free(&work->memory);
    free(work);
    return status;
}

/* ---- Rows ---------------------------------------------------------------------------------- */

static void describe_place(const double direction[3], double *values)
{
    const position place = position_towards(direction);
    values[0] = place.longitude;
    values[1] = place.latitude;
}

static void describe_span(const detection *search, const span *own, double *values)
{
    values[SPAN_START] = own->first_day;
    values[SPAN_END] = own->last_day;
    values[SPAN_DURATION] = own->last_day - own->first_day + 1;
    values[SPAN_AREA_MAX] = (double)own->largest_area / 1e6;
    values[SPAN_AREA_MAX_DATE] = own->largest_day;
    values[SPAN_AREA_DAYS] = (double)own->area_days / 1e6;
    values[SPAN_INTENSITY_MEAN] = mean_anomaly(own->all.parts, (double)own->area_days);
    values[SPAN_INTENSITY_MAX] = seeks_cold(search) ? -own->all.strongest : own->all.strongest;
    values[SPAN_CATEGORY] = (double)own->all.category;
    describe_place(own->all.direction, values + SPAN_PLACES);
    describe_place(own->first_direction, values + SPAN_PLACES + 2);
    describe_place(own->last_direction, values + SPAN_PLACES + 4);
    values[SPAN_TRUNCATED] =
        own->first_day == 0 || own->last_day + 1 == (int)detection_days(search);
}

/* A part's spans, or their parents. */
static seaheat_status load_piece(const tracker *self, int which, size_t index, bool of_parents,
                                 arena *memory, void **items, size_t *bytes, seaheat_error *error)
{
    const table_pieces *list = &self->tables[which];
    const shelved *piece = &list->pieces[list->count - 2 * (index + 1) + of_parents];
    *bytes = piece->bytes;
    TRY(ALLOCATED(*items = arena_array(memory, piece->bytes + 1, 1), error));
    return shelf_get(&self->store, piece, 0, *items, piece->bytes, error);
}

/* Gives the last of them, which is the part's first row. */
static seaheat_status load_spans(const tracker *self, int which, size_t index, table_part *part,
                                 const span **first, seaheat_error *error)
{
    void *items;
    size_t bytes;
    TRY(load_piece(self, which, index, false, &part->memory, &items, &bytes, error));
    part->count = bytes / sizeof(span);
    *first = (const span *)items + part->count - 1;
    part->first = (size_t)(*first)->number - 1;
    return SEAHEAT_OK;
}

static seaheat_status fill_tracks(const void *context, size_t index, table_part *part,
                                  seaheat_error *error)
{
    const tracker *self = context;
    const span *first;
    TRY(load_spans(self, OF_TRACKS, index, part, &first, error));
    double *values = part->values;
    for (size_t i = 0; i < part->count; i++, values += SPAN_VARIABLES) {
        *values++ = (first - i)->number;
        *values++ = (first - i)->members;
        describe_span(self->search, first - i, values);
    }
    return SEAHEAT_OK;
}

static int ascending(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

/* Returns the end of the text. */
static char *spell_parents(int32_t *parents, size_t count, char *text)
{
    qsort(parents, count, sizeof *parents, ascending);
    for (size_t i = 0; i < count; i++) {
        text += sprintf(text, i > 0 ? " %d" : "%d", parents[i] + 1);
    }
    return text + 1;
}

static seaheat_status fill_objects(const void *context, size_t index, table_part *part,
                                   seaheat_error *error)
{
    const tracker *self = context;
    const size_t longest_number = 11;
    const span *first;
    void *listed;
    size_t bytes;
    char *text;
    TRY(load_spans(self, OF_OBJECTS, index, part, &first, error));
    TRY(load_piece(self, OF_OBJECTS, index, true, &part->memory, &listed, &bytes, error));
    TRY(ALLOCATE(&part->memory, text, bytes / sizeof(int32_t) * longest_number + part->count + 1,
                 error));
    int32_t *parents = (int32_t *)listed + bytes / sizeof(int32_t);
    double *values = part->values;
    for (size_t i = 0; i < part->count; i++, values += SPAN_VARIABLES) {
        const span *own = first - i;
        *values++ = own->number;
        *values++ = self->object_tracks[own->number - 1];
        *values++ = NAN;
        describe_span(self->search, own, values);
        parents -= own->members;
        part->texts[i] = text;
        text = spell_parents(parents, own->members, text);
    }
    return SEAHEAT_OK;
}

row_source track_rows(const tracker *self)
{
    return (row_source){"writing tracks", self->tables[OF_TRACKS].count / 2, fill_tracks, self};
}

row_source object_rows(const tracker *self)
{
    return (row_source){"writing objects", self->tables[OF_OBJECTS].count / 2, fill_objects, self};
}
