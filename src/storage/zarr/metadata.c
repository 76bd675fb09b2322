/* An array's shape, type, fill and dimensions. */
#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "base/text.h"
#include "storage/zarr/store.h"

enum {
    LONGEST_STRING = 4096 /* of a fixed length, in bytes */
};

static const struct {
    const char *old_name; /* after the byte order */
    const char *name;
    stored_type type;
} types[] = {
    {"b1", "bool", STORED_UINT8},      {"i1", "int8", STORED_INT8},
    {"u1", "uint8", STORED_UINT8},     {"i2", "int16", STORED_INT16},
    {"u2", "uint16", STORED_UINT16},   {"i4", "int32", STORED_INT32},
    {"u4", "uint32", STORED_UINT32},   {"i8", "int64", STORED_INT64},
    {"u8", "uint64", STORED_UINT64},   {"f4", "float32", STORED_FLOAT32},
    {"f8", "float64", STORED_FLOAT64}, {"O", "string", STORED_TEXT},
};

static stored_type type_called(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (same_name(name, types[i].old_name) || same_name(name, types[i].name)) {
            return types[i].type;
        }
    }
    return STORED_OTHER;
}

static stored_type fixed_strings(double letters, int letter_bytes, placement *place)
{
    if (!(letters >= 1 && letters * letter_bytes <= LONGEST_STRING)) {
        return STORED_OTHER;
    }
    place->keys.string_bytes = (uint16_t)((int)letters * letter_bytes);
    place->keys.has_wide_letters = letter_bytes > 1;
    return STORED_TEXT;
}

static stored_type read_old_type(const char *text, placement *place)
{
    if (!*text || !strchr("<>|", *text)) {
        return STORED_OTHER;
    }
    place->is_swapped = *text == (HOST_IS_BIG_ENDIAN ? '<' : '>');
    return text[1] == 'S' || text[1] == 'U'
               ? fixed_strings((double)strtol(text + 2, NULL, 10), text[1] == 'U' ? 4 : 1, place)
               : type_called(text + 1);
}

static stored_type read_new_type(const json_t *type, placement *place)
{
    const char *name = json_is_string(type) ? json_string_value(type) : text_at(type, "name");
    const double bytes =
        json_number_value(json_object_get(json_object_get(type, "configuration"), "length_bytes"));
    return same_name(name, "fixed_length_utf32")      ? fixed_strings(bytes / 4, 4, place)
           : same_name(name, "null_terminated_bytes") ? fixed_strings(bytes, 1, place)
                                                      : type_called(name);
}

static seaheat_status refuse_member(parser *p, const variable *owner, const char *member)
{
    return DAMAGED(p->error, p->opened.file, "array \"%s\" has no possible %s", owner->name,
                   member);
}

