#include "storage/hdf5/dataset.h"

#include "base/numbers.h"

enum {
    LAYOUT_COMPACT = 0,
    LAYOUT_CONTIGUOUS = 1,
    LAYOUT_CHUNKED = 2
};

typedef struct {
    bool is_undefined;
    bool is_never_written;
    cursor value; /* empty for HDF5's default, which is zero */
} fill_setting;

static seaheat_status read_fill_setting(parser *p, const object *source, fill_setting *result)
{
    enum {
        NEVER = 1,
        IS_UNDEFINED = 0x10,
        HAS_VALUE = 0x20
    };
    *result = (fill_setting){0};
    cursor body;
    bool has_value = true;
    if (object_find(source, MESSAGE_FILL, &body)) {
        const uint64_t version = take_number(&body, 1);
        const uint64_t flags = take_number(&body, 1);
        if (version < 1 || version > 3) {
            return CORRUPT(p, "fill value", body.offset);
        }
        result->is_never_written = (version == 3 ? flags >> 2 & 3 : take_number(&body, 1)) == NEVER;
        has_value = version == 3 ? flags & HAS_VALUE : take_number(&body, 1);
        result->is_undefined = version == 3 ? flags & IS_UNDEFINED : !has_value;
    } else if (!object_find(source, MESSAGE_OLD_FILL, &body)) {
        return SEAHEAT_OK;
    }
    const uint64_t bytes = has_value ? take_number(&body, 4) : 0;
    result->value = take_part(&body, bytes);
    return body.overran ? CORRUPT(p, "fill value", body.offset) : SEAHEAT_OK;
}

static seaheat_status read_fill(parser *p, const object *source, const datatype *element,
                                placement *place)
{
    fill_setting setting;
    TRY(read_fill_setting(p, source, &setting));
    place->has_fill = !setting.is_undefined && !setting.is_never_written;
    place->padding = default_fill(element->type);
    if (setting.value.left == 0) {
        return SEAHEAT_OK;
    }
    if (setting.value.left != element->bytes) {
        return CORRUPT(p, "fill value", setting.value.offset);
    }
    memcpy(&place->fill, setting.value.next, element->bytes);
    if (element->is_swapped) {
        swap_bytes(&place->fill, 1, element->bytes);
    }
    place->padding = place->fill;
    return SEAHEAT_OK;
}

static void add_filter(uint64_t number, cursor settings, size_t value_bytes, placement *place)
{
    enum {
        SHUFFLE = 2,
        FLETCHER32 = 3
    };
    filter_list *filters = &place->filters;
    const filter_kind kind = number == SHUFFLE      ? FILTER_SHUFFLE
                             : number == FLETCHER32 ? FILTER_FLETCHER32
                                                    : FILTER_CODEC;
    codec_kind known = 0;
    while (known < CODEC_COUNT && (codecs[known].hdf5_number != number || !codecs[known].expand)) {
        known++;
    }
    bool is_usual = kind == FILTER_CODEC
                        ? known < CODEC_COUNT
                        : kind != FILTER_SHUFFLE || take_number(&settings, 4) == value_bytes;
    for (int i = 0; i < filters->count; i++) {
        is_usual &= filters->kinds[i] != kind;
    }
    if (is_usual) {
        filters->kinds[filters->count++] = kind;
        filters->codec = kind == FILTER_CODEC ? known : filters->codec;
    } else {
        place->obstacle = "a filter that this build does not undo itself";
    }
}

static seaheat_status read_filters(parser *p, cursor body, size_t value_bytes, placement *place)
{
    enum {
        FIRST_NAMED_FILTER = 256
    };
    const uint64_t version = take_number(&body, 1);
    const size_t count = take_number(&body, 1);
    skip_bytes(&body, version == 1 ? 6 : 0);
    place->indexing.is_filtered = count > 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t kind = take_number(&body, 2);
        const bool is_named = version == 1 || kind >= FIRST_NAMED_FILTER;
        const size_t name_bytes = is_named ? take_number(&body, 2) : 0;
        skip_bytes(&body, 2); /* whether it is optional */
        const size_t setting_count = take_number(&body, 2);
        skip_bytes(&body, name_bytes);
        add_filter(kind, take_part(&body, 4 * setting_count), value_bytes, place);
        skip_bytes(&body, version == 1 ? setting_count % 2 * 4 : 0);
    }
    if (version < 1 || version > 2 || body.overran) {
        return CORRUPT(p, "list of filters", body.offset);
    }
    return SEAHEAT_OK;
}

