#include "output/chunk_writer.h"

#include <errno.h>
#include <hdf5.h>
#include <hdf5_hl.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/netcdf_lock.h"
#include "output/staging.h"

struct chunk_packer {
    struct libdeflate_compressor *compressor;
    unsigned char *shuffled;
    unsigned char *packed;
    size_t packed_capacity;
};

struct chunk_file {
    hid_t id;
    const char *shown_path;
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

static void begin_calls(void)
{
    netcdf_lock();
    errno = 0;
}

static seaheat_status end_calls(bool succeeded, const char *shown_path, seaheat_error *error)
{
    const int cause = errno == 0 ? EIO : errno;
    netcdf_unlock();
    return succeeded ? SEAHEAT_OK : cannot_write(shown_path, cause, error);
}

seaheat_status chunk_file_open(const char *path, const char *shown_path, chunk_file **opened,
                               seaheat_error *error)
{
    chunk_file *file = malloc(sizeof *file);
    if (!file) {
        return OUT_OF_MEMORY(error);
    }
    begin_calls();
    *file = (chunk_file){H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT), shown_path};
    const seaheat_status status = end_calls(file->id >= 0, shown_path, error);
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
    begin_calls();
    const hid_t dataset = H5Dopen2(file->id, piece->variable, H5P_DEFAULT);
    /* H5Dwrite_chunk is the same call, but came only with HDF5 1.10.3. */
    const bool written = dataset >= 0 && H5DOwrite_chunk(dataset, H5P_DEFAULT, 0, origin, bytes,
                                                         packer->packed) >= 0;
    const bool closed = dataset >= 0 && H5Dclose(dataset) >= 0;
    return end_calls(written && closed, file->shown_path, error);
}

seaheat_status chunk_file_close(chunk_file *file, seaheat_status so_far, seaheat_error *error)
{
    const bool was_fine = so_far == SEAHEAT_OK;
    begin_calls();
    const seaheat_status status =
        end_calls(H5Fclose(file->id) >= 0, file->shown_path, was_fine ? error : NULL);
    free(file);
    return was_fine ? status : so_far;
}
