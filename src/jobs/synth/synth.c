/* Writing a synthetic archive, one day to a task. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/machine.h"
#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/options.h"
#include "base/threads.h"
#include "jobs/synth/day_file.h"
#include "output/staging.h"
#include "storage/header.h"

typedef struct {
    int day;
    char *path;
} planned_day;

typedef struct {
    seaheat_synth_options options;
    seaheat_run_options run;
    arena memory;
    product_grid grid;
    planned_day *days;
    size_t day_count;
    atomic_size_t new_files;
    staging *staged;
    blank_file blank;
    ocean *sea;
    const char **drafts; /* where each thread writes its day */
} synth_job;

void seaheat_synth_options_init(seaheat_synth_options *options, size_t size)
{
    const seaheat_synth_options defaults = {.first_year = 1991,
                                            .last_year = 2020,
                                            .first_day = {1, 1},
                                            .last_day = {12, 31},
                                            .seed = 1};
    options_export(options, size, &defaults, sizeof defaults);
}

static bool day_exists(int year, seaheat_month_day when)
{
    return date_exists(CALENDAR_STANDARD, (date){year, when.month, when.day});
}

static seaheat_status check_dates(const seaheat_synth_options *options, const product *like,
                                  seaheat_error *error)
{
    if (options->first_year < like->first_year || options->last_year > like->last_year ||
        options->first_year > options->last_year) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--years is %d:%d, but for %s must lie within %d:%d", options->first_year,
                    options->last_year, like->name, like->first_year, like->last_year);
    }
    const int leap_year = 2000;
    const seaheat_month_day wrong =
        day_exists(leap_year, options->first_day) ? options->last_day : options->first_day;
    if (!day_exists(leap_year, wrong)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--days has %02d-%02d, which is no month and day",
                    wrong.month, wrong.day);
    }
    const int year = options->heatwave_year;
    if (options->has_heatwave && (year < like->first_year || year > like->last_year ||
                                  !day_exists(year, options->heatwave_day))) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--heatwave is %04d-%02d-%02d, but must be a date in the years %d:%d", year,
                    options->heatwave_day.month, options->heatwave_day.day, like->first_year,
                    like->last_year);
    }
    return SEAHEAT_OK;
}

static seaheat_status check_options(const seaheat_synth_options *options, seaheat_error *error)
{
    const product *like = find_product(options->product);
    if (!like) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--like must be mcc2026, oisst or ostia");
    }
    if (!options->folder || !*options->folder) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "no folder is named for the archive");
    }
    const bool is_default = options->rows == 0 && options->columns == 0;
    if (!is_default && (options->rows < 1 || options->rows > SEAHEAT_SYNTH_MAX_ROWS ||
                        options->columns < 1 || options->columns > SEAHEAT_SYNTH_MAX_COLUMNS)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "--grid is %dx%d, but must be from 1x1 to %dx%d",
                    options->rows, options->columns, SEAHEAT_SYNTH_MAX_ROWS,
                    SEAHEAT_SYNTH_MAX_COLUMNS);
    }
    return check_dates(options, like, error);
}

static seaheat_status lay_out_grid(synth_job *job, seaheat_error *error)
{
    const product *like = find_product(job->options.product);
    const size_t rows = job->options.rows > 0 ? (size_t)job->options.rows : like->rows;
    const size_t columns = job->options.columns > 0 ? (size_t)job->options.columns : like->columns;
    product_grid *grid = &job->grid;
    *grid = (product_grid){.like = like,
                           .rows = rows,
                           .columns = columns,
                           .chunk_rows = size_min(rows, like->chunk_rows),
                           .chunk_columns = size_min(columns, like->chunk_columns)};
    TRY(ALLOCATE(&job->memory, grid->latitudes, rows, error));
    TRY(ALLOCATE(&job->memory, grid->longitudes, columns, error));
    for (size_t i = 0; i < rows; i++) {
        grid->latitudes[i] = like->is_cell_centred || rows == 1
                                 ? -90 + 180 * ((double)i + 0.5) / (double)rows
                                 : 90 - 180 * (double)i / (double)(rows - 1);
    }
    const double shift = like->is_cell_centred ? 0.5 : 0;
    for (size_t i = 0; i < columns; i++) {
        grid->longitudes[i] = like->west + 360 * ((double)i + shift) / (double)columns;
    }
    return SEAHEAT_OK;
}

