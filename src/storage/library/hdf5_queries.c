/* What netCDF-C does not tell, asked of HDF5 itself. */
#include <errno.h>
#include <hdf5.h>
#include <stdio.h>

#include "base/numbers.h"
#include "storage/library/metadata.h"
#include "storage/parser.h"

/* Files since HDF5 1.10 have checksums, which are verified before anything is decoded. So a failure
 * that starts in a decoder means a version or a flag that this HDF5 does not know. Decoders of
 * messages say CANTLOAD or VERSION, and that of the superblock BADVALUE. */
static herr_t note_version(unsigned depth, const H5E_error2_t *cause, void *is_newer)
{
    const bool is_of_decoder = cause->min_num == H5E_CANTLOAD || cause->min_num == H5E_VERSION ||
                               (cause->maj_num == H5E_FILE && cause->min_num == H5E_BADVALUE);
    *(bool *)is_newer |= depth == 0 && is_of_decoder;
    return 0;
}

/* Passes on a call's result, and notes whether it failed over a structure's version. */
static hid_t watch(hid_t result, bool *is_newer)
{
    if (result < 0) {
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_version, is_newer);
    }
    return result;
}

/* While netCDF-C has the file open, HDF5 demands the same close degree, which varies by version. */
static seaheat_status open_hdf5(const input_file *file, hid_t *opened, bool *is_newer,
                                seaheat_error *error)
{
    static const H5F_close_degree_t degrees[] = {H5F_CLOSE_WEAK, H5F_CLOSE_SEMI, H5F_CLOSE_STRONG};
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    *opened = -1;
    errno = 0;
    for (size_t i = 0; *opened < 0 && i < COUNT_OF(degrees); i++) {
        H5Pset_fclose_degree(access, degrees[i]);
        *opened = watch(H5Fopen(file_path(file), H5F_ACC_RDONLY, access), is_newer);
    }
    const int code = errno;
    H5Pclose(access);
    if (*opened >= 0) {
        return SEAHEAT_OK;
    }
    if (code == EMFILE || code == ENFILE) {
        return file_failure(file, code, error);
    }
    return DAMAGED(error, file, "cannot be read (HDF5 does not open it)");
}

static herr_t pass_attribute(hid_t owner, const char *name, const H5A_info_t *facts, void *context)
{
    (void)owner;
    (void)name;
    (void)facts;
    (void)context;
    return 0;
}

static herr_t decode_object(hid_t group, const char *name, const H5L_info_t *link, void *is_newer)
{
    if (link && link->type != H5L_TYPE_HARD) {
        return 0;
    }
    const hid_t object = watch(H5Oopen(group, name, H5P_DEFAULT), is_newer);
    if (object < 0) {
        return 0;
    }
    /* HDF5 1.10 crashes when it fails while it makes a table of attributes. A search makes none,
     * and decodes those in the header. In their native order, the others need none either. */
    if (watch(H5Aexists(object, "none of them"), is_newer) >= 0) {
        watch(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, pass_attribute, NULL),
              is_newer);
    }
    H5Oclose(object);
    return 0;
}

seaheat_status hdf5_check_format(const input_file *file, seaheat_error *error)
{
    if (!file->may_be_newer) {
        return SEAHEAT_OK;
    }
    hid_t opened;
    bool is_newer = false;
    const seaheat_status status = open_hdf5(file, &opened, &is_newer, error);
    if (status == SEAHEAT_OK) {
        decode_object(opened, "/", NULL, &is_newer);
        watch(H5Lvisit(opened, H5_INDEX_NAME, H5_ITER_NATIVE, decode_object, &is_newer), &is_newer);
        H5Fclose(opened);
    }
    if (is_newer) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is in a newer format than this build's HDF5 %d.%d.%d reads; save it again "
                    "with h5py's default libver, or with a recent nccopy",
                    file_path(file), H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
    }
    return status;
}

static hid_t open_dataset(hid_t file, const char *name)
{
    char renamed[sizeof NON_COORDINATE_PREFIX + MAX_NAME_BYTES];
    snprintf(renamed, sizeof renamed, NON_COORDINATE_PREFIX "%s", name);
    return H5Dopen2(file, H5Lexists(file, renamed, H5P_DEFAULT) > 0 ? renamed : name, H5P_DEFAULT);
}

static seaheat_status refuse_dataset(const input_file *file, const char *name, seaheat_error *error)
{
    return DAMAGED(error, file, "cannot be read (HDF5 fails on variable \"%s\")", name);
}

static bool read_extent(hid_t file, const variable *source, placement *place)
{
    const hid_t dataset = open_dataset(file, source->name);
    const hid_t space = H5Dget_space(dataset);
    hsize_t extent[H5S_MAX_RANK];
    const bool is_known = H5Sget_simple_extent_dims(space, extent, NULL) == source->rank;
    for (int axis = 0; is_known && axis < source->rank; axis++) {
        place->extent[axis] = size_min(extent[axis], source->shape[axis]);
    }
    H5Sclose(space);
    H5Dclose(dataset);
    return is_known;
}

