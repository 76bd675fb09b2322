/* What an update keeps of the input's files, to tell which have changed. */
#include <stdlib.h>

#include "base/random.h"
#include "base/text.h"
#include "cf/time_units.h"
#include "source/archive/state.h"

static int64_t first_day_of(const source_file *file)
{
    if (file->state != FILE_USABLE) {
        return file->is_dated_by_name ? file->name_day : INT32_MIN;
    }
    int first = INT32_MAX;
    for (size_t i = 0; i < file->times.count; i++) {
        const int day = day_of(file->times.instants[i]);
        first = day < first ? day : first;
    }
    return file->table ? INT32_MIN : first;
}

static uint64_t key_of(const source_file *file)
{
    const file_version version =
        file->version.bytes > 0 ? file->version : version_at(file->found.path);
    uint64_t key = hash_text(version.bytes, file_name(file->found.path));
    key = random_next(&key) ^ (uint64_t)version.nanoseconds;
    return random_next(&key);
}

static int by_key(const void *left, const void *right)
{
    const uint64_t a = ((const input_note *)left)->key;
    const uint64_t b = ((const input_note *)right)->key;
    return (a > b) - (a < b);
}

seaheat_status source_note_files(const day_source *source, arena *memory, input_note **notes,
                                 size_t *count, seaheat_error *error)
{
    const catalog *files = &((const archive *)source)->catalog;
    TRY(ALLOCATE(memory, *notes, files->file_count, error));
    *count = 0;
    for (const source_file *file = files->files; file < files->files + files->file_count; file++) {
        if (file->state != FILE_BYSTANDER && file->state != FILE_OTHER_DATA) {
            (*notes)[(*count)++] = (input_note){key_of(file), first_day_of(file)};
        }
    }
    qsort(*notes, *count, sizeof **notes, by_key);
    return SEAHEAT_OK;
}
