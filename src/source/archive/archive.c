#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/threads.h"
#include "source/archive/state.h"

seaheat_status archive_list(archive *self, const day_filter *wanted, seaheat_error *error)
{
    TRY(catalog_survey(&self->catalog, wanted, error));
    TRY(timeline_build(&self->catalog, &self->memory, &self->record, error));
    self->facts.first_day = self->record.days[0].day;
    self->facts.last_day = self->record.days[self->record.day_count - 1].day;
    return SEAHEAT_OK;
}

seaheat_status source_survey(day_source *source, const day_filter *wanted, seaheat_error *error)
{
    archive *self = (archive *)source;
    const day_filter needed = widened_filter(wanted, source_bearing_days(source));
    TRY(archive_list(self, &needed, error));
    for (const record_check *check = record_checks; *check; check++) {
        TRY((*check)(self, error));
    }
    size_t count;
    const source_file *other = first_in_state(&self->catalog, FILE_OTHER_DATA, &count);
    if (other) {
        tell(source->run, SEAHEAT_WARNING, "passing over %s%s, for lack of the variable \"%s\"",
             other->found.path, count > 1 ? short_print(" and %zu more", count - 1).text : "",
             self->facts.variable);
    }
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        if (self->catalog.files[i].state == FILE_DAMAGED) {
            tell(self->catalog.run, SEAHEAT_WARNING, "skipping %s", self->catalog.files[i].fault);
        }
    }
    return SEAHEAT_OK;
}

void source_close(day_source *source)
{
    archive *self = (archive *)source;
    if (self) {
        arena_free(&source->memory);
        catalog_close(&self->catalog);
        arena_free(&self->memory);
        pthread_mutex_destroy(&self->lock);
        free(self);
    }
}

bool source_has_day_in(const day_source *source, int first_day, int last_day)
{
    const archive *self = (const archive *)source;
    const record_day *found = day_from(&self->record, first_day);
    return found && found->day <= last_day;
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat own;
    return path && stat(path, &own) == 0 && own.st_ino == other->st_ino &&
           own.st_dev == other->st_dev;
}

static bool is_input(const archive *self, const char *name, const struct stat *output)
{
    const catalog *files = &self->catalog;
    bool is_one = is_same_file(self->choice_path, output);
    for (size_t i = 0; i < files->superseded.count && !is_one; i++) {
        is_one = is_same_file(files->superseded.items[i], output);
    }
    for (size_t i = 0; i < files->file_count && !is_one; i++) {
        const source_file *file = &files->files[i];
        is_one = file->state != FILE_OTHER_DATA && file->state != FILE_BYSTANDER &&
                 (file->found.inode == output->st_ino ||
                  strcmp(file_name(file->found.path), name) == 0) &&
                 is_same_file(file->found.path, output);
    }
    return is_one;
}

seaheat_status source_protect(const day_source *source, const char *path, seaheat_error *error)
{
    struct stat output;
    if (stat(path, &output) == 0 && is_input((const archive *)source, file_name(path), &output)) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                    "%s: is an input, and is never overwritten; name another output", path);
    }
    return SEAHEAT_OK;
}

void source_list_versions(const day_source *source, FILE *text)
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
    file_close(file->handle); /* which would take long on one thread */
    return counts ? file_check_unchanged(file->handle, error) : SEAHEAT_OK;
}

seaheat_status source_check_unchanged(const day_source *source, seaheat_error *error)
{
    /* On all threads, since a stat is slow on Lustre. */
    const catalog *files = &((const archive *)source)->catalog;
    return files->array ? SEAHEAT_OK
                        : parallel_for(files->run, "checking files", files->file_count, check_file,
                                       (void *)files, error);
}

static seaheat_status open_input(archive *self, const seaheat_input_options *input,
                                 seaheat_error *error)
{
    catalog *files = &self->catalog;
    TRY(input_options_import(&self->input, input, error));
    TRY(isa_find(files->run->isa, &self->isa, error));
    TRY(files->array ? adopt_array(files, error) : catalog_open(files, error));
    const table_series *table = files->main_file->table;
    self->facts = (source_facts){
        .input = &self->input,
        .variable = files->names.name ? files->names.name : "",
        .units = files->names.units,
        .calendar = files->calendar,
        .names = files->names,
        .is_water = holds_water(files),
        .level = table ? NAN : files->level_coordinate,
        .member = files->member,
        .scale = scale_of(files->names.units),
    };
    self->base.bytes_read = table ? table->bytes : 0;
    return self->input.regions ? load_regions(self, error)
           : self->input.sites ? load_sites(self, error)
                               : SEAHEAT_OK;
}

seaheat_status open_catalog(catalog files, day_source **opened, seaheat_error *error)
{
    archive *self = calloc(1, sizeof *self);
    TRY(ALLOCATED(self, error));
    self->base = (day_source){files.run, .facts = &self->facts};
    pthread_mutex_init(&self->lock, NULL);
    self->catalog = files;
    self->catalog.input = &self->input;
    const seaheat_status status = open_input(self, files.input, error);
    if (status != SEAHEAT_OK) {
        source_close(&self->base);
        return status;
    }
    *opened = &self->base;
    return SEAHEAT_OK;
}

seaheat_status archive_open(const seaheat_input_options *input, const seaheat_run_options *run,
                            bool latitude_first, day_source **opened, seaheat_error *error)
{
    return open_catalog((catalog){input, run, .latitude_first = latitude_first}, opened, error);
}