/* One that it has no name for is known by its length. */
static seaheat_status read_dimensions(parser *p, const json_t *names, arena *memory,
                                      variable *result)
{
    if (json_is_array(names) && json_array_size(names) != (size_t)result->rank) {
        return refuse_member(p, result, "list of dimensions");
    }
    for (int axis = 0; axis < result->rank; axis++) {
        const char *name = json_string_value(json_array_get(names, (size_t)axis));
        if (name && strlen(name) > MAX_NAME_BYTES) {
            return refuse_member(p, result, "list of dimensions");
        }
        result->dimensions[axis] =
            name && *name ? arena_print(memory, "%s", name)
                          : arena_print(memory, "unnamed_%d_of_%zu", axis, result->shape[axis]);
        TRY(ALLOCATED(result->dimensions[axis], p->error));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_shapes(parser *p, const json_t *shape, const json_t *chunk,
                                  variable *result, placement *place)
{
    result->rank = (int)json_array_size(shape);
    if (!read_lengths(shape, result->rank, 0, result->shape)) {
        return refuse_member(p, result, "shape");
    }
    if (!read_lengths(chunk, result->rank, 1, place->chunk)) {
        return refuse_member(p, result, "shape of chunks");
    }
    memcpy(place->extent, result->shape, sizeof place->extent);
    for (int axis = 0; axis < result->rank; axis++) {
        place->keys.order[axis] = (uint8_t)axis;
        place->keys.shard[axis] = 1;
    }
    return SEAHEAT_OK;
}

static seaheat_status read_fill(parser *p, const json_t *fill, const variable *owner,
                                placement *place)
{
    const char *text = json_string_value(fill);
    double number = 0;
    if (!stored_is_numeric(owner->type)) {
        return SEAHEAT_OK;
    }
    if (text && strncmp(text, "0x", 2) == 0 && owner->type >= STORED_FLOAT32) {
        const uint64_t bits = strtoull(text, NULL, 16);
        place->fill = owner->type == STORED_FLOAT64 ? (stored_value){.uint64 = bits}
                                                    : (stored_value){.uint32 = (uint32_t)bits};
        return SEAHEAT_OK;
    }
    if (fill && !json_is_null(fill) && !number_of(fill, &number)) {
        return refuse_member(p, owner, "fill_value");
    }
    place->fill = stored_from_double(owner->type, number);
    return SEAHEAT_OK;
}

/* NULL for an array with too many dimensions, which is listed without any. */
static seaheat_status begin_array(parser *p, const json_t *array, arena *memory, variable *result,
                                  placement **place)
{
    TRY(ALLOCATE(memory, *place, 1, p->error));
    **place = (placement){.is_chunked = true, .has_fill = true, .keys.separator = '.'};
    result->placement = *place;
    result->type = STORED_OTHER;
    *place = json_array_size(json_object_get(array, "shape")) > MAX_RANK ? NULL : *place;
    return SEAHEAT_OK;
}

static seaheat_status read_separator(parser *p, const char *text, const variable *owner,
                                     placement *place)
{
    if (*text && !same_name(text, ".") && !same_name(text, "/")) {
        return refuse_member(p, owner, "separator of keys");
    }
    place->keys.separator = (char)(*text ? *text : place->keys.has_prefix ? '/' : '.');
    return SEAHEAT_OK;
}

/* xarray keeps the _FillValue there. A coordinate has none, whatever its writer has left. */
static seaheat_status declare_fill(parser *p, arena *memory, variable *result)
{
    const bool is_coordinate = result->rank == 1 && same_name(result->name, result->dimensions[0]);
    if (!stored_is_numeric(result->type) || is_coordinate || find_attribute(result, "_FillValue")) {
        return SEAHEAT_OK;
    }
    double *number;
    TRY(ALLOCATE(memory, number, 1, p->error));
    *number = stored_as_double(result->type, result->placement->fill);
    ((attribute *)result->attributes)[result->attribute_count++] =
        (attribute){"_FillValue", result->type, .numbers = number, 1};
    return SEAHEAT_OK;
}

seaheat_status describe_old_array(parser *p, json_t *array, json_t *attributes, arena *memory,
                                  variable *result)
{
    placement *place;
    TRY(begin_array(p, array, memory, result, &place));
    if (!place) {
        return SEAHEAT_OK;
    }
    const json_t *fill = json_object_get(array, "fill_value");
    result->type = read_old_type(text_at(array, "dtype"), place);
    place->holds_strings = result->type == STORED_TEXT;
    TRY(read_shapes(p, json_object_get(array, "shape"), json_object_get(array, "chunks"), result,
                    place));
    TRY(read_dimensions(p, json_object_get(attributes, "_ARRAY_DIMENSIONS"), memory, result));
    TRY(read_separator(p, text_at(array, "dimension_separator"), result, place));
    TRY(read_fill(p, fill, result, place));
    TRY(read_old_pipeline(p, array, memory, result, place));
    TRY(take_attributes(p, attributes, memory, result));
    /* Without a fill, zarr-python leaves out a chunk of zeros, as a time of 0 is. */
    const bool has_fill = fill && !json_is_null(fill);
    place->keys.absent_is_unwritten = !has_fill && result->rank > 1;
    return has_fill ? declare_fill(p, memory, result) : SEAHEAT_OK;
}

seaheat_status describe_new_array(parser *p, json_t *array, arena *memory, variable *result)
{
    placement *place;
    TRY(begin_array(p, array, memory, result, &place));
    if (!place) {
        return SEAHEAT_OK;
    }
    const json_t *chunks = json_object_get(array, "chunk_grid");
    const json_t *keys = json_object_get(array, "chunk_key_encoding");
    const char *encoding = json_is_string(keys) ? json_string_value(keys) : text_at(keys, "name");
    const json_t *transformer = json_array_get(json_object_get(array, "storage_transformers"), 0);
    const char *unknown = !same_name(text_at(chunks, "name"), "regular") ? text_at(chunks, "name")
                          : !same_name(encoding, "default") && !same_name(encoding, "v2") ? encoding
                          : transformer ? text_at(transformer, "name")
                                        : NULL;
    if (unknown) {
        return FAIL(p->error, SEAHEAT_ERROR_INPUT,
                    "%s: array \"%s\" is laid out by \"%.60s\", which seaheat does not read",
                    file_path(p->opened.file), result->name, unknown);
    }
    result->type = read_new_type(json_object_get(array, "data_type"), place);
    place->holds_strings = result->type == STORED_TEXT;
    place->keys.has_prefix = same_name(encoding, "default");
    TRY(read_shapes(p, json_object_get(array, "shape"),
                    json_object_get(json_object_get(chunks, "configuration"), "chunk_shape"),
                    result, place));
    TRY(read_dimensions(p, json_object_get(array, "dimension_names"), memory, result));
    TRY(read_separator(p, text_at(json_object_get(keys, "configuration"), "separator"), result,
                       place));
    TRY(read_fill(p, json_object_get(array, "fill_value"), result, place));
    TRY(read_new_pipeline(p, json_object_get(array, "codecs"), memory, result, place));
    return take_attributes(p, json_object_get(array, "attributes"), memory, result);
}
