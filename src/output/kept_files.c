/* The files that a journal's entries rest on. Each author lists their lengths at every checkpoint,
 * so that a later run sees whether one has been deleted or cut since. */
#include "output/identity.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

/* Each line is a staging's number, a length and a name. */
static short_text list_name(uint32_t author)
{
    return short_print("lengths.%u", author);
}

static seaheat_status measure_and_sync(const job_stagings *stagings, FILE *lines,
                                       seaheat_error *error)
{
    for (size_t i = 0; i < stagings->count; i++) {
        const staging *staged = stagings->items[i];
        TRY(staged->save_work ? staged->save_work(staged->writer, error) : SEAHEAT_OK);
        for (size_t file = 0; file < staged->work_file_count; file++) {
            const char *path = staged->work_files[file];
            struct stat facts;
            if (stat(path, &facts) != 0) {
                return cannot_write(path, errno, error);
            }
            fprintf(lines, "%zu %lld %s\n", i, (long long)facts.st_size, file_name(path));
        }
        /* Afterwards, since a file may grow meanwhile. */
        TRY(staging_sync(staged, error));
    }
    return fflush(lines) == 0 ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

seaheat_status keep_files(const job_stagings *stagings, uint32_t author, bool is_first,
                          seaheat_error *error)
{
    char *text = NULL;
    size_t bytes = 0;
    const char *path = staging_scratch(stagings->items[0], list_name(author).text);
    FILE *lines = path ? open_memstream(&text, &bytes) : NULL;
    TRY(ALLOCATED(lines, error));
    if (is_first) {
        unlink(path);
    }
    const seaheat_status status = measure_and_sync(stagings, lines, error);
    const int cause = status == SEAHEAT_OK ? append_and_sync(path, text, bytes) : 0;
    fclose(lines);
    free(text);
    return cause == 0 ? status : cannot_write(path, cause, error);
}

static bool is_whole(const job_stagings *stagings, char *line)
{
    const size_t index = strtoul(line, &line, 10);
    const long long least = strtoll(line, &line, 10);
    if (index >= stagings->count || *line != ' ') {
        return false;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", stagings->items[index]->folder, line + 1);
    struct stat facts;
    return stat(path, &facts) == 0 && facts.st_size >= least;
}

bool are_files_whole(const job_stagings *stagings, uint32_t author, arena *memory)
{
    serialized list;
    bool are_whole =
        load_file(stagings->items[0], list_name(author).text, memory, &list, NULL) == SEAHEAT_OK &&
        list.bytes && strchr(list.bytes, '\n');
    /* A run that is killed may leave half a line, on which no entry rests. */
    while (are_whole && strchr(list.bytes, '\n')) {
        are_whole = is_whole(stagings, strsep(&list.bytes, "\n"));
    }
    return are_whole;
}
