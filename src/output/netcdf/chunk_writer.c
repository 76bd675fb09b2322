#include "output/netcdf/chunk_writer.h"

#include <errno.h>
#include <hdf5.h>
#include <hdf5_hl.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "output/disk.h"

struct chunk_packer {
    struct libdeflate_compressor *compressor;
    unsigned char *packed;
    size_t packed_capacity;
    unsigned char shuffled[];
};

chunk_packer *chunk_packer_create(size_t chunk_bytes, int level)
{
    const size_t capacity = libdeflate_zlib_compress_bound(NULL, chunk_bytes);
    chunk_packer *packer = malloc(sizeof *packer + chunk_bytes + capacity);
    struct libdeflate_compressor *compressor = packer ? libdeflate_alloc_compressor(level) : NULL;
    if (!compressor) {
        free(packer);
        return NULL;
    }
    *packer = (chunk_packer){compressor, packer->shuffled + chunk_bytes, capacity};
    return packer;
}

void chunk_packer_destroy(chunk_packer *packer)
{
    if (packer) {
        libdeflate_free_compressor(packer->compressor);
        free(packer);
    }
}

/* Inlined for the usual widths, so that it is vectorised. */
static inline void shuffle(unsigned char *restrict planes, const unsigned char *restrict values,
                           size_t count, size_t width)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t byte = 0; byte < width; byte++) {
            planes[byte * count + i] = values[i * width + byte];
        }
    }
}

const void *pack_chunk(chunk_packer *packer, const void *values, size_t count, size_t value_bytes,
                       size_t *packed_bytes)
{
    if (value_bytes == sizeof(double)) {
        shuffle(packer->shuffled, values, count, sizeof(double));
    } else if (value_bytes == sizeof(float)) {
        shuffle(packer->shuffled, values, count, sizeof(float));
    } else {
        shuffle(packer->shuffled, values, count, value_bytes);
    }
    *packed_bytes =
        libdeflate_zlib_compress(packer->compressor, packer->shuffled, count * value_bytes,
                                 packer->packed, packer->packed_capacity);
    return packer->packed;
}

static seaheat_status end_calls(chunk_file *file, bool succeeded, seaheat_error *error)
{
    if (!succeeded && file->guard.cause == 0) {
        file->guard.cause = errno == 0 ? EIO : errno;
    }
    const int cause = file->guard.cause;
    guard_end(&file->guard);
    return judge_write(file->shown_path, cause, error);
}

seaheat_status chunk_file_open(const char *path, const char *shown_path, chunk_file *file,
                               seaheat_error *error)
{
    *file = (chunk_file){.shown_path = shown_path};
    guard_begin(&file->guard);
    file->id = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    if (file->id >= 0 && file->guard.cause != 0) {
        H5Fclose(file->id);
    }
    return end_calls(file, file->id >= 0, error);
}

seaheat_status chunk_file_write(chunk_file *file, chunk_packer *packer, const chunk *piece,
                                seaheat_error *error)
{
    size_t bytes;
    const void *packed =
        pack_chunk(packer, piece->values, piece->count, piece->value_bytes, &bytes);
    hsize_t origin[4];
    for (int axis = 0; axis < piece->rank; axis++) {
        origin[axis] = piece->origin[axis];
    }
    guard_begin(&file->guard);
    const hid_t dataset =
        file->guard.cause == 0 ? H5Dopen2(file->id, piece->variable, H5P_DEFAULT) : -1;
    /* H5Dwrite_chunk is the same call, but came only with HDF5 1.10.3. */
    const bool written =
        dataset >= 0 && H5DOwrite_chunk(dataset, H5P_DEFAULT, 0, origin, bytes, packed) >= 0;
    const bool closed = dataset >= 0 && H5Dclose(dataset) >= 0;
    return end_calls(file, written && closed, error);
}

seaheat_status chunk_file_close(chunk_file *file, seaheat_status so_far, seaheat_error *error)
{
    const bool was_fine = so_far == SEAHEAT_OK;
    guard_begin(&file->guard);
    const seaheat_status status = end_calls(file, H5Fclose(file->id) >= 0, was_fine ? error : NULL);
    return was_fine ? status : so_far;
}
