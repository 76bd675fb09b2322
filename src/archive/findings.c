/* What reading has shown: files whose values are damaged, and values that no sea can have. */
#include <stdlib.h>
#include <string.h>

#include "archive/state.h"
#include "base/ranks.h"

bool archive_met_damage(const archive *self)
{
    return self->has_met_damage;
}

static int by_path(const void *path, const void *file)
{
    return strcmp(path, ((const source_file *)file)->found.path);
}

static source_file *find_file(const archive *self, const char *path)
{
    const catalog *files = &self->catalog;
    return bsearch(path, files->files, files->file_count, sizeof *files->files, by_path);
}

static void unpack_damage(parcel *load, archive *self)
{
    for (const char *path = carry_text(load, NULL); path; path = carry_text(load, NULL)) {
        const char *fault = carry_text(load, NULL);
        source_file *file = find_file(self, path);
        if (file && fault && file->state == FILE_USABLE && !file->failed_to_read) {
            file->fault = fault;
            file->failed_to_read = true;
            self->has_met_damage = true;
        }
    }
}

void archive_carry_damage(parcel *load, void *source)
{
    archive *self = source;
    if (is_unpacking(load)) {
        load->memory = &self->memory;
        unpack_damage(load, self);
        return;
    }
    for (size_t i = 0; i < self->catalog.file_count; i++) {
        if (self->catalog.files[i].failed_to_read) {
            carry_text(load, self->catalog.files[i].found.path);
            carry_text(load, self->catalog.files[i].fault);
        }
    }
    carry_text(load, NULL);
}

void note_oddity(archive *self, oddity found)
{
    pthread_mutex_lock(&self->lock);
    if (!self->first_oddity.file || found.day < self->first_oddity.day) {
        self->first_oddity = found;
    }
    pthread_mutex_unlock(&self->lock);
}

static void carry_findings(parcel *load, void *source)
{
    archive *self = source;
    archive_carry_damage(load, self);
    oddity odd = self->first_oddity;
    const char *path = carry_text(load, odd.file ? odd.file->found.path : NULL);
    CARRY(load, odd.day);
    CARRY(load, odd.value);
    if (path) {
        note_oddity(self, (oddity){find_file(self, path), odd.day, odd.value});
    }
}

seaheat_status archive_share_findings(archive *self, seaheat_error *error)
{
    return ranks_share(self->catalog.run, carry_findings, self, &self->memory, error);
}

seaheat_status archive_conclude(archive *self, seaheat_error *error)
{
    TRY(archive_share_findings(self, error));
    const oddity *odd = &self->first_oddity;
    if (odd->file) {
        const char *units = self->facts.units;
        tell(self->catalog.run, SEAHEAT_WARNING,
             "%s: has %g%s%s on %s, a temperature that no sea can have; check the variable and its "
             "units or, if that value marks missing data, pass it as stored to --missing",
             odd->file->found.path, odd->value, units ? " " : "", units ? units : "",
             day_text(self->facts.calendar, odd->day).text);
    }
    return SEAHEAT_OK;
}
