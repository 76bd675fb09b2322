/* A card's inflating, with its checksums and unshuffling, beside libdeflate alone on all cores.
 *
 *     bench_inflate PLUGIN_FOLDER cuda|hip FOLDER VARIABLE CHUNKS...
 *
 * The variable's chunks in the folder's netCDF-4 files are repeated until there are so many. They
 * lie in memory before the clock starts. Every value that the card gives is held to the host's. */
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/device/devices.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/threads.h"
#include "probe/bandwidth/chunk_batch.h"
#include "source/archive/paths.h"
#include "storage/codecs.h"
#include "storage/values.h"

enum {
    CARD_RUNS = 3
};

typedef struct {
    seaheat_run_options run;
    arena memory;
    device_set devices;
    deflated_chunk *chunks;
    size_t chunk_count;
    size_t largest_bytes;
    uint8_t *buffers; /* one for each thread */
    codec_state inflaters[SEAHEAT_MAX_THREADS];
} contest;

static seaheat_status inflate_on_host(codec_state *inflater, const deflated_chunk *chunk,
                                      uint8_t *plain, seaheat_error *error)
{
    const byte_span stored = {(uint8_t *)chunk->stored, chunk->stored_bytes};
    return codecs[CODEC_DEFLATE].expand(inflater, stored, (byte_span){plain, chunk->plain_bytes},
                                        NULL) == SEAHEAT_OK
               ? SEAHEAT_OK
               : FAIL(error, SEAHEAT_ERROR_DAMAGED, "a chunk does not inflate");
}

/* What the variable's chunks have in common. False for filters that a card does not undo. */
static bool describe_chunks(hid_t dataset, deflated_chunk *like)
{
    const hid_t settings = H5Dget_create_plist(dataset);
    const hid_t type = H5Dget_type(dataset);
    hsize_t lengths[H5S_MAX_RANK];
    *like = (deflated_chunk){.plain_bytes = (uint32_t)H5Tget_size(type), .shuffle_width = 1};
    for (int axis = H5Pget_chunk(settings, H5S_MAX_RANK, lengths); axis-- > 0;) {
        like->plain_bytes *= (uint32_t)lengths[axis];
    }
    char filters[H5Z_MAX_NFILTERS + 1] = "";
    for (int i = H5Pget_nfilters(settings); i-- > 0;) {
        const H5Z_filter_t filter = H5Pget_filter2(settings, i, NULL, NULL, NULL, 0, NULL, NULL);
        filters[i] = "?dsf"[filter > 0 && filter <= H5Z_FILTER_FLETCHER32 ? filter : 0];
    }
    const char *rest = filters;
    if (*rest == 'f') {
        like->fletcher = FLETCHER_OF_VALUES;
        like->plain_bytes += FLETCHER_BYTES;
        rest++;
    }
    if (*rest == 's') {
        like->shuffle_width = (uint32_t)H5Tget_size(type);
        rest++;
    }
    H5Tclose(type);
    H5Pclose(settings);
    if (like->fletcher == FLETCHER_NONE && strcmp(rest, "df") == 0) {
        like->fletcher = FLETCHER_OF_STREAM;
        return true;
    }
    return strcmp(rest, "d") == 0;
}

static seaheat_status add_chunk(contest *self, hid_t dataset, hid_t space, hsize_t index,
                                deflated_chunk chunk, seaheat_error *error)
{
    hsize_t place[H5S_MAX_RANK];
    hsize_t bytes = 0;
    uint32_t skipped_filters;
    uint8_t *stored;
    H5Dget_chunk_info(dataset, space, index, place, NULL, NULL, &bytes);
    TRY(ALLOCATE(&self->memory, stored, bytes, error));
    TRY(ALLOCATE(&self->memory, chunk.shuffled, chunk.plain_bytes, error));
    TRY(ALLOCATE(&self->memory, chunk.values, chunk.plain_bytes, error));
    if (H5Dread_chunk(dataset, H5P_DEFAULT, place, &skipped_filters, stored) < 0 ||
        skipped_filters) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "a chunk cannot be read, or is not deflated");
    }
    chunk.stored = stored;
    chunk.stored_bytes = (uint32_t)bytes;
    TRY(inflate_on_host(self->inflaters, &chunk, chunk.shuffled, error));
    const size_t count = chunk.plain_bytes / chunk.shuffle_width;
    memcpy(chunk.values, chunk.shuffled, chunk.plain_bytes);
    pack_values((scattered_values){chunk.shuffled, 1, count}, count, chunk.shuffle_width,
                chunk.values);
    self->largest_bytes = size_max(self->largest_bytes, chunk.plain_bytes);
    return APPEND(&self->memory, self->chunks, self->chunk_count, chunk, error);
}

