/* What the writer did to an array's chunks. One that cannot be undone is refused only if it is
 * read. */
#include <math.h>

#include "base/numbers.h"
#include "base/text.h"
#include "storage/zarr/store.h"

#define LONGEST_AXIS 0x1p48

enum {
    MOST_SHARD_CHUNKS = 1 << 20
};

static const struct {
    const char *name;
    filter_kind kind;
    codec_kind codec;
} known_filters[] = {
    {"zlib", FILTER_CODEC, CODEC_DEFLATE}, {"gzip", FILTER_CODEC, CODEC_GZIP},
    {"zstd", FILTER_CODEC, CODEC_ZSTD},    {"blosc", FILTER_CODEC, CODEC_BLOSC},
    {"shuffle", .kind = FILTER_SHUFFLE},   {"fletcher32", .kind = FILTER_FLETCHER32},
    {"crc32c", .kind = FILTER_CRC32C},
};

typedef struct {
    const variable *owner;
    placement *place;
    const char *unknown; /* the first step that is */
} pipeline;

bool read_lengths(const json_t *list, int rank, size_t least, size_t *lengths)
{
    bool is_right = json_is_array(list) && json_array_size(list) == (size_t)rank;
    for (int axis = 0; is_right && axis < rank; axis++) {
        const json_t *item = json_array_get(list, (size_t)axis);
        const double length = json_number_value(item);
        is_right = json_is_number(item) && length >= (double)least && length <= LONGEST_AXIS &&
                   length == floor(length);
        lengths[axis] = is_right ? (size_t)length : 0;
    }
    return is_right;
}

/* None comes twice, and there is one checksum. */
static bool append_filter(filter_list *filters, filter_kind kind, codec_kind packing)
{
    bool fits = filters->count < MAX_FILTERS && (kind != FILTER_CODEC || codecs[packing].expand);
    for (int i = 0; i < filters->count; i++) {
        fits &= filters->kinds[i] != kind && !(is_checksum(kind) && is_checksum(filters->kinds[i]));
    }
    if (fits) {
        filters->kinds[filters->count++] = kind;
        filters->codec = kind == FILTER_CODEC ? packing : filters->codec;
    }
    return fits;
}

static bool take_filter(pipeline *self, const char *name, const json_t *settings)
{
    const variable *owner = self->owner;
    const json_t *size = json_object_get(settings, "elementsize");
    const double shuffled = size ? json_number_value(size) : 4;
    if (same_name(name, "bitround") || (same_name(name, "shuffle") && shuffled <= 1)) {
        return true; /* which leave nothing to undo */
    }
    if (same_name(name, "vlen-utf8")) {
        return self->place->keys.has_counted_strings = owner->type == STORED_TEXT;
    }
    if ((same_name(name, "shuffle") &&
         (!stored_is_numeric(owner->type) || shuffled != (double)stored_bytes(owner->type))) ||
        same_name(text_at(settings, "location"), "start")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(known_filters); i++) {
        if (same_name(name, known_filters[i].name)) {
            return append_filter(&self->place->filters, known_filters[i].kind,
                                 known_filters[i].codec);
        }
    }
    return false;
}

static void note_step(pipeline *self, const char *name, bool is_known)
{
    self->unknown = self->unknown || is_known ? self->unknown : name;
}

static seaheat_status conclude(const pipeline *self, arena *memory, seaheat_error *error)
{
    return self->unknown
               ? ALLOCATED(self->place->keys.refusal = arena_print(memory, "%.60s", self->unknown),
                           error)
               : SEAHEAT_OK;
}

seaheat_status read_old_pipeline(parser *p, const json_t *array, arena *memory,
                                 const variable *owner, placement *place)
{
    pipeline self = {owner, .place = place};
    const json_t *filters = json_object_get(array, "filters");
    const char *order = text_at(array, "order");
    for (int axis = 0; same_name(order, "F") && axis < owner->rank; axis++) {
        place->keys.order[axis] = (uint8_t)(owner->rank - 1 - axis);
    }
    note_step(&self, order, same_name(order, "C") || same_name(order, "F"));
    for (size_t i = 0; i <= json_array_size(filters); i++) {
        const json_t *step = i < json_array_size(filters) ? json_array_get(filters, i)
                                                          : json_object_get(array, "compressor");
        if (step && !json_is_null(step)) {
            note_step(&self, text_at(step, "id"), take_filter(&self, text_at(step, "id"), step));
        }
    }
    return conclude(&self, memory, p->error);
}

