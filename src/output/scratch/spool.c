#include "output/scratch/spool.h"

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

static scratch_file *file_of(const spool *self, const spool_piece *piece)
{
    return &self->files[(size_t)piece->author * SPOOL_FILES + piece->place % SPOOL_FILES];
}

static uint64_t head_offset(const spool_piece *piece)
{
    return piece->place / SPOOL_FILES;
}

static seaheat_status open_files(spool *self, uint32_t author, seaheat_error *error)
{
    scratch_file *files = &self->files[(size_t)author * SPOOL_FILES];
    for (int i = 0; i < SPOOL_FILES; i++) {
        if (!files[i].path) {
            TRY(scratch_open(&files[i], self->scratch, short_print("events.%u.%d", author, i).text,
                             author != self->author, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status write_piece(const spool *self, const spool_piece *piece, const void *bytes,
                                  seaheat_error *error)
{
    const scratch_file *file = file_of(self, piece);
    const uint64_t offset = head_offset(piece);
    TRY(scratch_write(file, offset, &piece->head, sizeof piece->head, error));
    return scratch_write(file, offset + sizeof piece->head, bytes, piece->head.bytes, error);
}

static size_t file_count(const spool *self)
{
    return ((size_t)self->author + 1) * SPOOL_FILES;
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
    TRY(ALLOCATE(&self->memory, self->files, file_count(self), error));
    return open_files(self, self->author, error);
}

void spool_close(spool *self)
{
    for (size_t i = 0; self->files && i < file_count(self); i++) {
        scratch_close(&self->files[i]);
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

/* In the shortest file, so that a later piece has a later place. */
static uint64_t take_place(spool *self, size_t bytes)
{
    uint64_t shortest = 0;
    for (uint64_t i = 1; i < SPOOL_FILES; i++) {
        shortest = self->ends[i] < self->ends[shortest] ? i : shortest;
    }
    const uint64_t place = self->ends[shortest] * SPOOL_FILES + shortest;
    self->ends[shortest] += bytes;
    return place;
}

seaheat_status spool_add(spool *self, uint64_t *chain, piece_head head, const void *bytes,
                         seaheat_error *error)
{
    pthread_mutex_lock(&self->lock);
    char *held = take_memory(self, head.bytes);
    head.earlier = *chain;
    const spool_piece piece = {head, take_place(self, sizeof head + head.bytes), self->author,
                               .is_own = true, held};
    *chain = piece.place + 1;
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
    TRY(open_files(self, author, error));
    for (uint64_t chain = tile->chain; chain > 0;) {
        spool_piece piece = {.place = chain - 1, author, .is_own = true};
        const scratch_file *file = file_of(self, &piece);
        TRY(scratch_read(file, head_offset(&piece), &piece.head, sizeof piece.head, error));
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

static int by_key_and_place(const void *left, const void *right)
{
    const spool_piece *a = left;
    const spool_piece *b = right;
    return a->head.key != b->head.key ? (a->head.key > b->head.key) - (a->head.key < b->head.key)
                                      : (a->place > b->place) - (a->place < b->place);
}

seaheat_status spool_gather(spool *self, entry_list earlier, const seaheat_run_options *run,
                            seaheat_error *error)
{
    if (self->files) {
        for (size_t i = file_count(self) - SPOOL_FILES; i < file_count(self); i++) {
            TRY(scratch_flush(&self->files[i], error));
        }
        const rank_share own = share_of(run, own_rank(run), earlier.count);
        for (size_t i = own.first; i < own.first + own.count; i++) {
            TRY(take_up(self, &earlier.items[i], error));
        }
    }
    TRY(list_pieces(self, self->pieces, self->count, true, error));
    TRY(ranks_share(run, carry_pieces, self, &self->memory, error));
    if (self->total > 0) {
        qsort(self->in_order, self->total, sizeof *self->in_order, by_key_and_place);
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
    return scratch_read(file_of(self, piece), head_offset(piece) + sizeof piece->head, bytes,
                        piece->head.bytes, error);
}
