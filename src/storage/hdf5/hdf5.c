/* An HDF5 file's root group, as netCDF-4. This folder follows the "HDF5 File Format Specification,
 * Version 3.0", for files whose addresses and lengths take 8 bytes. */
#include "base/numbers.h"
#include "storage/format.h"
#include "storage/hdf5/chunks.h"
#include "storage/hdf5/dataset.h"

enum {
    MOST_DIMENSIONS = 1024
};

typedef struct {
    const dataset *scale;
    bool is_unlimited;
    size_t length;
} dimension;

typedef struct {
    dataset *datasets;
    size_t dataset_count;
    dimension *dimensions;
    size_t dimension_count;
    bool has_subgroups;
} root_group;

static seaheat_status read_members(parser *p, uint64_t address, arena *memory, root_group *root)
{
    object group;
    link_list members;
    TRY(object_read(p, address, &group));
    TRY(group_links(p, &group, &members));
    TRY(parser_charge(p, members.count * sizeof(dataset)));
    TRY(ALLOCATE(&p->scratch, root->datasets, members.count, p->error));
    TRY(ALLOCATE(&p->scratch, root->dimensions, members.count, p->error));
    for (size_t i = 0; i < members.count; i++) {
        if (members.links[i].address == address) {
            return CORRUPT(p, "group", address); /* netCDF-C would descend for ever */
        }
        object member;
        TRY(object_read(p, members.links[i].address, &member));
        if (is_group(&member)) {
            root->has_subgroups = true;
            continue;
        }
        const char *name;
        TRY(copy_text(p, members.links[i].name, memory, &name));
        TRY(dataset_read(p, &member, name, memory, &root->datasets[root->dataset_count++]));
    }
    return SEAHEAT_OK;
}

static seaheat_status list_dimensions(parser *p, root_group *root)
{
    for (size_t i = 0; i < root->dataset_count; i++) {
        const dataset *scale = &root->datasets[i];
        if (!scale->ties.is_scale) {
            continue;
        }
        const size_t length = scale->space.shape[0];
        const bool is_unlimited = scale->space.limits[0] == UINT64_MAX || length == 0;
        if (scale->space.rank == 0 || root->dimension_count == MOST_DIMENSIONS) {
            return UNUSUAL(p, "unusual dimension scales");
        }
        if (is_unlimited && root->has_subgroups) {
            return UNUSUAL(p, "groups that may lengthen an unlimited dimension");
        }
        root->dimensions[root->dimension_count++] =
            (dimension){scale, is_unlimited, is_unlimited ? 0 : length};
    }
    return SEAHEAT_OK;
}

static bool is_variable(const dataset *candidate)
{
    return !candidate->ties.is_scale || !candidate->ties.is_only_scale;
}

/* A dataset names a dimension by address, by number or both. NULL unless one fits all it says. */
static dimension *dimension_of(const root_group *root, const dataset *user, int axis)
{
    const dimension_ties *ties = &user->ties;
    const bool is_own = ties->is_scale && axis == 0;
    const bool by_address = is_own || (!ties->is_scale && ties->has_scales);
    const bool by_number = ties->axis_numbers.count == (size_t)user->space.rank;
    const uint64_t address = is_own ? user->address : ties->scales[axis];
    dimension *found = NULL;
    for (size_t i = 0; (by_address || by_number) && i < root->dimension_count; i++) {
        const dataset *scale = root->dimensions[i].scale;
        const attribute *number = &scale->ties.own_number;
        if ((by_address && scale->address != address) ||
            (by_number &&
             (number->count != 1 || number->numbers[0] != ties->axis_numbers.numbers[axis]))) {
            continue;
        }
        if (found) {
            return NULL;
        }
        found = &root->dimensions[i];
    }
    return found;
}

