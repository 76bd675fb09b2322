#include "output/netcdf/chunk_writer.h"

#include <errno.h>
#include <hdf5.h>
#include <hdf5_hl.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "base/error.h"
#include "output/disk.h"
#include "storage/library/write_guard.h"

struct chunk_packer {
    struct libdeflate_compressor *compressor;
    unsigned char *shuffled;
    unsigned char *packed;
    size_t packed_capacity;
};

struct chunk_file {
    hid_t id;
    const char *shown_path;
    write_guard guard;
};

chunk_packer *chunk_packer_create(size_t chunk_bytes, int level)
{
    chunk_packer *packer = calloc(1, sizeof *packer);
    if (!packer) {
        return NULL;
    }
    packer->compressor = libdeflate_alloc_compressor(level);
    packer->packed_capacity = libdeflate_zlib_compress_bound(NULL, chunk_bytes);
    packer->shuffled = malloc(chunk_bytes);
    packer->packed = malloc(packer->packed_capacity);
    if (!packer->compressor || !packer->shuffled || !packer->packed) {
        chunk_packer_destroy(packer);
        return NULL;
    }
    return packer;
}

void chunk_packer_destroy(chunk_packer *packer)
{
    if (packer) {
        libdeflate_free_compressor(packer->compressor);
        free(packer->shuffled);
        free(packer->packed);
        free(packer);
    }
}

static size_t pack(chunk_packer *packer, const chunk *piece)
{
    const unsigned char *bytes = piece->values;
    const size_t count = piece->count;
    const size_t width = piece->value_bytes;
    for (size_t byte = 0; byte < width; byte++) {
        unsigned char *plane = packer->shuffled + byte * count;
        for (size_t i = 0; i < count; i++) {
            plane[i] = bytes[i * width + byte];
        }
    }
    return libdeflate_zlib_compress(packer->compressor, packer->shuffled, count * width,
                                    packer->packed, packer->packed_capacity);
}

static seaheat_status end_calls(chunk_file *file, bool succeeded, seaheat_error *error)
{
    if (!succeeded && file->guard.cause == 0) {
        file->guard.cause = errno == 0 ? EIO : errno;
    }
    const int cause = file->guard.cause;
    guard_end(&file->guard);
    return cause == 0 ? SEAHEAT_OK : cannot_write(file->shown_path, cause, error);
}

seaheat_status chunk_file_open(const char *path, const char *shown_path, chunk_file **opened,
                               seaheat_error *error)
{
    chunk_file *file = malloc(sizeof *file);
    if (!file) {
        return OUT_OF_MEMORY(error);
    }
    *file = (chunk_file){.shown_path = shown_path};
    guard_begin(&file->guard);
    file->id = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    if (file->id >= 0 && file->guard.cause != 0) {
        H5Fclose(file->id);
    }
    const seaheat_status status = end_calls(file, file->id >= 0, error);
    if (status != SEAHEAT_OK) {
        free(file);
        return status;
    }
    *opened = file;
    return SEAHEAT_OK;
}

seaheat_status chunk_file_write(chunk_file *file, chunk_packer *packer, const chunk *piece,
                                seaheat_error *error)
{
    const size_t bytes = pack(packer, piece);
    hsize_t origin[4];
    for (int axis = 0; axis < piece->rank; axis++) {
        origin[axis] = piece->origin[axis];
    }
    guard_begin(&file->guard);
    const hid_t dataset =
        file->guard.cause == 0 ? H5Dopen2(file->id, piece->variable, H5P_DEFAULT) : -1;
    /* H5Dwrite_chunk is the same call, but came only with HDF5 1.10.3. */
    const bool written = dataset >= 0 && H5DOwrite_chunk(dataset, H5P_DEFAULT, 0, origin, bytes,
                                                         packer->packed) >= 0;
    const bool closed = dataset >= 0 && H5Dclose(dataset) >= 0;
    return end_calls(file, written && closed, error);
}

seaheat_status chunk_file_close(chunk_file *file, seaheat_status so_far, seaheat_error *error)
{
    const bool was_fine = so_far == SEAHEAT_OK;
    guard_begin(&file->guard);
    const seaheat_status status = end_calls(file, H5Fclose(file->id) >= 0, was_fine ? error : NULL);
    free(file);
    return was_fine ? status : so_far;
}