static bool is_wanted(const seaheat_synth_options *options, date when)
{
    const int first = options->first_day.month * 100 + options->first_day.day;
    const int last = options->last_day.month * 100 + options->last_day.day;
    const int today = when.month * 100 + when.day;
    return first <= last ? first <= today && today <= last : first <= today || today <= last;
}

static seaheat_status list_days(synth_job *job, seaheat_error *error)
{
    const seaheat_synth_options *options = &job->options;
    const int first = day_from_date(CALENDAR_STANDARD, (date){options->first_year, 1, 1});
    const int last = day_from_date(CALENDAR_STANDARD, (date){options->last_year, 12, 31});
    TRY(ALLOCATE(&job->memory, job->days, (size_t)(last - first) + 1, error));
    for (int day = first; day <= last; day++) {
        const date when = date_from_day(CALENDAR_STANDARD, day);
        if (is_wanted(options, when)) {
            char *path = arena_print(&job->memory, "%s/%s", options->folder,
                                     job->grid.like->path(when).text);
            TRY(ALLOCATED(path, error));
            job->days[job->day_count++] = (planned_day){.day = day, .path = path};
        }
    }
    if (job->day_count == 0) {
        return FAIL(error, SEAHEAT_ERROR_USAGE,
                    "--days is 29 February alone, but --years has no leap year");
    }
    return SEAHEAT_OK;
}

/* The names are those of real products, so a wrong folder would cost somebody their archive. */
static seaheat_status check_older_file(void *context, size_t task, int thread, seaheat_error *error)
{
    (void)thread;
    synth_job *job = context;
    const char *path = job->days[task].path;
    struct stat found;
    if (lstat(path, &found) != 0) {
        job->new_files++;
        return errno == ENOENT ? SEAHEAT_OK : cannot_write(path, errno, error);
    }
    arena memory = {0};
    header contents = {0};
    file_pool *pool = file_pool_keeping_none();
    input_file *older = pool ? file_pool_add(pool, path) : NULL;
    seaheat_status status = ALLOCATED(older, error);
    if (older && S_ISREG(found.st_mode)) {
        status = header_read(older, READ_DIRECTLY, &memory, &contents, error);
    }
    const variable *field =
        status == SEAHEAT_OK ? find_variable(&contents, job->grid.like->fields[0].name) : NULL;
    const bool is_synthetic = field && attribute_text(field, SYNTHETIC_LABEL);
    file_pool_destroy(pool);
    arena_free(&memory);
    if (is_synthetic || (status != SEAHEAT_OK && status != SEAHEAT_ERROR_DAMAGED)) {
        return status;
    }
    return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                "%s: exists and is not a synthetic file, so it is not replaced; use another folder",
                path);
}

/* Exact for a contiguous field, and on the low side for compressed ones. */
static uint64_t least_file_bytes(const product_grid *grid)
{
    const size_t cells = grid->rows * grid->columns;
    return grid->chunk_rows == 0 ? cells * sizeof(double) : cells / 4;
}

static seaheat_status prepare_writers(synth_job *job, seaheat_error *error)
{
    const char *blank_path = staging_scratch(job->staged, "blank");
    TRY(ALLOCATED(blank_path, error));
    TRY(ALLOCATE(&job->memory, job->sea, 1, error));
    TRY(ALLOCATE(&job->memory, job->drafts, (size_t)job->run.threads, error));
    ocean_init(job->sea, &job->options);
    TRY(write_blank_file(&job->grid, &job->options, blank_path, error));
    TRY(blank_file_load(&job->grid, blank_path, &job->memory, &job->blank, error));
    remove(blank_path);
    for (int i = 0; i < job->run.threads; i++) {
        job->drafts[i] = staging_scratch(job->staged, short_print("thread%d", i).text);
        TRY(ALLOCATED(job->drafts[i], error));
    }
    return SEAHEAT_OK;
}

