#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/threads.h"
#include "source/archive/checks.h"
#include "source/archive/state.h"
#include "source/input_options.h"

seaheat_status archive_list(archive *self, const day_filter *wanted, seaheat_error *error)
{
    TRY(catalog_survey(&self->catalog, wanted, error));
    TRY(timeline_build(&self->catalog, &self->memory, &self->record, error));
    self->facts.first_day = self->record.days[0].day;
    self->facts.last_day = self->record.days[self->record.day_count - 1].day;
    return SEAHEAT_OK;
}

static void mention_other_data(const catalog *files)
{
    size_t count;
    const source_file *first = first_in_state(files, FILE_OTHER_DATA, &count);
    if (first) {
        tell(files->run, SEAHEAT_WARNING, "passing over %s%s, for lack of the variable \"%s\"",
             first->found.path, count > 1 ? short_print(" and %zu more", count - 1).text : "",
             files->variable);
    }
}

static seaheat_status survey(day_source *source, const day_filter *wanted, seaheat_error *error)
{
    archive *self = (archive *)source;
    const int compared = self->input.daily_mean ? COMPARED_DAYS : 0;
    const day_filter needed = widened_filter(wanted, self->input.fill_gaps + compared);
    TRY(archive_list(self, &needed, error));
    for (const record_check *check = record_checks; *check; check++) {
        TRY((*check)(&self->catalog, &self->record, error));
    }
    mention_other_data(&self->catalog);
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        if (self->catalog.files[i].state == FILE_DAMAGED) {
            tell(self->catalog.run, SEAHEAT_WARNING, "skipping %s", self->catalog.files[i].fault);
        }
    }
    return SEAHEAT_OK;
}

static void close_archive(day_source *source)
{
    archive *self = (archive *)source;
    catalog_close(&self->catalog);
    arena_free(&self->memory);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static bool has_day_in(const day_source *source, int first_day, int last_day)
{
    const archive *self = (const archive *)source;
    const record_day *found = day_from(&self->record, first_day);
    return found && found->day <= last_day;
}

static seaheat_status protect(const day_source *source, const char *path, seaheat_error *error)
{
    const archive *self = (const archive *)source;
    struct stat output;
    if (stat(path, &output) != 0) {
        return SEAHEAT_OK;
    }
    const char *name = file_name(path);
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        const source_file *file = &self->catalog.files[i];
        struct stat input;
        if (file->state != FILE_OTHER_DATA && file->state != FILE_BYSTANDER &&
            (file->found.inode == output.st_ino ||
             strcmp(file_name(file->found.path), name) == 0) &&
            stat(file->found.path, &input) == 0 && input.st_ino == output.st_ino &&
            input.st_dev == output.st_dev) {
            return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                        "%s: is an input, and is never overwritten; name another output", path);
        }
    }
    return SEAHEAT_OK;
}

static void list_versions(const day_source *source, FILE *text)
{
    const archive *self = (const archive *)source;
    const source_file *last = NULL;
    for (size_t i = 0; i < self->facts.days; i++) {
        const record_day *day = day_from(&self->record, source->days[i]);
        for (int step = 0; step < day->step_count; step++) {
            const source_file *file = day->steps[step].file;
            if (file != last) {
                print_version(text, file->found.path, file->version);
            }
            last = file;
        }
    }
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        const source_file *file = &self->catalog.files[i];
        if (file->state == FILE_DAMAGED) {
            print_version(text, file->found.path, file->version);
        }
    }
    if (self->input.mask_variable) {
        const source_file *main_file =
            self->catalog.main_file; /* which the survey may have passed over */
        print_version(text, main_file->found.path, file_last_version(main_file->handle));
    }
}

static seaheat_status check_file(void *context, size_t task, int thread, seaheat_error *error)
{
    (void)thread;
    const catalog *files = context;
    const source_file *file = &files->files[task];
    /* Other files of the folder may change: a log, say, or an earlier result. */
    const bool counts = file->state == FILE_USABLE || file == files->main_file;
    return counts ? file_check_unchanged(file->handle, error) : SEAHEAT_OK;
}

static seaheat_status check_unchanged(const day_source *source, seaheat_error *error)
{
    /* On all threads, since a stat is slow on Lustre. */
    const catalog *files = &((const archive *)source)->catalog;
    return parallel_for(files->run, "checking files", files->file_count, check_file, (void *)files,
                        error);
}

static day_state state_of(const day_source *source, int day)
{
    const record_day *found = day_from(&((const archive *)source)->record, day);
    if (!found || found->day != day) {
        return DAY_ABSENT;
    }
    return found->step_count < found->least_steps ? DAY_INCOMPLETE : DAY_USABLE;
}

static const source_calls archive_calls = {
    .survey = survey,
    .has_day_in = has_day_in,
    .state_of = state_of,
    .prepare = archive_prepare,
    .reader_bytes = archive_reader_bytes,
    .open_reader = archive_open_reader,
    .read = archive_read,
    .close_reader = archive_close_reader,
    .conclude = archive_conclude,
    .close = close_archive,
    .days_share_blocks = archive_days_share_blocks,
    .bytes_to_read = archive_bytes_to_read,
    .prefetch = archive_prefetch,
    .protect = protect,
    .list_versions = list_versions,
    .check_unchanged = check_unchanged,
    .carry_damage = archive_carry_damage,
};

seaheat_status archive_open(const seaheat_input_options *input, const seaheat_run_options *run,
                            bool latitude_first, day_source **opened, seaheat_error *error)
{
    archive *self = calloc(1, sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    self->base = (day_source){&archive_calls, run, .facts = &self->facts};
    pthread_mutex_init(&self->lock, NULL);
    self->catalog = (catalog){.input = &self->input, .run = run, .latitude_first = latitude_first};
    seaheat_status status = input_options_import(&self->input, input, error);
    if (status == SEAHEAT_OK) {
        status = isa_find(run->isa, &self->isa, error);
    }
    if (status == SEAHEAT_OK) {
        status = catalog_open(&self->catalog, error);
    }
    if (status != SEAHEAT_OK) {
        close_archive(&self->base);
        return status;
    }
    const catalog *files = &self->catalog;
    self->facts = (source_facts){
        .input = &self->input,
        .variable = files->variable,
        .units = files->units,
        .calendar = files->calendar,
        .names = {files->variable, files->standard_name, files->long_name, files->units},
        .is_water = holds_water(files),
        .level = files->main_file->table ? NAN : files->level_coordinate,
        .scale = scale_of(files->units),
    };
    self->base.bytes_read =
        self->catalog.main_file->table ? self->catalog.main_file->table->bytes : 0;
    *opened = &self->base;
    return SEAHEAT_OK;
}
