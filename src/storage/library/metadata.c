#include "storage/library/metadata.h"

#include <netcdf.h>
#include <stdlib.h>

#define TRY_NETCDF(call)                                                                           \
    do {                                                                                           \
        const int tried = (call);                                                                  \
        if (tried != NC_NOERR) {                                                                   \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

static int keep_text(const char *text, arena *memory, const char **kept)
{
    *kept = join_strings(&text, 1, memory);
    return *kept ? NC_NOERR : NC_ENOMEM;
}

static int read_strings(int id, int owner, size_t count, arena *memory, attribute *result)
{
    char **strings = arena_array(memory, count, sizeof *strings);
    if (!strings) {
        return NC_ENOMEM;
    }
    TRY_NETCDF(nc_get_att_string(id, owner, result->name, strings));
    result->text = join_strings((const char *const *)strings, count, memory);
    nc_free_string(count, strings);
    return result->text ? NC_NOERR : NC_ENOMEM;
}

static int read_attribute(int id, int owner, int number, arena *memory, attribute *result)
{
    char name[NC_MAX_NAME + 1];
    nc_type type;
    size_t count;
    TRY_NETCDF(nc_inq_attname(id, owner, number, name));
    TRY_NETCDF(nc_inq_att(id, owner, name, &type, &count));
    result->type = type_from_netcdf(type);
    TRY_NETCDF(keep_text(name, memory, &result->name));
    if (type == NC_STRING) {
        return read_strings(id, owner, count, memory, result);
    }
    if (type == NC_CHAR) {
        char *text = arena_array(memory, count + 1, 1);
        result->text = text;
        return text ? nc_get_att_text(id, owner, name, text) : NC_ENOMEM;
    }
    if (stored_is_numeric(result->type)) {
        double *numbers = arena_array(memory, count, sizeof *numbers);
        result->numbers = numbers;
        result->count = count;
        return numbers ? nc_get_att_double(id, owner, name, numbers) : NC_ENOMEM;
    }
    return NC_NOERR;
}

int get_attributes(int id, int number, arena *memory, variable *result)
{
    int count;
    TRY_NETCDF(nc_inq_varnatts(id, number, &count));
    attribute *attributes = arena_array(memory, (size_t)count, sizeof *attributes);
    if (!attributes) {
        return NC_ENOMEM;
    }
    for (int i = 0; i < count; i++) {
        TRY_NETCDF(read_attribute(id, number, i, memory, &attributes[i]));
    }
    result->attributes = attributes;
    result->attribute_count = (size_t)count;
    return NC_NOERR;
}

static int read_shape(int id, int number, arena *memory, variable *result, placement *place)
{
    int dimensions[MAX_RANK];
    TRY_NETCDF(nc_inq_vardimid(id, number, dimensions));
    for (int axis = 0; axis < result->rank; axis++) {
        char name[NC_MAX_NAME + 1];
        TRY_NETCDF(nc_inq_dim(id, dimensions[axis], name, &result->shape[axis]));
        place->extent[axis] = result->shape[axis];
        TRY_NETCDF(keep_text(name, memory, &result->dimensions[axis]));
    }
    int storage;
    place->is_chunked = nc_inq_var_chunking(id, number, &storage, place->chunk) == NC_NOERR &&
                        storage == NC_CHUNKED && place->chunk[0] > 0;
    return NC_NOERR;
}

static int read_variable(int id, int number, arena *memory, variable *result, placement *place)
{
    char name[NC_MAX_NAME + 1];
    nc_type type;
    int rank;
    TRY_NETCDF(nc_inq_var(id, number, name, &type, &rank, NULL, NULL));
    TRY_NETCDF(keep_text(name, memory, &result->name));
    result->placement = place;
    place->holds_strings = type == NC_STRING;
    result->type = STORED_OTHER;
    if (rank <= MAX_RANK) {
        result->type = type_from_netcdf(type);
        result->rank = rank;
        TRY_NETCDF(read_shape(id, number, memory, result, place));
    }
    return get_attributes(id, number, memory, result);
}

static int read_padding(int id, int number, const variable *source, placement *place)
{
    int has_no_fill;
    place->padding = declared_fill(source);
    return nc_inq_var_fill(id, number, &has_no_fill, &place->padding);
}

/* netCDF-C does not tell what was written, and nor does HDF5 1.8. */
static void borrow_address(const header *parsed, const char *name, placement *place)
{
    const variable *twin = find_variable(parsed, name);
    place->is_unmapped = !twin || twin->placement->is_unmapped;
    place->address = twin ? twin->placement->address : NO_ADDRESS;
    place->indexing = twin ? twin->placement->indexing : (index_format){0};
}

int get_root(int id, const char *obstacle, arena *memory, header *result, placement **unsure)
{
    int format;
    int count;
    int unlimited_count;
    TRY_NETCDF(nc_inq_format(id, &format));
    TRY_NETCDF(nc_inq_nvars(id, &count));
    TRY_NETCDF(nc_inq_unlimdims(id, &unlimited_count, NULL));
    const bool is_hdf5 = format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC;
    variable *variables = arena_array(memory, (size_t)count, sizeof *variables);
    placement *places = arena_array(memory, (size_t)count, sizeof *places);
    if (!variables || !places) {
        return NC_ENOMEM;
    }
    *unsure = is_hdf5 && unlimited_count > 0 ? places : NULL;
    for (int i = 0; i < count; i++) {
        places[i].obstacle = obstacle;
        TRY_NETCDF(read_variable(id, i, memory, &variables[i], &places[i]));
        if (is_hdf5) {
            borrow_address(result, variables[i].name, &places[i]);
        }
        if (*unsure && stored_is_numeric(variables[i].type)) {
            TRY_NETCDF(read_padding(id, i, &variables[i], &places[i]));
        }
    }
    result->format = is_hdf5 ? "netCDF-4" : "classic";
    result->variables = variables;
    result->variable_count = (size_t)count;
    return NC_NOERR;
}

int get_strings(int id, const variable *source, arena *memory, const char **strings)
{
    int number;
    TRY_NETCDF(nc_inq_varid(id, source->name, &number));
    char **given = calloc(source->shape[0], sizeof *given);
    int code = given ? nc_get_var_string(id, number, given) : NC_ENOMEM;
    for (size_t i = 0; given && i < source->shape[0]; i++) {
        code = code == NC_NOERR ? keep_text(given[i], memory, &strings[i]) : code;
        free(given[i]);
    }
    free(given);
    return code;
}
