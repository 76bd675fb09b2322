/* Writing as a job does: scattered pieces, into files whose room is reserved, without a sync. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/random.h"
#include "output/staging.h"
#include "probe/bandwidth/bandwidth.h"
#include "probe/bandwidth/rate.h"

#define TOTAL_BYTES (512 * MIB)
#define PIECE_BYTES (16 * KIB + 64) /* a band of cells, which ends within a page */
#define LAYERS 32                   /* the days over which a band's pieces are scattered */

typedef struct {
    const char *folder;
    int threads;
    size_t pieces;   /* of each thread */
    int shared_file; /* or -1 */
} target;

typedef struct {
    const target *place;
    int file;
    bool owns_file;
    size_t sharers;
    size_t turn; /* among them */
    size_t done;
    char piece[PIECE_BYTES];
} writer;

/* Its name is gone at once, so that not even a killed probe leaves it behind. */
static seaheat_status create_file(const char *folder, size_t pieces, int *file,
                                  seaheat_error *error)
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%.*s/.seaheat-probe-XXXXXX", PATH_MAX, folder);
    *file = mkostemp(path, O_CLOEXEC);
    if (*file < 0) {
        return cannot_write(folder, errno, error);
    }
    unlink(path);
    const bool is_full = fallocate(*file, 0, 0, (off_t)(pieces * PIECE_BYTES)) != 0 &&
                         (errno == ENOSPC || errno == EDQUOT);
    return is_full ? cannot_write(folder, errno, error) : SEAHEAT_OK;
}

static seaheat_status open_writer(void *context, int thread, arena *memory, void *state,
                                  seaheat_error *error)
{
    (void)memory;
    const target *place = context;
    writer *self = state;
    self->place = place;
    self->file = place->shared_file;
    self->owns_file = place->shared_file < 0;
    self->sharers = self->owns_file ? 1 : (size_t)place->threads;
    self->turn = self->owns_file ? 0 : (size_t)thread;
    uint64_t seed = (uint64_t)thread; /* some file systems would compress anything regular */
    for (size_t i = 0; i < PIECE_BYTES; i++) {
        self->piece[i] = (char)random_next(&seed);
    }
    return self->owns_file ? create_file(place->folder, place->pieces, &self->file, error)
                           : SEAHEAT_OK;
}

static seaheat_status write_piece(void *state, double *amount, seaheat_error *error)
{
    writer *self = state;
    *amount = 0;
    if (self->done == self->place->pieces) {
        return SEAHEAT_OK;
    }
    const size_t in_layer = self->place->pieces / LAYERS;
    const size_t own = self->done % LAYERS * in_layer + self->done / LAYERS;
    const int cause = write_all(self->file, self->piece, PIECE_BYTES,
                                (own * self->sharers + self->turn) * PIECE_BYTES);
    self->done++;
    *amount = PIECE_BYTES;
    return cause == 0 ? SEAHEAT_OK : cannot_write(self->place->folder, cause, error);
}

static void close_writer(void *state)
{
    const writer *self = state;
    if (self->owns_file && self->file >= 0) {
        close(self->file);
    }
}

static seaheat_status time_files(const probe *self, bool is_shared, finding *rows,
                                 seaheat_error *error)
{
    const int threads = self->run.threads;
    const size_t pieces = round_up(TOTAL_BYTES / PIECE_BYTES / (size_t)threads, LAYERS);
    target place = {self->options.path, threads, pieces, -1};
    const workload work = {"writing",   threads,     &place,      sizeof(writer),
                           open_writer, write_piece, close_writer};
    rate bytes = {0};
    seaheat_status status =
        is_shared ? create_file(place.folder, pieces * (size_t)threads, &place.shared_file, error)
                  : SEAHEAT_OK;
    if (status == SEAHEAT_OK) {
        status = measure_rate(self, &work, &bytes, error);
    }
    if (place.shared_file >= 0) {
        close(place.shared_file);
    }
    finding *row = add_group(rows, NULL);
    add_text(row, "test", is_shared ? "one file" : "a file each");
    if (status == SEAHEAT_ERROR_OUTPUT) {
        mark_absent(row, error->message);
        return SEAHEAT_OK;
    }
    add_number(row, "threads", threads);
    add_number(row, "bytes_per_second", bytes.per_second);
    return status;
}

seaheat_status time_writing(const probe *self, finding *rows, seaheat_error *error)
{
    TRY(time_files(self, false, rows, error));
    return time_files(self, true, rows, error);
}
