/* A dataset's attributes: those that netCDF shows, and those that tie it to its dimensions. */
#include "base/numbers.h"
#include "storage/hdf5/dataset.h"

static const char what[] = "attribute";

typedef struct {
    const char *name;
    datatype element;
    dataspace space;
    cursor values;
} stored_attribute;

static seaheat_status split_message(parser *p, cursor body, stored_attribute *result)
{
    const uint64_t version = take_number(&body, 1);
    const bool has_shared_parts = take_number(&body, 1) != 0 && version > 1;
    size_t lengths[3];
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        lengths[i] = take_number(&body, 2);
    }
    skip_bytes(&body, version == 3 ? 1 : 0); /* the name's encoding */
    cursor parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = take_part(&body, lengths[i]);
        skip_bytes(&body, version == 1 ? -lengths[i] % 8 : 0);
    }
    const cursor name = parts[0];
    if (version < 1 || version > 3 || body.overran || name.left > MAX_NAME_BYTES + 1 ||
        !memchr(name.next, '\0', name.left)) {
        return CORRUPT(p, what, body.offset);
    }
    if (has_shared_parts) {
        return UNUSUAL(p, "shared HDF5 messages");
    }
    result->name = (const char *)name.next;
    TRY(datatype_read(p, parts[1], &result->element));
    TRY(dataspace_read(p, parts[2], &result->space));
    result->values = take_part(&body, capped_product(result->space.count, result->element.bytes));
    return body.overran ? CORRUPT(p, what, body.offset) : SEAHEAT_OK;
}

static seaheat_status read_text(parser *p, stored_attribute stored, arena *memory,
                                const char **text)
{
    const size_t count = stored.space.count;
    TRY(parser_charge(p, count * sizeof(cursor)));
    const char **strings;
    TRY(ALLOCATE(&p->scratch, strings, count, p->error));
    for (size_t i = 0; i < count; i++) {
        cursor string;
        if (stored.element.is_in_heap) {
            TRY(take_from_heap(p, &stored.values, 1, &string));
        } else {
            string = take_part(&stored.values, stored.element.bytes);
        }
        TRY(copy_text(p, string, count == 1 ? memory : &p->scratch, &strings[i]));
    }
    *text = count == 1 ? strings[0] : join_strings(strings, count, memory);
    return *text ? SEAHEAT_OK : OUT_OF_MEMORY(p->error);
}

/* All but the name. */
static seaheat_status read_value(parser *p, const stored_attribute *stored, arena *memory,
                                 attribute *result)
{
    *result = (attribute){.type = stored->element.type};
    if (result->type == STORED_OTHER || stored->space.rank > 1) {
        return UNUSUAL(p, "an attribute of unusual type or shape");
    }
    if (result->type == STORED_TEXT) {
        return read_text(p, *stored, memory, &result->text);
    }
    return copy_numbers(p, stored->values, stored->element.is_swapped, memory, result);
}

static seaheat_status read_scales(parser *p, stored_attribute stored, int rank,
                                  dimension_ties *ties)
{
    enum {
        REFERENCE_BYTES = 8
    };
    if (!stored.element.is_in_heap || stored.element.type != STORED_OTHER ||
        stored.space.count != (uint64_t)rank) {
        return CORRUPT(p, "list of dimensions", stored.values.offset);
    }
    ties->has_scales = true;
    for (int axis = 0; axis < rank; axis++) {
        cursor references;
        TRY(take_from_heap(p, &stored.values, REFERENCE_BYTES, &references));
        if (references.left != REFERENCE_BYTES) {
            return UNUSUAL(p, "unusual dimension scales");
        }
        ties->scales[axis] = take_number(&references, REFERENCE_BYTES);
    }
    return SEAHEAT_OK;
}

static seaheat_status text_starts_with(parser *p, const stored_attribute *stored, const char *start,
                                       bool *result)
{
    attribute value;
    TRY(read_value(p, stored, &p->scratch, &value));
    *result = value.text && strncmp(value.text, start, strlen(start)) == 0;
    return SEAHEAT_OK;
}

static seaheat_status read_class(parser *p, const stored_attribute *stored, dimension_ties *ties)
{
    static const char scale[] = "DIMENSION_SCALE";
    TRY(text_starts_with(p, stored, scale, &ties->is_scale));
    /* HDF5 1.10.8 frees memory twice on any other text of this length. */
    if (!ties->is_scale && !stored->element.is_in_heap && stored->element.bytes == sizeof scale) {
        return CORRUPT(p, "dimension", stored->values.offset);
    }
    return SEAHEAT_OK;
}

static seaheat_status read_hidden(parser *p, const stored_attribute *stored, int rank,
                                  dimension_ties *ties)
{
    if (strcmp(stored->name, "CLASS") == 0) {
        return read_class(p, stored, ties);
    }
    if (strcmp(stored->name, "NAME") == 0) {
        return text_starts_with(p, stored, "This is a netCDF dimension but not a netCDF variable.",
                                &ties->is_only_scale);
    }
    if (strcmp(stored->name, "DIMENSION_LIST") == 0) {
        return read_scales(p, *stored, rank, ties);
    }
    if (strcmp(stored->name, "_Netcdf4Dimid") == 0) {
        return read_value(p, stored, &p->scratch, &ties->own_number);
    }
    if (strcmp(stored->name, "_Netcdf4Coordinates") == 0) {
        return read_value(p, stored, &p->scratch, &ties->axis_numbers);
    }
    return SEAHEAT_OK;
}

static bool is_hidden(const char *name)
{
    static const char *const reserved[] = {
        "CLASS",         "DIMENSION_LIST",      "NAME",          "REFERENCE_LIST",
        "_Codecs",       "_ARRAY_DIMENSIONS",   "_Format",       "_IsNetcdf4",
        "_NCProperties", "_Netcdf4Coordinates", "_Netcdf4Dimid", "_SuperblockVersion",
        "_nc3_strict",
    };
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (name[0] == reserved[i][0] && strcmp(name, reserved[i]) == 0) {
            return true;
        }
    }
    return false;
}

seaheat_status attributes_read(parser *p, object *owner, arena *memory, variable *shown,
                               dimension_ties *ties)
{
    TRY(add_dense_messages(p, owner, MESSAGE_ATTRIBUTE));
    attribute *attributes;
    TRY(ALLOCATE(memory, attributes, owner->count, p->error));
    shown->attributes = attributes;
    for (size_t i = 0; i < owner->count; i++) {
        if (owner->messages[i].kind != MESSAGE_ATTRIBUTE) {
            continue;
        }
        stored_attribute stored;
        TRY(split_message(p, owner->messages[i].body, &stored));
        if (is_hidden(stored.name)) {
            TRY(read_hidden(p, &stored, shown->rank, ties));
            continue;
        }
        attribute *added = &attributes[shown->attribute_count++];
        TRY(read_value(p, &stored, memory, added));
        added->name = join_strings(&stored.name, 1, memory);
        TRY(ALLOCATED(added->name, p->error));
    }
    return SEAHEAT_OK;
}