/* An unlimited dimension is as long as its longest variable. */
static seaheat_status measure_dimensions(parser *p, const root_group *root)
{
    for (size_t i = 0; i < root->dataset_count; i++) {
        const dataset *user = &root->datasets[i];
        for (int axis = 0; is_variable(user) && axis < user->space.rank; axis++) {
            dimension *along = dimension_of(root, user, axis);
            if (!along) {
                return UNUSUAL(p, "a variable without netCDF dimensions");
            }
            if (!along->is_unlimited && along->length != user->space.shape[axis]) {
                return UNUSUAL(p, "a variable that does not fit its dimensions");
            }
            along->length = size_max(along->length, user->space.shape[axis]);
        }
    }
    return SEAHEAT_OK;
}

static variable shown_variable(const root_group *root, const dataset *source)
{
    variable shown = source->shown;
    if (strncmp(shown.name, NON_COORDINATE_PREFIX, strlen(NON_COORDINATE_PREFIX)) == 0) {
        shown.name += strlen(NON_COORDINATE_PREFIX);
    }
    for (int axis = 0; axis < shown.rank; axis++) {
        const dimension *along = dimension_of(root, source, axis);
        shown.dimensions[axis] = along->scale->shown.name;
        shown.shape[axis] = along->length;
    }
    return shown;
}

static seaheat_status read_header(parser *p, arena *memory, header *result)
{
    uint64_t address;
    root_group root = {0};
    TRY(find_root(p, &address));
    TRY(read_members(p, address, memory, &root));
    TRY(list_dimensions(p, &root));
    TRY(measure_dimensions(p, &root));

    variable *variables;
    TRY(ALLOCATE(memory, variables, root.dataset_count, p->error));
    result->format = "netCDF-4";
    result->variables = variables;
    for (size_t i = 0; i < root.dataset_count; i++) {
        if (is_variable(&root.datasets[i])) {
            variables[result->variable_count++] = shown_variable(&root, &root.datasets[i]);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status recognise(parser *p, bool *is_mine)
{
    uint64_t start;
    TRY(find_superblock(p, &start));
    *is_mine = start != NO_ADDRESS;
    return SEAHEAT_OK;
}

static seaheat_status read_globals(parser *p, arena *memory, variable *owner)
{
    uint64_t address;
    object root;
    TRY(find_root(p, &address));
    TRY(object_read(p, address, &root));
    return attributes_read(p, &root, memory, owner, &(dimension_ties){0});
}

static seaheat_status read_strings(parser *p, const variable *source, arena *memory,
                                   const char **strings)
{
    enum {
        MOST_STRINGS = 1 << 16 /* more could use up the parser's allowance */
    };
    const size_t count = source->shape[0];
    const placement *place = source->placement;
    if (place->address == NO_ADDRESS || place->extent[0] != count || count > MOST_STRINGS) {
        return UNUSUAL(p, "strings that are chunked, unwritten, of fixed length or very many");
    }
    cursor pointers;
    TRY(parser_fetch(p, place->address, count * HEAP_POINTER_BYTES, &pointers));
    for (size_t i = 0; i < count; i++) {
        cursor string;
        TRY(take_from_heap(p, &pointers, 1, &string));
        TRY(copy_text(p, string, memory, &strings[i]));
    }
    return SEAHEAT_OK;
}

static seaheat_status load_chunk(void *state, const stored_array *array, const piece *part,
                                 cached_block *block, seaheat_error *error)
{
    acquired_file opened;
    TRY(file_acquire(array->file, &opened, error));
    const chunk_source from = {find_chunk(&array->layout->index, part->number), .holder = &opened};
    const seaheat_status status = chunk_decode(state, array, from, block, error);
    file_release(&opened);
    return status;
}

const storage_format netcdf4_format = {
    .recognise = recognise,
    .read_header = read_header,
    .read_globals = read_globals,
    .read_strings = read_strings,
    .list_written = chunk_index_read,
    .load_block = load_chunk,
    .state_bytes = sizeof(chunk_decoder),
    .clear_state = chunk_decoder_clear,
    .loading_bytes = chunk_decoder_bytes,
};
