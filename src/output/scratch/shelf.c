#include "output/scratch/shelf.h"

#include <string.h>

#include "base/ranks.h"
#include "base/text.h"

static seaheat_status open_files(shelf *self, int rank, seaheat_error *error)
{
    for (int i = 0; i < SHELF_FILES; i++) {
        TRY(scratch_open(&self->files[rank * SHELF_FILES + i], self->scratch,
                         short_print("%s.%d.%d", self->name, rank, i).text, rank != self->rank,
                         error));
    }
    return SEAHEAT_OK;
}

seaheat_status shelf_open(shelf *self, staging *scratch, const char *name,
                          const seaheat_run_options *run, seaheat_error *error)
{
    *self = (shelf){scratch, name, own_rank(run), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!scratch) {
        return SEAHEAT_OK;
    }
    const size_t count = (size_t)rank_count(run) * SHELF_FILES;
    TRY(ALLOCATE(&self->memory, self->files, count, error));
    self->file_count = count;
    return open_files(self, self->rank, error);
}

void shelf_close(shelf *self)
{
    for (size_t i = 0; i < self->file_count; i++) {
        scratch_close(&self->files[i]);
    }
    arena_free(&self->memory);
    *self = (shelf){0};
}

seaheat_status shelf_put(shelf *self, int thread, const void *data, size_t bytes, shelved *piece,
                         seaheat_error *error)
{
    const size_t own = (size_t)thread % SHELF_FILES;
    *piece = (shelved){(size_t)self->rank * SHELF_FILES + own,
                       atomic_fetch_add(&self->ends[own], bytes), .bytes = bytes};
    pthread_mutex_lock(&self->lock);
    piece->held = self->scratch ? NULL : arena_array(&self->memory, bytes + 1, 1);
    const seaheat_status status =
        APPEND(&self->memory, self->pieces, self->piece_count, *piece, error);
    pthread_mutex_unlock(&self->lock);
    TRY(status);
    TRY(ALLOCATED(self->scratch || piece->held, error));
    return shelf_change(self, piece, 0, data, bytes, error);
}

seaheat_status shelf_get(const shelf *self, const shelved *piece, size_t offset, void *data,
                         size_t bytes, seaheat_error *error)
{
    if (bytes > 0 && piece->held) {
        memcpy(data, piece->held + offset, bytes);
    } else if (bytes > 0) {
        TRY(scratch_read(&self->files[piece->file], piece->offset + offset, data, bytes, error));
    }
    return SEAHEAT_OK;
}

seaheat_status shelf_change(const shelf *self, const shelved *piece, size_t offset,
                            const void *data, size_t bytes, seaheat_error *error)
{
    if (bytes > 0 && piece->held) {
        memcpy(piece->held + offset, data, bytes);
    } else if (bytes > 0) {
        TRY(scratch_write(&self->files[piece->file], piece->offset + offset, data, bytes, error));
    }
    return SEAHEAT_OK;
}

static void carry_pieces(serializer *load, void *context)
{
    shelf *self = context;
    size_t count = self->piece_count;
    CARRY(load, count);
    const shelved *pieces = carry_array(load, self->pieces, count, sizeof *pieces);
    for (size_t i = 0; is_unpacking(load) && i < count && !load->has_failed; i++) {
        load->has_failed =
            APPEND(&self->memory, self->pieces, self->piece_count, pieces[i], NULL) != SEAHEAT_OK;
    }
}

seaheat_status shelf_gather(shelf *self, const seaheat_run_options *run, seaheat_error *error)
{
    for (size_t i = 0; i < self->file_count; i++) {
        TRY(scratch_flush(&self->files[i], error));
        if (!is_leader(run)) {
            scratch_close(&self->files[i]);
        }
    }
    TRY(ranks_share(run, carry_pieces, self, &self->memory, error));
    for (int rank = 1; is_leader(run) && rank < rank_count(run); rank++) {
        TRY(open_files(self, rank, error));
    }
    return SEAHEAT_OK;
}
