#include "source/archive/catalog.h"

#include <limits.h>
#include <stdlib.h>

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/random.h"
#include "base/ranks.h"
#include "base/threads.h"
#include "cf/names.h"
#include "cf/time_units.h"

enum {
    OUTPUT_DESCRIPTORS = 400, /* a folder of one file for each day of the year, and some more */
    LISTED_FILE_BYTES = 800,  /* that a job keeps for each file, and more for each that it opens */
    OPENED_FILE_BYTES = 700
};

/* Refuses before the bytes are taken. A few more are for the job's plan to judge, which knows all
 * that is needed. */
static seaheat_status check_room(const catalog *self, size_t files, size_t bytes,
                                 seaheat_error *error)
{
    const uint64_t in_use = memory_in_use(self->run);
    if (bytes < 8 * MIB || in_use + bytes <= self->run->memory_bytes) {
        return SEAHEAT_OK;
    }
    const uint64_t enough = in_use + files * (LISTED_FILE_BYTES + OPENED_FILE_BYTES) + 64 * MIB;
    return FAIL(error, SEAHEAT_ERROR_MEMORY,
                "a memory limit of %s is too small to keep track of %zu files; pass --memory %s or "
                "more",
                size_text(self->run->memory_bytes).text, files, size_text(enough).text);
}

static seaheat_status check_same_files(const catalog *self, const file_list *found,
                                       seaheat_error *error)
{
    uint64_t own = 0;
    for (size_t i = 0; i < found->count && rank_count(self->run) > 1; i++) {
        own = hash_text(own, found->items[i].path);
    }
    uint64_t leaders = own;
    TRY(ranks_broadcast(self->run, &leaders, sizeof leaders, error));
    if (own != leaders) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: rank %d finds other files there than rank 0; keep the input on a file "
                    "system that all nodes share, and leave it alone while the job starts",
                    self->input->paths[0], own_rank(self->run));
    }
    return SEAHEAT_OK;
}

seaheat_status catalog_open(catalog *self, seaheat_error *error)
{
    file_list found;
    TRY(list_files(self->input->paths, self->input->path_count, &self->memory, &found, error));
    TRY(check_same_files(self, &found, error));
    self->superseded = (seaheat_text_list){found.superseded, found.superseded_count};
    if (found.superseded_count > 0) {
        const size_t more = found.superseded_count - 1;
        tell(self->run, SEAHEAT_NOTE, "passing over %s%s, since the final version is there",
             found.superseded[0], more > 0 ? short_print(" and %zu more", more).text : "");
    }
    TRY(check_room(self, found.count, found.count * LISTED_FILE_BYTES, error));
    const size_t reserved = OUTPUT_DESCRIPTORS + 2 * (size_t)self->run->threads;
    self->pool = file_pool_create(found.count, reserved);
    TRY(ALLOCATE(&self->memory, self->files, found.count, error));
    TRY(ALLOCATED(self->pool, error));
    file_pool_limit_memory(self->pool, self->run->memory_bytes);
    for (; self->file_count < found.count; self->file_count++) {
        source_file *file = &self->files[self->file_count];
        file->found = found.items[self->file_count];
        file->handle = file_pool_add(self->pool, file->found.path);
        TRY(ALLOCATED(file->handle, error));
    }
    TRY(adopt_csv(self, error));
    return self->main_file ? SEAHEAT_OK : find_main_file(self, error);
}

/* Returns the range of those days. */
static day_range date_by_names(catalog *self)
{
    day_range named = {INT_MAX, INT_MIN};
    for (source_file *file = self->files; file < self->files + self->file_count; file++) {
        date when;
        file->is_dated_by_name =
            compare_name_patterns(file->found.path, self->main_file->found.path) == 0 &&
            date_in_name(file->found.path, &when) && date_exists(self->calendar, when);
        if (file->is_dated_by_name) {
            file->name_day = day_from_date(self->calendar, when);
            named.first = file->name_day < named.first ? file->name_day : named.first;
            named.last = file->name_day > named.last ? file->name_day : named.last;
        }
    }
    return named;
}

typedef struct {
    catalog *self;
    source_file **files;
    size_t count;
    bool lacks_wanted_day; /* between the first name and the last */
    rank_share own;

} survey;

/* A file can stay closed if its name gives a day that is not wanted, in an unbroken series of one
 * file a day. At a break it might hold more days than its name says. */
static seaheat_status choose_by_name(catalog *self, const day_filter *filter, survey *list,
                                     seaheat_error *error)
{
    const day_range named = date_by_names(self);
    const int first_day = named.first - 1;
    const size_t span = first_day < named.last ? (size_t)(named.last - first_day) + 2 : 1;
    bool *wanted;
    TRY(ALLOCATE(&self->memory, wanted, span, error));
    unsigned *files_on;
    TRY(ALLOCATE(&self->memory, files_on, span, error));
    if (span > 1) {
        filter_days(filter, self->calendar, first_day, span, wanted);
    }
    for (size_t i = 0; i < self->file_count; i++) {
        if (self->files[i].is_dated_by_name) {
            files_on[self->files[i].name_day - first_day]++;
        }
    }
    for (size_t day = 1; day + 1 < span; day++) {
        list->lacks_wanted_day |= wanted[day] && files_on[day] == 0;
    }
    for (size_t i = 0; i < self->file_count; i++) {
        source_file *file = &self->files[i];
        const int day = file->is_dated_by_name ? file->name_day - first_day : 0;
        const bool is_needed = day == 0 || wanted[day] || files_on[day] != 1 ||
                               files_on[day - 1] == 0 || files_on[day + 1] == 0;
        if (is_needed && file->state == FILE_UNOPENED) {
            list->files[list->count++] = file;
        }
    }
    return SEAHEAT_OK;
}