/* The end of a layout of HDF5 1.10 or later. */
static seaheat_status read_indexing(parser *p, cursor body, uint64_t flags, const dataspace *space,
                                    placement *place)
{
    enum {
        HAS_PLAIN_EDGES = 0x01,
        SINGLE_IS_FILTERED = 0x02
    };
    /* The index's own header repeats these settings. */
    static const size_t setting_bytes[] = {
        [INDEX_FIXED_ARRAY] = 1, [INDEX_EXTENSIBLE_ARRAY] = 5, [INDEX_BTREE] = 6};
    index_format *format = &place->indexing;
    const uint64_t kind = take_number(&body, 1);
    bool is_usual = kind >= INDEX_SINGLE_CHUNK && kind <= INDEX_BTREE &&
                    flags <= (HAS_PLAIN_EDGES | SINGLE_IS_FILTERED);
    int unlimited = 0;
    for (int axis = 0; axis < space->rank; axis++) {
        const uint64_t limit = space->limits[axis];
        const uint64_t across =
            limit == UINT64_MAX ? 0 : (size_max(limit, 1) - 1) / place->chunk[axis] + 1;
        format->most_across[axis] = (uint32_t)across;
        is_usual &= across <= UINT32_MAX;
        unlimited += across == 0;
    }
    if (!is_usual) {
        place->obstacle = "an unusual chunk index";
        place->is_unmapped = true;
        return SEAHEAT_OK;
    }
    format->kind = (index_kind)kind;
    format->has_plain_edges = flags & HAS_PLAIN_EDGES;
    const bool has_length = kind == INDEX_SINGLE_CHUNK && flags & SINGLE_IS_FILTERED;
    const uint64_t single_bytes = has_length ? take_number(&body, 8) : 0;
    format->single_bytes = (uint32_t)single_bytes;
    format->single_skipped = has_length ? (uint32_t)take_number(&body, 4) : 0;
    skip_bytes(&body, setting_bytes[kind]);
    place->address = take_number(&body, 8);
    const bool fits_limits = kind == INDEX_BTREE || unlimited == (kind == INDEX_EXTENSIBLE_ARRAY);
    const bool fits_filters = kind > INDEX_IMPLICIT || has_length == format->is_filtered;
    if (body.overran || single_bytes > UINT32_MAX || !fits_limits || !fits_filters) {
        return CORRUPT(p, "layout", body.offset);
    }
    return SEAHEAT_OK;
}

static seaheat_status read_chunking(parser *p, cursor body, uint64_t version, const dataset *owner,
                                    placement *place)
{
    const uint64_t flags = version >= 4 ? take_number(&body, 1) : 0;
    const int rank = (int)take_number(&body, 1) - 1;
    size_t width = 4;
    if (version >= 4) {
        width = take_number(&body, 1);
    } else {
        place->address = take_number(&body, 8);
    }
    if (rank != owner->space.rank || rank == 0 || width > 8) {
        return CORRUPT(p, "layout", body.offset);
    }
    const size_t value_bytes = stored_bytes(owner->shown.type);
    uint64_t bytes = value_bytes;
    for (int axis = 0; axis < rank; axis++) {
        place->chunk[axis] = take_number(&body, width);
        bytes = capped_product(bytes, place->chunk[axis]);
    }
    place->is_chunked = true;
    if (version == 5 && bytes > UINT32_MAX) {
        return UNUSUAL(p, "chunks of over 4 GB");
    }
    if (take_number(&body, width) != value_bytes || bytes == 0 || bytes > UINT32_MAX) {
        return CORRUPT(p, "layout", body.offset);
    }
    return version >= 4 ? read_indexing(p, body, flags, &owner->space, place) : SEAHEAT_OK;
}

