/* Classic netCDF. */
#include <netcdf.h>

#include "base/numbers.h"
#include "storage/format.h"

enum {
    DIMENSION_TAG = 10,
    VARIABLE_TAG = 11,
    ATTRIBUTE_TAG = 12,
    ALIGNMENT = 4,
    MOST_AXES = 1024
};

typedef struct {
    const char *name;
    uint64_t length; /* 0 for the record dimension */
} dimension;

/* A variable's share of the file: all its values, or those of one record. */
typedef struct {
    placement place;
    uint64_t bytes;
    bool has_records;
} share;

typedef struct {
    parser *p;
    arena *memory;
    uint64_t offset;
    int version;
    uint64_t records;
    bool is_streamed; /* it leaves its number of records to be told from its length */
    dimension *dimensions;
    size_t dimension_count;
    variable *variables;
    share *shares;
    size_t variable_count;
} classic;

static uint64_t padded(uint64_t bytes)
{
    return capped_sum(bytes, -bytes % ALIGNMENT);
}

static seaheat_status next_bytes(classic *c, uint64_t bytes, cursor *result)
{
    TRY(parser_fetch(c->p, c->offset, bytes, result));
    c->offset += padded(bytes);
    return SEAHEAT_OK;
}

static seaheat_status next_number(classic *c, size_t bytes, uint64_t *number)
{
    cursor field;
    TRY(next_bytes(c, bytes, &field));
    *number = __builtin_bswap64(take_number(&field, bytes)) >> (64 - 8 * bytes);
    return SEAHEAT_OK;
}

static size_t count_bytes(const classic *c)
{
    return c->version == 5 ? 8 : 4;
}

static seaheat_status next_count(classic *c, uint64_t *count)
{
    return next_number(c, count_bytes(c), count);
}

static seaheat_status next_name(classic *c, arena *memory, const char **name)
{
    uint64_t length;
    TRY(next_count(c, &length));
    if (length == 0 || length > MAX_NAME_BYTES) {
        return CORRUPT(c->p, "name", c->offset);
    }
    cursor text;
    TRY(next_bytes(c, length, &text));
    return copy_text(c->p, text, memory, name);
}

static seaheat_status next_type(classic *c, stored_type *type)
{
    uint64_t code;
    TRY(next_number(c, 4, &code));
    if (code < NC_BYTE || code > (c->version == 5 ? NC_UINT64 : NC_DOUBLE)) {
        return CORRUPT(c->p, "type", c->offset);
    }
    *type = type_from_netcdf((int)code);
    return SEAHEAT_OK;
}

/* Reads how long a list is, and charges for the memory that its items will take. */
static seaheat_status next_list(classic *c, uint64_t tag, size_t item_bytes, size_t *count)
{
    enum {
        SHORTEST_ITEM = 12
    };
    uint64_t found;
    uint64_t length;
    TRY(next_number(c, 4, &found));
    TRY(next_count(c, &length));
    if (found != tag && (found != 0 || length != 0)) {
        return CORRUPT(c->p, "list", c->offset);
    }
    if (length > (c->p->opened.bytes - c->offset) / SHORTEST_ITEM) {
        return DAMAGED(c->p->error, c->p->opened.file,
                       "file is %llu bytes, too short for the %llu items that its header lists",
                       (unsigned long long)c->p->opened.bytes, (unsigned long long)length);
    }
    *count = length;
    return parser_charge(c->p, capped_product(length, item_bytes));
}