static bool names_are_borne_out(const catalog *self)
{
    for (size_t i = 0; i < self->file_count; i++) {
        const source_file *file = &self->files[i];
        const bool can_tell = file->state == FILE_USABLE && file->is_dated_by_name;
        for (size_t step = 0; can_tell && step < file->times.count; step++) {
            if (day_of(file->times.instants[step]) != file->name_day) {
                return false;
            }
        }
    }
    return true;
}

static seaheat_status survey_task(void *context, size_t task, int thread, seaheat_error *error)
{
    survey *list = context;
    (void)thread;
    source_file *file = list->files[list->own.first + task];
    TRY(survey_file(list->self, file, error));
    file->version = file_last_version(file->handle);
    return SEAHEAT_OK;
}

static void carry_companions(serializer *load, companion_list *list, input_file *handle)
{
    CARRY(load, list->count);
    list->items = carry_array(load, list->items, list->count, sizeof *list->items);
    for (companion *next = list->items; next && next < list->items + list->count; next++) {
        carry_stored_array(load, &next->values.array, handle);
        next->failures = carry_array(load, next->failures, next->failure_count, sizeof(flag_test));
    }
}

static void carry_surveyed(serializer *load, void *context)
{
    const survey *list = context;
    const rank_share share = share_of(list->self->run, load->sender, list->count);
    for (size_t i = share.first; i < share.first + share.count; i++) {
        source_file *file = list->files[i];
        CARRY(load, file->version);
        CARRY(load, file->state);
        CARRY(load, file->scale);
        file->fault = carry_text(load, file->fault);
        CARRY(load, file->times);
        file->times.instants =
            carry_array(load, file->times.instants, file->times.count, sizeof(int64_t));
        CARRY(load, file->values);
        carry_stored_array(load, &file->values.array, file->handle);
        carry_companions(load, &file->companions, file->handle);
    }
}

static seaheat_status survey_listed(survey *list, seaheat_error *error)
{
    const seaheat_run_options *run = list->self->run;
    TRY(check_room(list->self, list->self->file_count, list->count * OPENED_FILE_BYTES, error));
    list->own = share_of(run, own_rank(run), list->count);
    TRY(parallel_for(run, "opening files", list->own.count, survey_task, list, error));
    return ranks_share(run, carry_surveyed, list, &list->self->memory, error);
}

/* A day that the job lacks may lie under another day's name. */
static seaheat_status survey_the_rest(survey *list, seaheat_error *error)
{
    catalog *self = list->self;
    list->count = 0;
    for (size_t i = 0; i < self->file_count; i++) {
        if (self->files[i].state == FILE_UNOPENED) {
            list->files[list->count++] = &self->files[i];
        }
    }
    TRY(survey_listed(list, error));
    /* If all names hold, the job needs none of these files, and their faults are not its own. */
    const bool needs_none = names_are_borne_out(self);
    for (size_t i = 0; needs_none && i < list->count; i++) {
        if (list->files[i]->state != FILE_USABLE) {
            list->files[i]->state = FILE_UNOPENED;
        }
    }
    return SEAHEAT_OK;
}

seaheat_status catalog_survey(catalog *self, const day_filter *wanted, seaheat_error *error)
{
    if (!is_netcdf(self)) {
        return SEAHEAT_OK;
    }
    survey list = {.self = self};
    list.files = arena_array(&self->memory, self->file_count, sizeof(source_file *));
    TRY(ALLOCATED(list.files, error));
    TRY(choose_by_name(self, wanted, &list, error));
    TRY(survey_listed(&list, error));
    return names_are_borne_out(self) && !list.lacks_wanted_day ? SEAHEAT_OK
                                                               : survey_the_rest(&list, error);
}

const source_file *first_in_state(const catalog *files, file_state state, size_t *count)
{
    const source_file *first = NULL;
    *count = 0;
    for (size_t i = 0; i < files->file_count; i++) {
        if (files->files[i].state == state && (*count)++ == 0) {
            first = &files->files[i];
        }
    }
    return first;
}

seaheat_status refuse_placeless(const catalog *self, const char *flag, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no latitude and longitude, which %s needs",
                self->main_file->found.path, flag);
}

void catalog_close(catalog *self)
{
    for (size_t i = 0; i < self->file_count; i++) {
        arena_free(&self->files[i].memory);
    }
    if (self->pool) {
        file_pool_destroy(self->pool);
    }
    arena_free(&self->memory);
}