static seaheat_status read_layout(parser *p, cursor body, const dataset *owner, placement *place)
{
    const uint64_t version = take_number(&body, 1);
    const uint64_t class = take_number(&body, 1);
    /* The layouts of HDF5 1.4 have their number of axes here, counting one within a value. */
    if (version < 3 && class != (uint64_t)owner->space.rank + 1) {
        return CORRUPT(p, "layout", body.offset);
    }
    if (version < 3 || version > 5 || class > LAYOUT_CHUNKED) {
        return UNUSUAL(p, "an unusual HDF5 layout");
    }
    if (class == LAYOUT_CHUNKED) {
        return read_chunking(p, body, version, owner, place);
    }
    uint64_t bytes;
    if (class == LAYOUT_COMPACT) {
        bytes = take_number(&body, 2);
        place->address = take_part(&body, bytes).offset;
    } else {
        place->address = take_number(&body, 8);
        bytes = take_number(&body, 8);
    }
    if (body.overran || place->filters.count > 0 ||
        bytes != capped_product(owner->space.count, stored_bytes(owner->shown.type))) {
        return CORRUPT(p, "layout", body.offset);
    }
    if (place->address == NO_ADDRESS) {
        return SEAHEAT_OK;
    }
    return parser_check_end(p, owner->shown.name, place->address, bytes);
}

static uint64_t contiguous_address(const object *source)
{
    cursor body;
    const bool is_contiguous = object_find(source, MESSAGE_LAYOUT, &body) &&
                               take_number(&body, 1) >= 3 &&
                               take_number(&body, 1) == LAYOUT_CONTIGUOUS;
    return is_contiguous ? take_number(&body, 8) : NO_ADDRESS;
}

static seaheat_status read_placement(parser *p, const object *source, const datatype *element,
                                     const dataset *owner, placement *place)
{
    memcpy(place->extent, owner->space.shape, sizeof place->extent);
    place->is_swapped = element->is_swapped;
    place->address = NO_ADDRESS;
    place->holds_strings = element->type == STORED_TEXT && element->bytes > 1;
    if (place->holds_strings) {
        place->address = element->is_in_heap ? contiguous_address(source) : NO_ADDRESS;
        return SEAHEAT_OK;
    }
    TRY(read_fill(p, source, element, place));
    cursor body;
    if (object_find(source, MESSAGE_EXTERNAL_FILES, &body)) {
        place->obstacle = "values in other files";
        place->is_unmapped = true;
    }
    if (object_find(source, MESSAGE_FILTERS, &body)) {
        TRY(read_filters(p, body, element->bytes, place));
    }
    if (!object_find(source, MESSAGE_LAYOUT, &body)) {
        return CORRUPT(p, "dataset", source->address);
    }
    return read_layout(p, body, owner, place);
}

static seaheat_status read_type_and_space(parser *p, const object *source, datatype *element,
                                          dataspace *space)
{
    for (size_t i = 0; i < source->count; i++) {
        if (source->messages[i].is_shared) {
            return UNUSUAL(p, "shared HDF5 messages");
        }
    }
    cursor type_body;
    cursor space_body;
    if (!object_find(source, MESSAGE_DATATYPE, &type_body)) {
        return CORRUPT(p, "dataset", source->address);
    }
    TRY(datatype_read(p, type_body, element));
    if (!object_find(source, MESSAGE_DATASPACE, &space_body) || element->type == STORED_OTHER) {
        return UNUSUAL(p, "user-defined types");
    }
    TRY(dataspace_read(p, space_body, space));
    if (space->rank == 0 && space->count == 0) {
        return UNUSUAL(p, "a variable without a shape");
    }
    return SEAHEAT_OK;
}

seaheat_status dataset_read(parser *p, object *source, const char *name, arena *memory,
                            dataset *result)
{
    placement *place;
    TRY(ALLOCATE(memory, place, 1, p->error));
    *result = (dataset){.address = source->address, .shown = {.name = name, .placement = place}};
    datatype element;
    TRY(read_type_and_space(p, source, &element, &result->space));
    result->shown.type = element.type;
    result->shown.rank = result->space.rank;
    TRY(read_placement(p, source, &element, result, place));
    return attributes_read(p, source, memory, &result->shown, &result->ties);
}
