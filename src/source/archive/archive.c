#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "source/archive/checks.h"
#include "source/archive/state.h"
#include "source/input_options.h"

seaheat_status archive_open(const seaheat_input_options *input, const seaheat_run_options *run,
                            bool latitude_first, archive **opened, seaheat_error *error)
{
    archive *self = calloc(1, sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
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
        archive_close(self);
        return status;
    }
    const catalog *files = &self->catalog;
    self->facts = (archive_facts){
        .input = &self->input,
        .variable = files->variable,
        .units = files->units,
        .calendar = files->calendar,
        .names = {files->variable, files->standard_name, files->long_name, files->units},
        .is_water = holds_water(files),
        .level = files->lead->table ? NAN : files->level_coordinate,
        .scale = scale_of(files->units),
    };
    self->bytes_read = self->catalog.lead->table ? self->catalog.lead->table->bytes : 0;
    *opened = self;
    return SEAHEAT_OK;
}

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

seaheat_status archive_survey(archive *self, const day_filter *wanted, seaheat_error *error)
{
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

void archive_close(archive *self)
{
    if (self) {
        catalog_close(&self->catalog);
        arena_free(&self->held_memory);
        arena_free(&self->memory);
        pthread_mutex_destroy(&self->lock);
        free(self);
    }
}

const archive_facts *archive_describe(const archive *self)
{
    return &self->facts;
}

bool archive_has_day_in(const archive *self, int first_day, int last_day)
{
    const record_day *found = day_from(&self->record, first_day);
    return found && found->day <= last_day;
}

seaheat_status archive_protect(const archive *self, const char *path, seaheat_error *error)
{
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

void archive_list_versions(const archive *self, FILE *text)
{
    const source_file *last = NULL;
    for (size_t i = 0; i < self->facts.days; i++) {
        for (int step = 0; step < self->days[i]->step_count; step++) {
            const source_file *file = self->days[i]->steps[step].file;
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
        const source_file *lead = self->catalog.lead; /* which the survey may have passed over */
        print_version(text, lead->found.path, file_last_version(lead->handle));
    }
}