/* ---- Version 3 ----------------------------------------------------------------------------- */

static const char *name_of(const json_t *step)
{
    static const char borrowed[] = "numcodecs.";
    const char *name = json_is_string(step) ? json_string_value(step) : text_at(step, "name");
    return strncmp(name, borrowed, strlen(borrowed)) == 0 ? name + strlen(borrowed) : name;
}

static const json_t *settings_of(const json_t *step)
{
    return json_object_get(step, "configuration");
}

static bool is_big_endian(const json_t *step)
{
    return same_name(text_at(settings_of(step), "endian"), "big");
}

static bool take_transposition(pipeline *self, const json_t *listed)
{
    const int rank = self->owner->rank;
    const key_format before = self->place->keys;
    size_t order[MAX_RANK];
    unsigned seen = 0;
    bool is_right = read_lengths(listed, rank, 0, order) && self->place->filters.count == 0;
    for (int axis = 0; is_right && axis < rank; axis++) {
        is_right = order[axis] < (size_t)rank && !(seen >> order[axis] & 1);
        seen |= is_right ? 1U << order[axis] : 0;
    }
    for (int axis = 0; is_right && axis < rank; axis++) {
        self->place->keys.order[axis] = before.order[order[axis]];
    }
    return is_right;
}

/* The place has the shard's shape, and gets that of the chunks in it. */
static bool take_sharding(pipeline *self, const json_t *settings)
{
    placement *place = self->place;
    const json_t *of_index = json_object_get(settings, "index_codecs");
    const json_t *first = json_array_get(of_index, 0);
    size_t inner[MAX_RANK];
    uint64_t count = 1;
    bool is_right =
        read_lengths(json_object_get(settings, "chunk_shape"), self->owner->rank, 1, inner);
    for (int axis = 0; is_right && axis < self->owner->rank; axis++) {
        count = capped_product(count, place->chunk[axis] / inner[axis]);
        is_right = place->chunk[axis] % inner[axis] == 0 && count <= MOST_SHARD_CHUNKS;
        place->keys.shard[axis] = is_right ? (uint32_t)(place->chunk[axis] / inner[axis]) : 1;
        place->chunk[axis] = inner[axis];
    }
    place->keys.is_sharded = true;
    place->keys.has_index_first = same_name(text_at(settings, "index_location"), "start");
    place->keys.has_index_check = same_name(name_of(json_array_get(of_index, 1)), "crc32c");
    return is_right && same_name(name_of(first), "bytes") && !is_big_endian(first) &&
           json_array_size(of_index) == 1U + place->keys.has_index_check;
}

seaheat_status read_new_pipeline(parser *p, const json_t *steps, arena *memory,
                                 const variable *owner, placement *place)
{
    pipeline self = {owner, .place = place};
    const json_t *only = json_array_size(steps) == 1 ? json_array_get(steps, 0) : NULL;
    if (same_name(name_of(only), "sharding_indexed")) {
        note_step(&self, name_of(only), take_sharding(&self, settings_of(only)));
        steps = json_object_get(settings_of(only), "codecs");
    }
    note_step(&self, "", json_array_size(steps) > 0);
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const char *name = name_of(step);
        if (same_name(name, "bytes")) {
            place->is_swapped = is_big_endian(step) != HOST_IS_BIG_ENDIAN;
        } else if (same_name(name, "transpose")) {
            note_step(&self, name,
                      take_transposition(&self, json_object_get(settings_of(step), "order")));
        } else {
            note_step(&self, name, take_filter(&self, name, settings_of(step)));
        }
    }
    return conclude(&self, memory, p->error);
}