static seaheat_status add_file(contest *self, const char *path, const char *name,
                               seaheat_error *error)
{
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(dataset);
    hsize_t count = 0;
    deflated_chunk like;
    if (H5Dget_num_chunks(dataset, space, &count) < 0 || !describe_chunks(dataset, &like)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: no deflated variable \"%s\"", path, name);
    }
    for (hsize_t i = 0; i < count; i++) {
        TRY(add_chunk(self, dataset, space, i, like, error));
    }
    H5Sclose(space);
    H5Dclose(dataset);
    H5Fclose(file);
    return SEAHEAT_OK;
}

static seaheat_status read_chunks(contest *self, const char *folder, const char *name,
                                  seaheat_error *error)
{
    file_list files;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    TRY(list_files(&folder, 1, &self->memory, &files, error));
    for (size_t i = 0; i < files.count; i++) {
        TRY(add_file(self, files.items[i].path, name, error));
    }
    if (self->chunk_count == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: holds no chunks", folder);
    }
    self->buffers = arena_pages(&self->memory, (size_t)self->run.threads * self->largest_bytes);
    return ALLOCATED(self->buffers, error);
}

static seaheat_status inflate_task(void *context, size_t task, int thread, seaheat_error *error)
{
    contest *self = context;
    return inflate_on_host(&self->inflaters[thread], &self->chunks[task % self->chunk_count],
                           self->buffers + (size_t)thread * self->largest_bytes, error);
}

static seaheat_status time_card(contest *self, chunk_batch *batch, seaheat_error *error)
{
    const device *card = self->devices.members;
    TRY(card_queue_open(batch->gpu, card->calls, card->number, card->number, error));
    TRY(chunk_batch_send(batch, &self->memory, error));
    printf("%zu chunks, %.2f GB to %.2f GB\n  %s:", batch->count, batch->stored_bytes / 1e9,
           batch->plain_bytes / 1e9, card->facts.name);
    for (int i = 0; i < CARD_RUNS; i++) {
        const double start = seconds_now();
        TRY(queue_inflating(batch, error));
        TRY(card_queue_wait(batch->gpu, error));
        printf(" %.3f s", seconds_now() - start);
    }
    TRY(chunk_batch_check(batch, error));
    puts("; all values are the host's");
    return SEAHEAT_OK;
}

static seaheat_status compare(contest *self, const char *count, seaheat_error *error)
{
    card_queue gpu;
    chunk_batch batch = {&gpu, self->chunks, self->chunk_count, .count = strtoull(count, NULL, 10)};
    if (batch.count == 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "\"%s\" is no number of chunks", count);
    }
    const seaheat_status status = time_card(self, &batch, error);
    card_queue_close(&gpu);
    TRY(status);
    const double start = seconds_now();
    TRY(parallel_for(&self->run, "", batch.count, inflate_task, self, error));
    printf("  libdeflate on %d threads: %.3f s\n", self->run.threads, seconds_now() - start);
    return SEAHEAT_OK;
}

static seaheat_status measure(contest *self, const char *const *words, seaheat_error *error)
{
    TRY(run_options_import(&self->run, NULL, error));
    TRY(read_chunks(self, words[2], words[3], error));
    TRY(devices_wake(words[0], words[1], &self->run, &self->devices, error));
    if (!self->devices.members->calls->inflate) {
        return FAIL(error, SEAHEAT_ERROR_BACKEND, "the %s back end does not inflate", words[1]);
    }
    for (const char *const *count = &words[4]; *count; count++) {
        TRY(compare(self, *count, error));
    }
    return SEAHEAT_OK;
}

int main(int count, const char **words)
{
    static contest self;
    seaheat_error error = {"usage: bench_inflate PLUGIN_FOLDER BACKEND FOLDER VARIABLE CHUNKS..."};
    if (count < 6 || measure(&self, words + 1, &error) != SEAHEAT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