/* Returns 0 or an errno value. */
static int make_folder(const synth_job *job, const char *path)
{
    if (mkdir(path, 0777) != 0) {
        return errno == EEXIST ? 0 : errno;
    }
    return job->run.no_sync ? 0 : sync_parent(path);
}

/* The archive's own folder, and those between it and the file. */
static seaheat_status make_folders(const synth_job *job, char *path, seaheat_error *error)
{
    for (char *slash = path + strlen(job->options.folder); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const int cause = make_folder(job, path);
        if (cause != 0) {
            return cannot_write(path, cause, error);
        }
        *slash = '/';
    }
    return SEAHEAT_OK;
}

static seaheat_status publish_day(void *context, size_t task, int thread, seaheat_error *error)
{
    const synth_job *job = context;
    const char *draft = job->drafts[thread];
    const planned_day *planned = &job->days[task];
    ocean_day today = {job->sea, planned->day, .rows = {-1, -1}};
    TRY(write_day(&job->blank, &today, draft, planned->path, error));
    TRY(make_folders(job, planned->path, error));
    int cause = job->run.no_sync ? 0 : sync_file(draft);
    if (cause == 0 && rename(draft, planned->path) != 0) {
        cause = errno;
    }
    return cause == 0 ? SEAHEAT_OK : cannot_write(planned->path, cause, error);
}

static seaheat_status sync_names(const synth_job *job, seaheat_error *error)
{
    int cause = 0;
    for (size_t i = 0; i < job->day_count && cause == 0; i++) {
        const char *path = job->days[i].path;
        /* A product's folders have names of one length. */
        if (i == 0 || strncmp(job->days[i - 1].path, path, (size_t)(file_name(path) - path)) != 0) {
            cause = sync_parent(path);
        }
    }
    return cause == 0 ? SEAHEAT_OK : cannot_write(job->options.folder, cause, error);
}

static seaheat_status run_job(synth_job *job, seaheat_error *error)
{
    const double start = seconds_now();
    TRY(check_options(&job->options, error));
    TRY(lay_out_grid(job, error));
    TRY(list_days(job, error));
    job->run.threads = (int)size_min((size_t)job->run.threads, job->day_count);
    TRY(fit_threads(&job->run, sizeof(ocean), day_writer_bytes(&job->grid), error));
    TRY(staging_open(job->options.folder, OUTPUT_FOLDER, &job->run, &job->staged, error));
    TRY(parallel_for(&job->run, "checking older files", job->day_count, check_older_file, job,
                     error));
    TRY(staging_check_space(job->staged, job->new_files * least_file_bytes(&job->grid), error));
    if (job->run.dry_run) {
        return SEAHEAT_OK;
    }
    TRY(prepare_writers(job, error));
    TRY(parallel_for(&job->run, "writing days", job->day_count, publish_day, job, error));
    if (!job->run.no_sync) {
        TRY(sync_names(job, error));
    }
    tell(&job->run, SEAHEAT_NOTE, "wrote %zu synthetic day%s of %zu x %zu cells to %s in %.1f s",
         job->day_count, job->day_count == 1 ? "" : "s", job->grid.rows, job->grid.columns,
         job->options.folder, seconds_now() - start);
    return SEAHEAT_OK;
}

seaheat_status seaheat_synth(const seaheat_synth_options *options, const seaheat_run_options *run,
                             seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    synth_job job = {0};
    seaheat_synth_options_init(&job.options, sizeof job.options);
    TRY(options_import(&job.options, sizeof job.options, options, error));
    TRY(run_options_import(&job.run, run, error));
    const seaheat_status status = run_job(&job, error);
    staging_close(job.staged);
    arena_free(&job.memory);
    return status;
}