seaheat_status hdf5_read_extents(const header *contents, placement *places, seaheat_error *error)
{
    hid_t opened;
    TRY(open_hdf5(contents->file, &opened, &(bool){false}, error));
    seaheat_status status = SEAHEAT_OK;
    for (size_t i = 0; status == SEAHEAT_OK && i < contents->variable_count; i++) {
        const variable *source = &contents->variables[i];
        const bool is_array = source->type != STORED_OTHER && !places[i].holds_strings;
        if (is_array && !read_extent(opened, source, &places[i])) {
            status = refuse_dataset(contents->file, source->name, error);
        }
    }
    H5Fclose(opened);
    return status;
}

typedef struct {
    input_file *file;
    hid_t dataset;
    hid_t creation;
    array_layout *layout;
    arena *memory;
    seaheat_error *error;
} inquiry;

/* Where HDF5 cannot tell what is unwritten, that must at least not read as 0. */
static seaheat_status demand_fill(const inquiry *asked)
{
    H5D_fill_value_t fill;
    H5D_fill_time_t when;
    if (H5Pfill_value_defined(asked->creation, &fill) >= 0 &&
        H5Pget_fill_time(asked->creation, &when) >= 0 &&
        (fill != H5D_FILL_VALUE_DEFAULT || when == H5D_FILL_TIME_NEVER)) {
        return SEAHEAT_OK;
    }
    return FAIL(asked->error, SEAHEAT_ERROR_INPUT,
                "%s: variable \"%s\" has no fill value, and HDF5 cannot tell its zeros from values "
                "that were never written; save it again with one",
                file_path(asked->file), asked->layout->name);
}

#if H5_VERSION_GE(1, 10, 3)
/* Counts the written chunks, and lists them unless `chunks` is NULL. The calls that list chunks in
 * HDF5 1.10 take quadratic time. */
static size_t find_written(const inquiry *asked, stored_chunk *chunks)
{
    const array_layout *layout = asked->layout;
    const placement *place = &layout->place;
    const uint64_t total = chunk_count(place, layout->rank);
    hsize_t bytes_left = H5Dget_storage_size(asked->dataset);
    size_t count = 0;
    for (uint64_t number = 0; number < total && bytes_left > 0; number++) {
        hsize_t start[MAX_RANK];
        uint64_t rest = number;
        for (int axis = layout->rank - 1; axis >= 0; axis--) {
            const size_t across = divide_up(place->extent[axis], place->chunk[axis]);
            start[axis] = rest % across * place->chunk[axis];
            rest /= across;
        }
        hsize_t bytes = 0;
        if (H5Dget_chunk_storage_size(asked->dataset, start, &bytes) >= 0 && bytes > 0) {
            if (chunks) {
                chunks[count].number = (uint32_t)number;
            }
            count++;
            bytes_left -= bytes;
        }
    }
    return count;
}

static seaheat_status list_chunks(const inquiry *asked)
{
    array_layout *layout = asked->layout;
    const size_t count = find_written(asked, NULL);
    layout->lacks_blocks = count < chunk_count(&layout->place, layout->rank);
    if (!layout->lacks_blocks) {
        return SEAHEAT_OK;
    }
    stored_chunk *chunks;
    TRY(ALLOCATE(asked->memory, chunks, count, asked->error));
    layout->index = (chunk_index){.chunks = chunks, .count = find_written(asked, chunks)};
    return file_count_memory(asked->file, count * sizeof *chunks, asked->error);
}
#else
static seaheat_status list_chunks(const inquiry *asked)
{
    const array_layout *layout = asked->layout;
    uint64_t whole_bytes = chunk_count(&layout->place, layout->rank) * layout->value_bytes;
    for (int axis = 0; axis < layout->rank; axis++) {
        whole_bytes *= layout->place.chunk[axis];
    }
    const bool is_whole =
        H5Pget_nfilters(asked->creation) == 0 && H5Dget_storage_size(asked->dataset) == whole_bytes;
    return is_whole ? SEAHEAT_OK : demand_fill(asked);
}
#endif

static seaheat_status list_written(const inquiry *asked)
{
    const H5D_layout_t kind = H5Pget_layout(asked->creation);
    if (kind > H5D_CHUNKED) {
        return demand_fill(asked); /* virtual, so its sources may be absent */
    }
    /* This walks the whole index, so that later a failure can only mean an unwritten chunk. */
    H5D_space_status_t space;
    if (kind < 0 || H5Dget_space_status(asked->dataset, &space) < 0) {
        return refuse_dataset(asked->file, asked->layout->name, asked->error);
    }
    if (space == H5D_SPACE_STATUS_NOT_ALLOCATED) {
        asked->layout->lacks_blocks = H5Pget_external_count(asked->creation) == 0;
        return SEAHEAT_OK;
    }
    return asked->layout->place.is_chunked ? list_chunks(asked) : SEAHEAT_OK;
}

seaheat_status hdf5_list_written(input_file *file, arena *memory, array_layout *layout,
                                 seaheat_error *error)
{
    hid_t opened;
    TRY(open_hdf5(file, &opened, &(bool){false}, error));
    const hid_t dataset = open_dataset(opened, layout->name);
    const inquiry asked = {file, dataset, H5Dget_create_plist(dataset), layout, memory, error};
    const seaheat_status status = list_written(&asked);
    H5Pclose(asked.creation);
    H5Dclose(dataset);
    H5Fclose(opened);
    return status;
}
