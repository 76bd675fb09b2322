/* Each process's log of chunks, and the records by which a later run finds the chunks in it. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "base/ranks.h"
#include "output/identity.h"
#include "output/netcdf/chunk_store.h"

static const char prefix[] = "places.";

typedef struct {
    uint64_t number;
    chunk_place place;
    uint64_t check; /* a run that is killed may leave half a record */
} chunk_record;

static uint64_t check_of(const chunk_record *record)
{
    uint64_t hash = record->number;
    hash = random_next(&hash) ^ record->place.offset;
    hash = random_next(&hash) ^ record->place.bytes;
    return random_next(&hash) ^ record->place.log;
}

short_text log_name(uint32_t log)
{
    return short_print("chunks.%u", log);
}

/* A record is written only once its chunk is on the disk. */
static seaheat_status save_work(void *writer, seaheat_error *error)
{
    chunk_store *self = writer;
    TRY(flush_chunks(self, error));
    size_t listed = 0;
    for (size_t number = 0; number < self->count; number++) {
        chunk_state *state = &self->states[number];
        pthread_mutex_lock(lock_of(self, number));
        state->is_syncing = state->is_unsaved;
        state->is_unsaved = false;
        listed += state->is_syncing;
        pthread_mutex_unlock(lock_of(self, number));
    }
    TRY(listed > 0 ? staging_sync(self->set->staged, error) : SEAHEAT_OK);
    FILE *file = fopen(self->records_path, "abe");
    bool is_written = file;
    for (size_t number = 0; number < self->count && is_written; number++) {
        if (self->states[number].is_syncing) {
            chunk_record record = {number, .place = self->states[number].place};
            record.check = check_of(&record);
            is_written = fwrite(&record, sizeof record, 1, file) == 1;
        }
    }
    is_written = file && fclose(file) == 0 && is_written;
    return judge_write(self->set->staged->given, is_written ? 0 : errno, error);
}

typedef seaheat_status (*records_step)(chunk_store *self, int folder, const char *name,
                                       seaheat_error *error);

static seaheat_status for_all_records(chunk_store *self, records_step step, seaheat_error *error)
{
    DIR *folder = opendir(self->set->staged->folder);
    if (!folder) {
        return cannot_write(self->set->staged->given, errno, error);
    }
    seaheat_status status = SEAHEAT_OK;
    for (const struct dirent *next = readdir(folder); next && status == SEAHEAT_OK;
         next = readdir(folder)) {
        if (strncmp(next->d_name, prefix, strlen(prefix)) == 0) {
            status = step(self, dirfd(folder), next->d_name, error);
        }
    }
    closedir(folder);
    return status;
}

static seaheat_status remove_records(chunk_store *self, int folder, const char *name,
                                     seaheat_error *error)
{
    return judge_write(self->set->staged->given, unlinkat(folder, name, 0) == 0 ? 0 : errno, error);
}

static seaheat_status read_records(chunk_store *self, int folder, const char *name,
                                   seaheat_error *error)
{
    (void)folder;
    arena memory = {0};
    serialized file;
    const seaheat_status status = load_file(self->set->staged, name, &memory, &file, error);
    const chunk_record *records = (const void *)file.bytes;
    for (size_t i = 0; status == SEAHEAT_OK && i < file.count / sizeof *records; i++) {
        if (records[i].check == check_of(&records[i]) && records[i].number < self->count) {
            learn_place(self, records[i].number, records[i].place, true);
        }
    }
    arena_free(&memory);
    return status;
}

seaheat_status load_records(chunk_store *self, seaheat_error *error)
{
    return for_all_records(self, read_records, error);
}

void learn_place(chunk_store *self, size_t number, chunk_place place, bool is_untold)
{
    chunk_state *state = &self->states[number];
    if (state->place.bytes == 0 || place.log < state->place.log) {
        state->place = place;
        state->is_unsaved = false;
        state->is_untold = is_untold;
    }
}

/* Whoever makes a log's file of records has that log. */
static seaheat_status claim_log(chunk_store *self, seaheat_error *error)
{
    staging *staged = self->set->staged;
    for (;; self->log++) {
        const short_text name = short_print("%s%u", prefix, self->log);
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", staged->folder, name.text);
        const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            close(descriptor);
            self->records_path = staging_scratch(staged, name.text);
            return add_set_file(self->set, self->records_path, error);
        }
        if (errno != EEXIST) {
            return cannot_write(staged->given, errno, error);
        }
    }
}

seaheat_status open_log(chunk_store *self, bool exists, seaheat_error *error)
{
    staging *staged = self->set->staged;
    TRY(exists ? SEAHEAT_OK : for_all_records(self, remove_records, error));
    self->log = !exists ? 0 : is_leader(staged->run) ? 1 : (uint32_t)own_rank(staged->run);
    TRY(claim_log(self, error));
    TRY(scratch_open(&self->spill, staged, "spill", exists, error));
    if (self->log > 0) {
        TRY(scratch_open(&self->log_file, staged, log_name(self->log).text, false, error));
    }
    staged->writer = self;
    staged->save_work = self->set->is_resumable ? save_work : NULL;
    return SEAHEAT_OK;
}