static seaheat_status read_dimensions(classic *c)
{
    TRY(next_list(c, DIMENSION_TAG, sizeof(dimension), &c->dimension_count));
    TRY(ALLOCATE(&c->p->scratch, c->dimensions, c->dimension_count, c->p->error));
    size_t unlimited = 0;
    for (size_t i = 0; i < c->dimension_count; i++) {
        TRY(next_name(c, c->memory, &c->dimensions[i].name));
        TRY(next_count(c, &c->dimensions[i].length));
        unlimited += c->dimensions[i].length == 0;
        if (unlimited > 1 || c->dimensions[i].length > INT64_MAX) {
            return CORRUPT(c->p, "dimension", c->offset);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status read_attribute(classic *c, arena *memory, attribute *result)
{
    uint64_t count;
    cursor values;
    TRY(next_name(c, memory, &result->name));
    TRY(next_type(c, &result->type));
    TRY(next_count(c, &count));
    TRY(next_bytes(c, capped_product(count, stored_bytes(result->type)), &values));
    if (result->type == STORED_TEXT) {
        return copy_text(c->p, values, memory, &result->text);
    }
    return copy_numbers(c->p, values, !HOST_IS_BIG_ENDIAN, memory, result);
}

static seaheat_status read_attributes(classic *c, arena *memory, variable *owner)
{
    TRY(next_list(c, ATTRIBUTE_TAG, sizeof(attribute), &owner->attribute_count));
    attribute *attributes;
    TRY(ALLOCATE(memory, attributes, owner->attribute_count, c->p->error));
    owner->attributes = attributes;
    for (size_t i = 0; i < owner->attribute_count; i++) {
        TRY(read_attribute(c, memory, &attributes[i]));
    }
    return SEAHEAT_OK;
}

/* Leaves in the share's `bytes` its number of values. */
static seaheat_status read_shape(classic *c, uint64_t rank, variable *result, share *stored)
{
    stored->bytes = 1;
    for (size_t axis = 0; axis < rank; axis++) {
        uint64_t number;
        TRY(next_count(c, &number));
        if (rank > MOST_AXES || number >= c->dimension_count ||
            (axis > 0 && c->dimensions[number].length == 0)) {
            return CORRUPT(c->p, "variable", c->offset);
        }
        const dimension *along = &c->dimensions[number];
        stored->has_records |= along->length == 0;
        stored->bytes = capped_product(stored->bytes, size_max(along->length, 1));
        if (rank <= MAX_RANK) {
            result->dimensions[axis] = along->name;
            result->shape[axis] = along->length;
            result->rank++;
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status read_variable(classic *c, variable *result, share *stored)
{
    uint64_t rank;
    stored_type type;
    uint64_t stated_bytes; /* of no use, as it overflows at 4 GiB */
    TRY(next_name(c, c->memory, &result->name));
    TRY(next_count(c, &rank));
    TRY(read_shape(c, rank, result, stored));
    TRY(read_attributes(c, c->memory, result));
    TRY(next_type(c, &type));
    TRY(next_count(c, &stated_bytes));
    TRY(next_number(c, c->version == 1 ? 4 : 8, &stored->place.address));
    stored->bytes = capped_product(stored->bytes, stored_bytes(type));
    stored->place.is_swapped = !HOST_IS_BIG_ENDIAN && stored_bytes(type) > 1;
    result->type = rank <= MAX_RANK ? type : STORED_OTHER;
    result->placement = &stored->place;
    return SEAHEAT_OK;
}

static seaheat_status read_variables(classic *c)
{
    TRY(next_list(c, VARIABLE_TAG, sizeof(variable) + sizeof(share), &c->variable_count));
    TRY(ALLOCATE(c->memory, c->variables, c->variable_count, c->p->error));
    TRY(ALLOCATE(c->memory, c->shares, c->variable_count, c->p->error));
    for (size_t i = 0; i < c->variable_count; i++) {
        TRY(read_variable(c, &c->variables[i], &c->shares[i]));
    }
    return SEAHEAT_OK;
}

/* After the header come the fixed variables and then those of the first record, each in order. */
static seaheat_status check_order(const classic *c)
{
    uint64_t end = c->offset;
    for (int has_records = 0; has_records <= 1; has_records++) {
        for (size_t i = 0; i < c->variable_count; i++) {
            const share *stored = &c->shares[i];
            if (stored->has_records != has_records) {
                continue;
            }
            if (stored->place.address < end) {
                return DAMAGED(c->p->error, c->p->opened.file,
                               "variable \"%s\" overlaps what lies before it",
                               c->variables[i].name);
            }
            end = capped_sum(stored->place.address, stored->bytes);
        }
    }
    return SEAHEAT_OK;
}

/* Shares of a record are padded, unless there is only one. */
static uint64_t record_bytes(const classic *c, const share **first)
{
    uint64_t bytes = 0;
    *first = NULL;
    for (size_t i = 0; i < c->variable_count; i++) {
        if (c->shares[i].has_records) {
            bytes =
                *first ? capped_sum(padded(bytes), padded(c->shares[i].bytes)) : c->shares[i].bytes;
            *first = *first ? *first : &c->shares[i];
        }
    }
    return bytes;
}

static seaheat_status place_variables(classic *c)
{
    const share *first;
    const uint64_t stride = record_bytes(c, &first);
    if (c->is_streamed) {
        /* A record that was begun counts, so that its missing end shows. */
        const uint64_t length = c->p->opened.bytes;
        const bool has_any = stride > 0 && length > first->place.address;
        c->records = has_any ? (length - first->place.address - 1) / stride + 1 : 0;
    }
    for (size_t i = 0; i < c->variable_count; i++) {
        variable *placed = &c->variables[i];
        share *stored = &c->shares[i];
        uint64_t span = stored->bytes;
        if (stored->has_records) {
            placed->shape[0] = placed->rank > 0 ? c->records : 0;
            stored->place.record_bytes = stride;
            span = c->records > 0 ? capped_sum(capped_product(c->records - 1, stride), span) : 0;
        }
        memcpy(stored->place.extent, placed->shape, sizeof placed->shape);
        TRY(parser_check_end(c->p, placed->name, stored->place.address, span));
    }
    return SEAHEAT_OK;
}

/* All that comes before the file's attributes. */
static seaheat_status read_opening(classic *c)
{
    uint64_t magic;
    TRY(next_number(c, 4, &magic));
    c->version = (int)(magic & 0xff);
    TRY(next_count(c, &c->records));
    c->is_streamed = c->records == UINT64_MAX >> (64 - 8 * count_bytes(c));
    return read_dimensions(c);
}

static seaheat_status recognise(parser *p, bool *is_mine)
{
    cursor magic;
    TRY(parser_fetch(p, 0, size_min(p->opened.bytes, 4), &magic));
    const uint64_t version = take_signature(&magic, "CDF") ? take_number(&magic, 1) : 0;
    *is_mine = version == 1 || version == 2 || version == 5;
    return SEAHEAT_OK;
}

static seaheat_status read_header(parser *p, arena *memory, header *result)
{
    classic c = {.p = p, .memory = memory};
    TRY(read_opening(&c));
    TRY(read_attributes(&c, &p->scratch, &(variable){0}));
    TRY(read_variables(&c));
    TRY(check_order(&c));
    TRY(place_variables(&c));
    result->format = "classic";
    result->variables = c.variables;
    result->variable_count = c.variable_count;
    result->is_beyond_library = c.is_streamed;
    return SEAHEAT_OK;
}

static seaheat_status read_globals(parser *p, arena *memory, variable *owner)
{
    classic c = {.p = p, .memory = &p->scratch};
    TRY(read_opening(&c));
    return read_attributes(&c, memory, owner);
}

const storage_format classic_format = {
    .recognise = recognise,
    .read_header = read_header,
    .read_globals = read_globals,
};
