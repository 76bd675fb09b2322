#include "output/journal.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/ranks.h"
#include "output/identity.h"

static const char prefix[] = "journal.";
static const double checkpoint_seconds = 60;

enum {
    RECENT_ENTRIES = 64 /* among which a tile's last one is sought */
};

static staging *home(const journal *self)
{
    return self->stagings.items[0];
}

static bool is_output(const journal *self, size_t index)
{
    return index > 0 || self->stagings.count == 1;
}

static const char *journal_path(staging *first, uint32_t author)
{
    return staging_scratch(first, short_print("%s%u", prefix, author).text);
}

/* A run that is killed may leave half an entry. */
static uint64_t check_of(const journal_entry *entry)
{
    uint64_t words[offsetof(journal_entry, check) / sizeof(uint64_t)];
    memcpy(words, entry, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = random_next(&hash) ^ words[i];
    }
    return hash;
}

static seaheat_status append(journal *self, entry_list *list, journal_entry entry,
                             seaheat_error *error)
{
    entry_list grown = *list; /* which stays as it is when memory runs out */
    TRY(APPEND(&self->memory, grown.items, grown.count, entry, error));
    *list = grown;
    return SEAHEAT_OK;
}

/* ---- Taking up earlier work ---------------------------------------------------------------- */

/* The first leader's first checkpoint shows that the files which it laid out are on the disk. */
bool holds_work(staging *first)
{
    const char *path = journal_path(first, 0);
    return path && access(path, F_OK) == 0;
}

/* Where only later stagings have an identity, their journal was in a scratch folder other than
 * this.
 */
static bool may_hold_work(const journal *self)
{
    bool has_identity = false;
    for (size_t i = 1; i < self->stagings.count; i++) {
        has_identity = has_identity || staging_has_identity(self->stagings.items[i]);
    }
    return staging_has_identity(home(self)) ? holds_work(home(self)) : has_identity;
}

