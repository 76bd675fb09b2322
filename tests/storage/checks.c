#include "storage/checks.h"

#include <ftw.h>
#include <math.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/random.h"

enum {
    UNTOUCHED = 0xa5
};

static char scratch_folder[] = P_tmpdir "/seaheat-storage-XXXXXX";

int enter_scratch_folder(void **state)
{
    (void)state;
    return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    (void)state;
    return nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

seaheat_status try_open(const char *path, reader_kind reader, test_file *file)
{
    *file = (test_file){.pool = file_pool_create(1, 16)};
    assert_non_null(file->pool);
    return header_read(file_pool_add(file->pool, path), reader, &file->memory, &file->contents,
                       &file->error);
}

void open_ok(const char *path, reader_kind reader, test_file *file)
{
    assert_ok(try_open(path, reader, file), file->error);
}

void close_file(test_file *file)
{
    arena_free(&file->memory);
    file_pool_destroy(file->pool);
}

const variable *variable_named(const test_file *file, const char *name)
{
    const variable *found = find_variable(&file->contents, name);
    assert_non_null(found);
    return found;
}

variable globals_of(test_file *file)
{
    variable globals;
    assert_ok(header_read_globals(&file->contents, &file->memory, &globals, &file->error),
              file->error);
    return globals;
}

static array_axes last_axes(int rank)
{
    return (array_axes){rank > 2 ? rank - 3 : NO_AXIS, rank > 1 ? rank - 2 : NO_AXIS, rank - 1};
}

stored_array locate_ok(test_file *file, const char *name)
{
    const variable *source = variable_named(file, name);
    stored_array array;
    assert_ok(array_locate(&file->contents, source, last_axes(source->rank), &file->memory, &array,
                           &file->error),
              file->error);
    return array;
}

size_t value_count(const size_t *shape, int rank)
{
    size_t count = 1;
    for (int axis = 0; axis < rank; axis++) {
        count *= shape[axis];
    }
    return count;
}

seaheat_status try_read_whole(test_file *file, const char *name, void **values)
{
    const variable *source = variable_named(file, name);
    const int rank = source->rank;
    const size_t count = value_count(source->shape, rank);
    stored_array array;
    TRY(array_locate(&file->contents, source, last_axes(rank), &file->memory, &array,
                     &file->error));
    uint8_t *bytes = arena_array(&file->memory, count, stored_bytes(source->type));
    array_reader *reader = array_reader_create(64 * MIB);
    array_box box = {.rows = rank > 1 ? source->shape[rank - 2] : 1,
                     .columns = rank > 0 ? source->shape[rank - 1] : 1};
    seaheat_status status = SEAHEAT_OK;
    for (size_t first = 0; status == SEAHEAT_OK && first < count; first += box.rows * box.columns) {
        size_t rest = first;
        for (int axis = rank - 1; axis >= 0; axis--) {
            box.start[axis] = rest % source->shape[axis];
            rest /= source->shape[axis];
        }
        status = array_read(reader, &array, &box, bytes + first * stored_bytes(source->type),
                            box.columns, &file->error);
    }
    array_reader_destroy(reader);
    *values = bytes;
    return status;
}

static void assert_same_attributes(const variable *direct, const variable *library)
{
    assert_int_equal(direct->attribute_count, library->attribute_count);
    for (size_t i = 0; i < library->attribute_count; i++) {
        const attribute *expected = &library->attributes[i];
        const attribute *found = find_attribute(direct, expected->name);
        assert_non_null(found);
        assert_int_equal(found->type, expected->type);
        assert_int_equal(found->count, expected->count);
        assert_memory_equal(found->numbers, expected->numbers, expected->count * sizeof(double));
        if (expected->type == STORED_TEXT) {
            assert_string_equal(found->text, expected->text);
        }
    }
}

void assert_same_headers(const header *direct, const header *library)
{
    assert_string_equal(direct->format, library->format);
    assert_int_equal(direct->variable_count, library->variable_count);
    for (size_t i = 0; i < library->variable_count; i++) {
        const variable *expected = &library->variables[i];
        const variable *found = find_variable(direct, expected->name);
        assert_non_null(found);
        assert_int_equal(found->type, expected->type);
        assert_int_equal(found->rank, expected->rank);
        for (int axis = 0; axis < expected->rank; axis++) {
            assert_string_equal(found->dimensions[axis], expected->dimensions[axis]);
            assert_int_equal(found->shape[axis], expected->shape[axis]);
        }
        assert_same_attributes(found, expected);
    }
}

static array_axes random_axes(int rank, uint64_t *seed)
{
    if (random_between(seed, 0, 2) == 0) {
        return last_axes(rank);
    }
    int order[MAX_RANK + 1] = {NO_AXIS, NO_AXIS, NO_AXIS};
    for (int i = 0; i <= rank; i++) {
        const size_t other = random_between(seed, 0, (size_t)i);
        order[i] = order[other];
        order[other] = i < rank ? i : NO_AXIS;
    }
    return (array_axes){order[0], order[1], order[2]};
}

static array_box random_box(const variable *source, array_axes axes, uint64_t *seed)
{
    array_box box = {.rows = 1, .columns = 1};
    for (int axis = 0; axis < source->rank; axis++) {
        const size_t length = source->shape[axis];
        const bool is_whole =
            (axis == axes.row || axis == axes.column) && random_between(seed, 0, 1) == 0;
        box.start[axis] = is_whole ? 0 : random_between(seed, 0, length - 1);
        const size_t count = is_whole ? length : random_between(seed, 1, length - box.start[axis]);
        box.rows = axis == axes.row ? count : box.rows;
        box.columns = axis == axes.column ? count : box.columns;
    }
    return box;
}

static void copy_box(const variable *source, array_axes axes, const array_box *box,
                     const uint8_t *whole, uint8_t *values, size_t row_stride)
{
    const size_t bytes = stored_bytes(source->type);
    for (size_t row = 0; row < box->rows; row++) {
        for (size_t column = 0; column < box->columns; column++) {
            size_t index = 0;
            for (int axis = 0; axis < source->rank; axis++) {
                index = index * source->shape[axis] + box->start[axis] +
                        (axis == axes.row ? row : 0) + (axis == axes.column ? column : 0);
            }
            memcpy(values + (row * row_stride + column) * bytes, whole + index * bytes, bytes);
        }
    }
}

static void assert_box_matches(array_reader *reader, const stored_array *array,
                               const variable *source, const void *whole, uint64_t *seed)
{
    const array_box box = random_box(source, array->axes, seed);
    const size_t row_stride = box.columns + random_between(seed, 0, 1) * 3;
    const size_t bytes = box.rows * row_stride * stored_bytes(source->type);
    arena memory = {0};
    uint8_t *expected = memset(arena_array(&memory, bytes, 1), UNTOUCHED, bytes);
    uint8_t *found = memset(arena_array(&memory, bytes, 1), UNTOUCHED, bytes);
    copy_box(source, array->axes, &box, whole, expected, row_stride);

    const uint64_t before = array_reader_bytes_read(reader);
    seaheat_error error;
    array_prefetch(array, &box);
    assert_ok(array_read(reader, array, &box, found, row_stride, &error), error);
    if (memcmp(found, expected, bytes) != 0) {
        fail_msg("wrong values in \"%s\", %s", source->name, array_describe(array, &memory));
    }
    const uint64_t most = array_box_bytes(array, &box);
    assert_in_range(array_reader_bytes_read(reader) - before, before == 0 ? most : 0, most);
    arena_free(&memory);
}

void assert_boxes_match(test_file *file, const char *name, const void *expected, uint64_t *seed)
{
    const variable *source = variable_named(file, name);
    for (int choice = 0; choice < 3 && value_count(source->shape, source->rank) > 0; choice++) {
        stored_array array;
        assert_ok(array_locate(&file->contents, source, random_axes(source->rank, seed),
                               &file->memory, &array, &file->error),
                  file->error);
        array_reader *reader = array_reader_create(array.block_bytes * random_between(seed, 0, 9));
        for (int i = 0; i < 4; i++) {
            assert_box_matches(reader, &array, source, expected, seed);
        }
        array_reader_destroy(reader);
    }
}

static void assert_doubles_match(test_file *file, const variable *source, const void *stored)
{
    const size_t count = value_count(source->shape, source->rank);
    double *expected = arena_array(&file->memory, count, sizeof *expected);
    stored_to_doubles(source->type, stored, count, expected);
    double *found = NULL;
    array_reader *reader = array_reader_create(0);
    assert_ok(array_read_all(reader, &file->contents, source, &file->memory, &found, &file->error),
              file->error);
    const stored_array array = locate_ok(file, source->name);
    const array_box box = {.rows = source->rank == 2 ? source->shape[0] : 1,
                           .columns = source->rank > 0 ? source->shape[source->rank - 1] : 1};
    array_blank_unwritten(&array, &box, expected, box.columns, &(double){NAN}, sizeof *expected);
    assert_memory_equal(found, expected, count * sizeof *found);
    array_reader_destroy(reader);
}

static void assert_reads_like_netcdf(test_file *file, const char *name, int id)
{
    const variable *source = variable_named(file, name);
    const size_t bytes = value_count(source->shape, source->rank) * stored_bytes(source->type);
    void *expected = arena_array(&file->memory, bytes, 1);
    int number;
    assert_netcdf(nc_inq_varid(id, name, &number));
    assert_netcdf(nc_get_var(id, number, expected));

    void *found = NULL;
    assert_ok(try_read_whole(file, name, &found), file->error);
    assert_memory_equal(found, expected, bytes);
    if (source->rank <= 2) {
        assert_doubles_match(file, source, expected);
    }
}

size_t assert_readers_agree(const char *path)
{
    test_file direct;
    test_file library;
    open_ok(path, READ_DIRECTLY, &direct);
    open_ok(path, READ_THROUGH_LIBRARY, &library);
    assert_same_headers(&direct.contents, &library.contents);
    const variable globals[] = {globals_of(&direct), globals_of(&library)};
    assert_same_attributes(&globals[0], &globals[1]);

    int id;
    assert_netcdf(nc_open(path, NC_NOWRITE, &id));
    size_t indirect = 0;
    for (size_t i = 0; i < direct.contents.variable_count; i++) {
        const variable *source = &direct.contents.variables[i];
        if (stored_is_numeric(source->type)) {
            assert_reads_like_netcdf(&direct, source->name, id);
            assert_reads_like_netcdf(&library, source->name, id);
            assert_false(locate_ok(&library, source->name).is_direct);
            indirect += !locate_ok(&direct, source->name).is_direct;
        }
    }
    assert_netcdf(nc_close(id));
    close_file(&direct);
    close_file(&library);
    return indirect;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("\"%s\" lacks \"%s\"", text, part);
    }
}
