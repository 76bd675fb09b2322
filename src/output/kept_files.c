#include "output/kept_files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

/* Each line is a stage's number, a length and a name. */
static const char *list_path(const job_stages *stages, uint32_t author)
{
    return staging_scratch(stages->items[0], short_print("lengths.%u", author).text);
}

static seaheat_status measure_and_sync(const job_stages *stages, FILE *lines, seaheat_error *error)
{
    for (size_t i = 0; i < stages->count; i++) {
        const seaheat_text_list files = staging_work_files(stages->items[i]);
        for (size_t file = 0; file < files.count; file++) {
            struct stat facts;
            if (stat(files.items[file], &facts) != 0) {
                return cannot_write(files.items[file], errno, error);
            }
            fprintf(lines, "%zu %lld %s\n", i, (long long)facts.st_size,
                    file_name(files.items[file]));
        }
        /* Afterwards, since a file may grow meanwhile. */
        TRY(staging_sync(stages->items[i], error));
    }
    return fflush(lines) == 0 ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

seaheat_status keep_files(const job_stages *stages, uint32_t author, bool is_first,
                          seaheat_error *error)
{
    char *text = NULL;
    size_t bytes = 0;
    const char *path = list_path(stages, author);
    FILE *lines = path ? open_memstream(&text, &bytes) : NULL;
    if (!lines) {
        return OUT_OF_MEMORY(error);
    }
    if (is_first) {
        unlink(path);
    }
    const seaheat_status status = measure_and_sync(stages, lines, error);
    const int cause = status == SEAHEAT_OK ? append_and_sync(path, text, bytes) : 0;
    fclose(lines);
    free(text);
    return cause == 0 ? status : cannot_write(path, cause, error);
}

static bool is_whole(const job_stages *stages, char *line)
{
    const size_t stage = strtoul(line, &line, 10);
    const long long least = strtoll(line, &line, 10);
    if (stage >= stages->count || *line != ' ') {
        return false;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.*s", staging_folder(stages->items[stage]),
             (int)strcspn(line + 1, "\n"), line + 1);
    struct stat facts;
    return stat(path, &facts) == 0 && facts.st_size >= least;
}

bool are_files_whole(const job_stages *stages, uint32_t author)
{
    const char *path = list_path(stages, author);
    FILE *lines = path ? fopen(path, "re") : NULL;
    if (!lines) {
        return false;
    }
    size_t count = 0;
    bool are_whole = true;
    char line[PATH_MAX];
    /* A run that is killed may leave half a line, on which no entry rests. */
    for (; are_whole && fgets(line, sizeof line, lines) && strchr(line, '\n'); count++) {
        are_whole = is_whole(stages, line);
    }
    fclose(lines);
    return are_whole && count > 0;
}
