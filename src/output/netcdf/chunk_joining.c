/* Bringing the chunks of all ranks and runs into the files. Every rank learns all their places, and
 * so finds by itself what its share is and where that goes. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/ranks.h"
#include "base/threads.h"
#include "output/netcdf/chunk_store.h"

/* Chunks that follow each other both in a log and in a file. */
typedef struct {
    chunk_place from;
    size_t file;
    uint64_t to;
} move;

typedef struct {
    chunk_store *store;
    const seaheat_run_options *run;
    arena memory;
    size_t *numbers;     /* of the chunks that a step is about */
    uint64_t *addresses; /* of each chunk in its file */
    move *moves;         /* this rank's */
    size_t move_count;
} joining;

static void carry_places(serializer *load, void *context)
{
    chunk_store *self = context;
    size_t count = 0;
    for (size_t number = 0; number < self->count && !is_unpacking(load); number++) {
        count += self->states[number].is_untold;
    }
    CARRY(load, count);
    for (size_t number = 0; count > 0 && !load->has_failed; count--) {
        chunk_place place = {0};
        if (!is_unpacking(load)) {
            while (!self->states[number].is_untold) {
                number++;
            }
            self->states[number].is_untold = false;
            place = self->states[number].place;
        }
        CARRY(load, number);
        CARRY(load, place);
        if (is_unpacking(load) && !load->has_failed) {
            learn_place(self, number, place, false);
        }
    }
}

/* Afterwards any rank can read what this one has written. */
static seaheat_status share_places(joining *self, seaheat_error *error)
{
    chunk_store *store = self->store;
    TRY(scratch_flush(&store->spill, error));
    TRY(scratch_flush(&store->log_file, error));
    return ranks_share(self->run, carry_places, store, &self->memory, error);
}

/* ---- Chunks that several ranks or runs have a part of --------------------------------------- */

static seaheat_status deflate_spilled(void *context, size_t task, int thread, seaheat_error *error)
{
    (void)thread;
    const joining *self = context;
    return deflate_chunk(self->store, self->numbers[task], NULL, error);
}

static seaheat_status deflate_the_rest(joining *self, seaheat_error *error)
{
    chunk_store *store = self->store;
    const size_t ranks = (size_t)rank_count(self->run);
    size_t count = 0;
    for (size_t number = 0, turn = 0; number < store->count; number++) {
        if (store->states[number].place.bytes == 0 &&
            turn++ % ranks == (size_t)own_rank(self->run)) {
            self->numbers[count++] = number;
        }
    }
    TRY(count > 0 ? parallel_for(self->run, "compressing", count, deflate_spilled, self, error)
                  : SEAHEAT_OK);
    return flush_chunks(store, error);
}

/* ---- Chunks in other logs than the files ---------------------------------------------------- */

static int by_place(const void *left, const void *right, void *states)
{
    const chunk_place *a = &((const chunk_state *)states)[*(const size_t *)left].place;
    const chunk_place *b = &((const chunk_state *)states)[*(const size_t *)right].place;
    return a->log != b->log ? (a->log > b->log) - (a->log < b->log)
                            : (a->offset > b->offset) - (a->offset < b->offset);
}

static seaheat_status add_move(joining *self, move next, seaheat_error *error)
{
    move *last = self->move_count > 0 ? &self->moves[self->move_count - 1] : NULL;
    if (last && last->file == next.file && last->from.log == next.from.log &&
        last->from.offset + last->from.bytes == next.from.offset &&
        last->from.bytes + next.from.bytes <= self->store->batch_room) {
        last->from.bytes += next.from.bytes;
        return SEAHEAT_OK;
    }
    return APPEND(&self->memory, self->moves, self->move_count, next, error);
}

/* They go behind the chunks that are in the files already. In a first run each rank moves its own.
 */
static seaheat_status plan_moves(joining *self, seaheat_error *error)
{
    chunk_store *store = self->store;
    field_file *files = store->set->files;
    size_t count = 0;
    for (size_t number = 0; number < store->count; number++) {
        const chunk_place *place = &store->states[number].place;
        field_file *file = &files[locate_chunk(store, number).file];
        self->addresses[number] = place->offset;
        if (place->log > 0) {
            self->numbers[count++] = number;
        } else if (place->offset + place->bytes > file->end) {
            file->end = place->offset + place->bytes;
        }
    }
    qsort_r(self->numbers, count, sizeof *self->numbers, by_place, store->states);
    for (const size_t *number = self->numbers; number < self->numbers + count; number++) {
        move next = {store->states[*number].place, .file = locate_chunk(store, *number).file};
        self->addresses[*number] = next.to =
            atomic_fetch_add(&files[next.file].end, next.from.bytes);
        if (next.from.log % (uint32_t)rank_count(self->run) == (uint32_t)own_rank(self->run)) {
            TRY(add_move(self, next, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status make_move(void *context, size_t task, int thread, seaheat_error *error)
{
    const joining *self = context;
    const file_set *set = self->store->set;
    const move *own = &self->moves[task];
    char *bytes = self->store->deflaters[thread].batch;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", set->staged->folder, log_name(own->from.log).text);
    const int log = open(path, O_RDONLY | O_CLOEXEC);
    int cause = log < 0
                    ? errno
                    : close_written(log, read_all(log, bytes, own->from.bytes, own->from.offset));
    cause = cause != 0 ? cause : write_to_file(set, own->file, bytes, own->from.bytes, own->to);
    return judge_write(set->staged->given, cause, error);
}

/* ---- All of it ----------------------------------------------------------------------------- */

static seaheat_status empty_slots(chunk_store *store, seaheat_error *error)
{
    TRY(flush_chunks(store, error));
    for (size_t number = 0; number < store->count; number++) {
        store->states[number].slot = SPILLED;
    }
    arena_free(&store->slot_memory);
    const file_set *set = store->set;
    for (size_t i = 0; i < product_files(set->contents); i++) {
        const field_file *file = &set->files[i];
        if (file->is_open && file->end > set->frame_bytes) {
            TRY(judge_write(set->staged->given, check_length(file->descriptor, file->end, false),
                            error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status join(joining *self, seaheat_error *error)
{
    chunk_store *store = self->store;
    TRY(empty_slots(store, error));
    TRY(ALLOCATE(&self->memory, self->numbers, store->count, error));
    TRY(ALLOCATE(&self->memory, self->addresses, store->count, error));
    TRY(is_leader(self->run) ? load_records(store, error) : SEAHEAT_OK);
    TRY(share_places(self, error));
    TRY(deflate_the_rest(self, error));
    TRY(share_places(self, error));
    TRY(plan_moves(self, error));

    seaheat_run_options movers = *self->run;
    movers.threads = (int)store->deflater_count;
    TRY(self->move_count > 0
            ? parallel_for(&movers, "joining chunks", self->move_count, make_move, self, error)
            : SEAHEAT_OK);
    for (size_t i = 0; is_leader(self->run) && i < product_files(store->set->contents); i++) {
        TRY(index_chunks(store, i, self->addresses, error));
    }
    return SEAHEAT_OK;
}

seaheat_status join_chunks(chunk_store *self, const seaheat_run_options *run, seaheat_error *error)
{
    joining work = {self, .run = run};
    const seaheat_status status = join(&work, error);
    arena_free(&work.memory);
    return status;
}
