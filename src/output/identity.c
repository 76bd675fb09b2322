#include "output/identity.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "base/random.h"
#include "base/ranks.h"
#include "output/disk.h"

static const char damage_name[] = "damage";
static const char last_line[] = "no more files\n"; /* by which a whole identity is known */

seaheat_status cannot_resume(const staging *staged, int cause, seaheat_error *error)
{
    if (cause == EMFILE) { /* which starting afresh would not mend */
        return cannot_write(staged->given, cause, error);
    }
    return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                "%s: cannot resume: %s; leave out --resume to start afresh", staged->folder,
                strerror(cause));
}

/* The file is never seen half written. */
static seaheat_status save_file(staging *staged, const char *name, serialized contents,
                                seaheat_error *error)
{
    const char *draft = staging_scratch(staged, "draft");
    const char *path = staging_scratch(staged, name);
    FILE *file = draft && path ? fopen(draft, "wbe") : NULL;
    const bool is_written = file && fwrite(contents.bytes, contents.count, 1, file) == 1;
    if (!file || fclose(file) != 0 || !is_written || rename(draft, path) != 0) {
        return cannot_write(staged->given, errno, error);
    }
    return SEAHEAT_OK;
}

seaheat_status load_file(staging *staged, const char *name, arena *memory, serialized *contents,
                         seaheat_error *error)
{
    *contents = (serialized){0};
    const char *path = staging_scratch(staged, name);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    if (!file) {
        return errno == ENOENT ? SEAHEAT_OK : cannot_resume(staged, errno, error);
    }
    struct stat facts;
    contents->count = fstat(fileno(file), &facts) == 0 ? (size_t)facts.st_size : 0;
    contents->bytes = arena_array(memory, contents->count + 1, 1);
    const bool is_read =
        contents->bytes && fread(contents->bytes, 1, contents->count, file) == contents->count;
    fclose(file);
    return is_read ? SEAHEAT_OK : cannot_resume(staged, errno, error);
}

/* Its first line tells this run from every other. */
static seaheat_status make_identity(const identified_job *job, arena *memory, char **identity,
                                    seaheat_error *error)
{
    serialized printed;
    FILE *text = open_memstream(&printed.bytes, &printed.count);
    TRY(ALLOCATED(text, error));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    fprintf(text, "run %lld.%09ld-%ld\n", (long long)now.tv_sec, now.tv_nsec, (long)getpid());
    job->print(text, job->context);
    fputs(last_line, text);
    const bool is_printed = !ferror(text);
    *identity = fclose(text) == 0 && is_printed ? arena_array(memory, printed.count + 1, 1) : NULL;
    if (*identity) {
        memcpy(*identity, printed.bytes, printed.count);
    }
    free(printed.bytes);
    return ALLOCATED(*identity, error);
}

seaheat_status write_identities(const job_stagings *stagings, const identified_job *job,
                                arena *memory, seaheat_error *error)
{
    /* The first goes last, as in journal_abandon. */
    for (size_t i = stagings->count; i-- > 0;) {
        staging_clear(stagings->items[i]);
    }
    serialized damage;
    TRY(serialize(source_carry_damage, job->source, 0, &damage, error));
    const seaheat_status status = save_file(stagings->items[0], damage_name, damage, error);
    free(damage.bytes);
    TRY(status);

    char *identity;
    TRY(make_identity(job, memory, &identity, error));
    for (size_t i = 0; i < stagings->count; i++) {
        TRY(save_file(stagings->items[i], staging_identity_name,
                      (serialized){identity, strlen(identity)}, error));
    }
    return SEAHEAT_OK;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static seaheat_status check_same_job(const char *output, const char *earlier, const char *own,
                                     seaheat_error *error)
{
    do {
        earlier = next_line(earlier);
        own = next_line(own);
        const int lengths[2] = {(int)strcspn(earlier, "\n"), (int)strcspn(own, "\n")};
        if (lengths[0] != lengths[1] || strncmp(earlier, own, (size_t)lengths[0]) != 0) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: cannot resume: the stopped run had %.*s, but this one has %.*s; put "
                        "that back, or leave out --resume to start afresh",
                        output, lengths[0], earlier, lengths[1], own);
        }
    } while (*own);
    return SEAHEAT_OK;
}

seaheat_status compare_identities(const job_stagings *stagings, const identified_job *job,
                                  arena *memory, bool *is_same_run, seaheat_error *error)
{
    char *own;
    TRY(make_identity(job, memory, &own, error));
    const char *first = NULL;
    *is_same_run = true;
    for (size_t i = 0; i < stagings->count; i++) {
        serialized identity;
        TRY(load_file(stagings->items[i], staging_identity_name, memory, &identity, error));
        /* A node that crashes may leave it empty, or cut. */
        const bool exists = identity.count > 0 && strstr(identity.bytes, last_line);
        if (exists) {
            TRY(check_same_job(stagings->output, identity.bytes, own, error));
            first = first ? first : identity.bytes;
        }
        *is_same_run = *is_same_run && exists && strcmp(identity.bytes, first) == 0;
    }
    return SEAHEAT_OK;
}

seaheat_status recall_damage(staging *first, day_source *source, seaheat_error *error)
{
    if (!source->facts->input->skip_bad_files) {
        return SEAHEAT_OK;
    }
    arena memory = {0};
    serialized damage;
    seaheat_status status = load_file(first, damage_name, &memory, &damage, error);
    if (status == SEAHEAT_OK && damage.count > 0) {
        status = deserialize(source_carry_damage, source, damage, &memory, error);
    }
    arena_free(&memory);
    return status;
}

static seaheat_status check_shared(staging *staged, const seaheat_run_options *run, arena *memory,
                                   seaheat_error *error)
{
    serialized identity;
    TRY(load_file(staged, staging_identity_name, memory, &identity, error));
    const uint64_t own = hash_text(0, identity.bytes ? identity.bytes : "");
    uint64_t leaders = own;
    TRY(ranks_broadcast(run, &leaders, sizeof leaders, error));
    if (own != leaders) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                    "%s: rank %d does not see what rank 0 writes there; keep the outputs and "
                    "--scratch on a file system that all nodes share",
                    staged->folder, own_rank(run));
    }
    /* Its clients may write back whole pages, over what another has written into them. */
    struct statfs disk;
    if (own_place(run).node_count < rank_count(run) && statfs(staged->folder, &disk) == 0 &&
        disk.f_type == NFS_SUPER_MAGIC) {
        return FAIL(
            error, SEAHEAT_ERROR_OUTPUT,
            "%s: is on NFS, where several nodes cannot safely write one file; keep the "
            "outputs and --scratch on a parallel file system such as Lustre, or use one node",
            staged->folder);
    }
    return SEAHEAT_OK;
}

seaheat_status check_stagings_are_shared(const job_stagings *stagings,
                                         const seaheat_run_options *run, arena *memory,
                                         seaheat_error *error)
{
    TRY(ranks_wait(run, error));
    for (size_t i = 0; i < stagings->count && rank_count(run) > 1; i++) {
        TRY(check_shared(stagings->items[i], run, memory, error));
    }
    return SEAHEAT_OK;
}
