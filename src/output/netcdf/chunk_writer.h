/* Compressing chunks on any thread, and taking HDF5's lock only to store them. */
#ifndef SEAHEAT_OUTPUT_NETCDF_CHUNK_WRITER_H
#define SEAHEAT_OUTPUT_NETCDF_CHUNK_WRITER_H

#include "seaheat.h"
#include "storage/library/write_guard.h"

/* A finished netCDF-4 file whose variables were given netcdf_chunks(). Threads may share it. */
typedef struct {
    int64_t id;
    const char *shown_path;
    write_guard guard;
} chunk_file;

/* One thread's buffers, for chunks of up to `chunk_bytes`. They take twice that. */
typedef struct chunk_packer chunk_packer;

typedef struct {
    const char *variable;
    int rank;
    size_t origin[4];   /* the index of its first value */
    const void *values; /* the whole chunk, also where it reaches past the variable's edge */
    size_t count;
    size_t value_bytes;
} chunk;

/* NULL when memory runs out. */
chunk_packer *chunk_packer_create(size_t chunk_bytes, int level);
void chunk_packer_destroy(chunk_packer *packer);

/* Shuffles and deflates. The result lasts until the next call. */
const void *pack_chunk(chunk_packer *packer, const void *values, size_t count, size_t value_bytes,
                       size_t *packed_bytes);

/* `shown_path` names the file in messages, and must outlive it. */
seaheat_status chunk_file_open(const char *path, const char *shown_path, chunk_file *file,
                               seaheat_error *error);
seaheat_status chunk_file_write(chunk_file *file, chunk_packer *packer, const chunk *piece,
                                seaheat_error *error);

/* Closes the file. Returns `so_far` if that is a failure, and otherwise how closing went. */
seaheat_status chunk_file_close(chunk_file *file, seaheat_status so_far, seaheat_error *error);

#endif
