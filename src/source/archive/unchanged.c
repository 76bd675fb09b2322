#include "source/archive/unchanged.h"

#include "base/threads.h"
#include "source/archive/state.h"

static seaheat_status check_file(void *context, size_t task, int thread, seaheat_error *error)
{
    (void)thread;
    const catalog *files = context;
    const source_file *file = &files->files[task];
    /* Other files of the folder may change: a log, say, or an earlier result. */
    const bool counts = file->state == FILE_USABLE || file == files->lead;
    return counts ? file_check_unchanged(file->handle, error) : SEAHEAT_OK;
}

seaheat_status archive_check_unchanged(const archive *self, seaheat_error *error)
{
    /* On all threads, since a stat is slow on Lustre. */
    const catalog *files = &self->catalog;
    return parallel_for(files->run, "checking files", files->file_count, check_file, (void *)files,
                        error);
}
