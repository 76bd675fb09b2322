/* What an update keeps of the input's files, to tell which have changed. */
#include <stdlib.h>

#include "base/random.h"
#include "base/text.h"
#include "cf/time_units.h"
#include "source/archive/state.h"

static day_range days_of(const source_file *file)
{
    day_range days = {INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < file->times.count; i++) {
        const int day = day_of(file->times.instants[i]);
        days = (day_range){day < days.first ? day : days.first, day > days.last ? day : days.last};
    }
    return days;
}

static int64_t first_day_of(const source_file *file)
{
    if (file->state != FILE_USABLE) {
        return file->is_dated_by_name ? file->name_day : INT32_MIN;
    }
    return file->table ? INT32_MIN : days_of(file).first;
}

int source_clean_cut(const day_source *source, int day)
{
    const catalog *files = &((const archive *)source)->catalog;
    for (size_t i = 0; i < files->file_count;) {
        const source_file *file = &files->files[i++];
        if (file->failed_to_read && days_of(file).first < day && days_of(file).last >= day) {
            day = days_of(file).first;
            i = 0;
        }
    }
    return day;
}

int source_bearing_days(const day_source *source)
{
    const seaheat_input_options *input = source->facts->input;
    return input->fill_gaps + (input->daily_mean ? COMPARED_DAYS : 0);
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