static seaheat_status read_entries(journal *self, const char *name, arena *scratch, bool *is_usable,
                                   seaheat_error *error)
{
    const uint32_t author = (uint32_t)strtoul(name + strlen(prefix), NULL, 10);
    self->author = author >= self->author ? author + 1 : self->author;
    *is_usable = *is_usable && are_files_whole(&self->stagings, author, scratch);
    serialized file;
    TRY(load_file(home(self), name, scratch, &file, error));
    const journal_entry *entries = (const void *)file.bytes;
    for (size_t i = 0;
         i < file.count / sizeof *entries && entries[i].check == check_of(&entries[i]); i++) {
        TRY(append(self, &self->earlier, entries[i], error));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_journals(journal *self, arena *scratch, bool *is_usable,
                                    seaheat_error *error)
{
    DIR *folder = opendir(home(self)->folder);
    if (!folder) {
        return cannot_resume(home(self), errno, error);
    }
    seaheat_status status = SEAHEAT_OK;
    for (const struct dirent *next = readdir(folder); next && status == SEAHEAT_OK;
         next = readdir(folder)) {
        if (strncmp(next->d_name, prefix, strlen(prefix)) == 0) {
            status = read_entries(self, next->d_name, scratch, is_usable, error);
        }
    }
    closedir(folder);
    return status;
}

static seaheat_status take_up_or_clear(journal *self, arena *scratch, seaheat_error *error)
{
    const char *output = self->stagings.output;
    bool is_usable = false;
    const bool has_work = may_hold_work(self);
    if (has_work && self->run->resume) {
        TRY(compare_identities(&self->stagings, &self->job, scratch, &is_usable, error));
    }
    if (is_usable) {
        TRY(read_journals(self, scratch, &is_usable, error));
    }
    if (is_usable) {
        tell(self->run, SEAHEAT_NOTE, "%s: resuming from the work of a stopped run", output);
        return SEAHEAT_OK;
    }
    self->earlier.count = 0;
    self->author = 0;
    if (has_work) {
        tell(self->run, SEAHEAT_WARNING, "%s: discarding the work of a stopped run, %s", output,
             self->run->resume ? "part of which is gone, cut short or in another --scratch"
                               : "since --resume is not given");
    } else if (self->run->resume) {
        tell(self->run, SEAHEAT_NOTE, "%s: there is no finished work to resume from", output);
    }
    return write_identities(&self->stagings, &self->job, scratch, error);
}

static void carry_entries(serializer *load, entry_list *list)
{
    CARRY(load, list->count);
    list->items = carry_array(load, list->items, list->count, sizeof *list->items);
}

static void carry_earlier(serializer *load, void *context)
{
    journal *self = context;
    if (load->sender == 0) {
        CARRY(load, self->author);
        carry_entries(load, &self->earlier);
    }
}

seaheat_status journal_open(journal *self, const job_stagings *stagings, identified_job job,
                            const seaheat_run_options *run, seaheat_error *error)
{
    *self = (journal){.run = run,
                      .stagings = *stagings,
                      .job = job,
                      .is_durable = job.is_resumable && grid_cells(job.source->facts->grid) > 1,
                      .start = seconds_now(),
                      .last_checkpoint = seconds_now(),
                      .lock = PTHREAD_MUTEX_INITIALIZER};
    arena scratch = {0};
    seaheat_status status = is_leader(run) ? take_up_or_clear(self, &scratch, error) : SEAHEAT_OK;
    if (status == SEAHEAT_OK) {
        status = check_stagings_are_shared(stagings, run, &scratch, error);
    }
    arena_free(&scratch);
    TRY(status);
    TRY(ranks_share(run, carry_earlier, self, &self->memory, error));
    self->author += (uint32_t)own_rank(run);
    for (size_t i = 0; i < stagings->count; i++) {
        TRY(staging_begin(stagings->items[i], is_output(self, i), error));
        stagings->items[i]->is_reused = self->author > 0;
    }
    return SEAHEAT_OK;
}

/* ---- Recording ----------------------------------------------------------------------------- */

seaheat_status journal_record(journal *self, journal_entry entry, seaheat_error *error)
{
    entry.author = self->author;
    entry.check = check_of(&entry);
    pthread_mutex_lock(&self->lock);
    journal_entry *same = NULL;
    for (size_t i = self->own.count; i > self->sealed && i + RECENT_ENTRIES > self->own.count;
         i--) {
        journal_entry *next = &self->own.items[i - 1];
        if (memcmp(&next->piece.area, &entry.piece.area, sizeof(rectangle)) == 0) {
            same = next;
            *same = entry;
        }
    }
    const seaheat_status status = same ? SEAHEAT_OK : append(self, &self->own, entry, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static seaheat_status save_entries(journal *self, entry_list entries, seaheat_error *error)
{
    TRY(self->save_held ? self->save_held(self->holder, error) : SEAHEAT_OK);
    TRY(keep_files(&self->stagings, self->author, !self->has_file, error));
    const char *path = journal_path(home(self), self->author);
    TRY(ALLOCATED(path, error));
    int cause = append_and_sync(path, entries.items, entries.count * sizeof *entries.items);
    if (cause == 0 && !self->has_file) {
        cause = sync_parent(path);
    }
    self->has_file = true;
    return judge_write(path, cause, error);
}

static seaheat_status checkpoint(journal *self, seaheat_error *error)
{
    /* Sealed entries stay as they are, and where they are, while the list grows. */
    pthread_mutex_lock(&self->lock);
    const size_t count = self->own.count - self->sealed;
    const entry_list news = {count > 0 ? self->own.items + self->sealed : NULL, count};
    self->sealed = self->own.count;
    pthread_mutex_unlock(&self->lock);

    const bool others_depend = self->author == 0 && !self->has_file && rank_count(self->run) > 1;
    if (!self->is_durable || !self->has_begun || self->has_failed ||
        (count == 0 && !others_depend)) {
        return SEAHEAT_OK;
    }
    const seaheat_status status = save_entries(self, news, error);
    self->has_failed = status != SEAHEAT_OK;
    self->last_checkpoint = seconds_now();
    return status;
}

/* A job that is meant to resume loses at most an eighth of its time. Others are spared the disk's
 * delay unless they are long. */
static seaheat_status checkpoint_if_due(journal *self, seaheat_error *error)
{
    const double now = seconds_now();
    const double since = now - self->last_checkpoint;
    const bool is_due =
        since >= checkpoint_seconds || (self->run->resume && since >= (now - self->start) / 8);
    return is_due ? checkpoint(self, error) : SEAHEAT_OK;
}

static bool is_wanted(const journal *self, seaheat_status status)
{
    const seaheat_run_options *run = self->run;
    return self->is_durable && status != SEAHEAT_OK &&
           (run->resume ||
            (status == SEAHEAT_CANCELLED && run->will_resume && run->will_resume(run->user)));
}

/* Open MPI's mpirun kills a second after SIGTERM, so this does not wait for the threads to end. */
static seaheat_status tick(void *context, seaheat_error *error)
{
    journal *self = context;
    if (is_leader(self->run)) {
        TRY(claim_check(&home(self)->claim, error));
    }
    return self->progress->is_cancelled && is_wanted(self, SEAHEAT_CANCELLED)
               ? checkpoint(self, error)
               : checkpoint_if_due(self, error);
}

seaheat_status journal_begin_pass(journal *self, stage *progress, finished_map *finished,
                                  seaheat_error *error)
{
    self->has_begun = true;
    self->progress = progress;
    progress->tick = tick;
    progress->tick_context = self;
    finished_piece *pieces;
    TRY(ALLOCATE(&self->memory, pieces, self->earlier.count, error));
    const size_t count = self->earlier.count;
    for (size_t i = 0; i < count; i++) {
        pieces[i] = self->earlier.items[i].piece;
    }
    *finished = (finished_map){0};
    return count > 0 ? map_finished(pieces, count, &self->memory, finished, error) : SEAHEAT_OK;
}

static uint64_t events_in(entry_list list)
{
    uint64_t events = 0;
    for (size_t i = 0; i < list.count; i++) {
        events += list.items[i].events;
    }
    return events;
}

static void carry_sum(serializer *load, void *context)
{
    uint64_t *sum = context;
    uint64_t one = *sum;
    CARRY(load, one);
    *sum += is_unpacking(load) ? one : 0;
}

seaheat_status journal_count_events(journal *self, uint64_t *events, seaheat_error *error)
{
    TRY(checkpoint_if_due(self, error));
    *events = events_in(self->own);
    TRY(ranks_share(self->run, carry_sum, events, &self->memory, error));
    *events += events_in(self->earlier);
    return SEAHEAT_OK;
}

/* ---- Ending -------------------------------------------------------------------------------- */

seaheat_status journal_abandon(journal *self, seaheat_error *error)
{
    if (!self->run) {
        return SEAHEAT_OK;
    }
    TRY(ranks_wait(self->run, error));
    self->is_durable = false;
    /* The first goes last, since the others' identities hold only with the damage that it lists. */
    for (size_t i = self->stagings.count; i-- > 0;) {
        staging_drop_identity(self->stagings.items[i]);
    }
    return SEAHEAT_OK;
}

seaheat_status journal_retire(journal *self, seaheat_error *error)
{
    TRY(source_check_unchanged(self->job.source, error));
    if (self->job.other_input) {
        TRY(file_pool_check_unchanged(self->job.other_input, error));
    }
    for (size_t i = 0; i < self->stagings.count; i++) {
        if (is_output(self, i)) {
            TRY(staging_seal(self->stagings.items[i], self->run, error));
        }
    }
    return journal_abandon(self, error);
}

seaheat_status journal_conclude(journal *self, const seaheat_run_options *run,
                                seaheat_status status, seaheat_error *error)
{
    /* After a failed write, nothing since the last checkpoint can be trusted. */
    if (is_wanted(self, status) && status != SEAHEAT_ERROR_OUTPUT) {
        checkpoint(self, NULL);
    }
    status = ranks_conclude(run, status, error);
    if (self->has_begun && is_leader(run) && is_wanted(self, status) && holds_work(home(self))) {
        for (size_t i = 0; i < self->stagings.count; i++) {
            self->stagings.items[i]->is_kept = true;
        }
        tell(run, SEAHEAT_WARNING, "the finished work is kept; pass --resume to go on from it");
    }
    return status;
}

void journal_close(journal *self)
{
    arena_free(&self->memory);
    *self = (journal){0};
}
