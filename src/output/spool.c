#include "output/spool.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"

enum {
    BLOCK_BYTES = 32 * MIB
};

size_t spool_bytes(size_t pieces)
{
    return 10 * pieces * sizeof(spool_piece); /* two lists as they grow, and the ranks' messages */
}

static seaheat_status open_file(spool *self, uint32_t author, seaheat_error *error)
{
    return scratch_open(&self->files[author], self->scratch, short_print("events.%u", author).text,
                        author != self->author, error);
}

static seaheat_status write_piece(const spool *self, const spool_piece *piece, const void *bytes,
                                  seaheat_error *error)
{
    const scratch_file *file = &self->files[self->author];
    TRY(scratch_write(file, piece->offset, &piece->head, sizeof piece->head, error));
    return scratch_write(file, piece->offset + sizeof piece->head, bytes, piece->head.bytes, error);
}

/* A list stays as it is when a longer one takes its place. */
static seaheat_status save_held(void *context, seaheat_error *error)
{
    spool *self = context;
    pthread_mutex_lock(&self->lock);
    const spool_piece *pieces = self->pieces;
    const size_t count = self->count;
    pthread_mutex_unlock(&self->lock);
    for (; self->saved < count; self->saved++) {
        if (pieces[self->saved].held) {
            TRY(write_piece(self, &pieces[self->saved], pieces[self->saved].held, error));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status spool_open(spool *self, journal *log, seaheat_error *error)
{
    *self = (spool){.room = log ? 0 : UINT64_MAX, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!log) {
        return SEAHEAT_OK;
    }
    self->scratch = log->stagings.items[0];
    self->author = log->author;
    log->save_held = save_held;
    log->holder = self;
    TRY(ALLOCATE(&self->memory, self->files, (size_t)self->author + 1, error));
    return open_file(self, self->author, error);
}

void spool_close(spool *self)
{
    for (uint32_t author = 0; self->files && author <= self->author; author++) {
        scratch_close(&self->files[author]);
    }
    arena_free(&self->memory);
    *self = (spool){0};
}

/* NULL if there is none. */
static char *take_memory(spool *self, size_t bytes)
{
    const size_t block = size_min(size_max(bytes, BLOCK_BYTES), self->room);
    if (bytes > self->free_count && bytes <= block) {
        self->free_bytes = arena_pages(&self->memory, block);
        self->free_count = self->free_bytes ? block : 0;
        self->room -= self->free_count;
    }
    if (bytes > self->free_count) {
        return NULL;
    }
    self->free_count -= bytes;
    self->free_bytes += bytes;
    return self->free_bytes - bytes;
}

seaheat_status spool_add(spool *self, uint64_t *chain, piece_head head, const void *bytes,
                         seaheat_error *error)
{
    pthread_mutex_lock(&self->lock);
    char *held = take_memory(self, head.bytes);
    head.earlier = *chain;
    const spool_piece piece = {head, self->end, self->author, .is_own = true, held};
    *chain = piece.offset + 1;
    self->end += sizeof head + head.bytes;
    pthread_mutex_unlock(&self->lock);

    if (held) {
        memcpy(held, bytes, head.bytes);
    } else {
        TRY(self->files ? write_piece(self, &piece, bytes, error) : OUT_OF_MEMORY(error));
    }
    pthread_mutex_lock(&self->lock);
    const seaheat_status status = APPEND(&self->memory, self->pieces, self->count, piece, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static seaheat_status take_up(spool *self, const journal_entry *tile, seaheat_error *error)
{
    const uint32_t author = (uint32_t)tile->author;
    const scratch_file *file = &self->files[author];
    if (!file->path) {
        TRY(open_file(self, author, error));
    }
    for (uint64_t chain = tile->chain; chain > 0;) {
        spool_piece piece = {.offset = chain - 1, author, .is_own = true};
        TRY(scratch_read(file, piece.offset, &piece.head, sizeof piece.head, error));
        if (piece.head.earlier >= chain) {
            return FAIL(error, SEAHEAT_ERROR_OUTPUT, "%s: is damaged; run again without --resume",
                        file->path);
        }
        TRY(APPEND(&self->memory, self->pieces, self->count, piece, error));
        chain = piece.head.earlier;
    }
    return SEAHEAT_OK;
}

static seaheat_status list_pieces(spool *self, const spool_piece *pieces, size_t count,
                                  bool are_own, seaheat_error *error)
{
    for (size_t i = 0; i < count; i++) {
        spool_piece piece = pieces[i];
        piece.is_own = are_own;
        TRY(APPEND(&self->memory, self->in_order, self->total, piece, error));
    }
    return SEAHEAT_OK;
}

static void carry_pieces(serializer *load, void *context)
{
    spool *self = context;
    size_t count = self->count;
    CARRY(load, count);
    const spool_piece *pieces = carry_array(load, self->pieces, count, sizeof *pieces);
    if (is_unpacking(load) && !load->has_failed) {
        load->has_failed = list_pieces(self, pieces, count, false, NULL) != SEAHEAT_OK;
    }
}

static int by_key_and_offset(const void *left, const void *right)
{
    const spool_piece *a = left;
    const spool_piece *b = right;
    return a->head.key != b->head.key ? (a->head.key > b->head.key) - (a->head.key < b->head.key)
                                      : (a->offset > b->offset) - (a->offset < b->offset);
}

seaheat_status spool_gather(spool *self, entry_list earlier, const seaheat_run_options *run,
                            seaheat_error *error)
{
    if (self->files) {
        TRY(scratch_flush(&self->files[self->author], error));
        const rank_share own = share_of(run, own_rank(run), earlier.count);
        for (size_t i = own.first; i < own.first + own.count; i++) {
            TRY(take_up(self, &earlier.items[i], error));
        }
    }
    TRY(list_pieces(self, self->pieces, self->count, true, error));
    TRY(ranks_share(run, carry_pieces, self, &self->memory, error));
    if (self->total > 0) {
        qsort(self->in_order, self->total, sizeof *self->in_order, by_key_and_offset);
    }
    for (size_t i = 0; i < self->total; i++) {
        spool_piece *piece = &self->in_order[i];
        piece->rows_before = self->rows;
        piece->bytes_before = self->bytes;
        self->rows += piece->head.rows;
        self->bytes += piece->head.bytes;
    }
    return SEAHEAT_OK;
}

seaheat_status spool_read(const spool *self, const spool_piece *piece, void *bytes,
                          seaheat_error *error)
{
    if (piece->held) {
        memcpy(bytes, piece->held, piece->head.bytes);
        return SEAHEAT_OK;
    }
    return scratch_read(&self->files[piece->author], piece->offset + sizeof piece->head, bytes,
                        piece->head.bytes, error);
}
