/* One variable of one cell, at all levels and through time. */
#include "base/threads.h"
#include "jobs/excerpt/excerpt.h"

/* Gives the first of the steps that are shown. */
static seaheat_status date_columns(extraction *job, size_t *first, seaheat_error *error)
{
    const saved_result *source = &job->source;
    if (source->kind == SEAHEAT_RESULT_DAILY) {
        TRY(take_period(job, source->calendar, day_from_date(source->calendar, source->steps[0]),
                        source->step_count, first, error));
        job->map.columns = job->series.count;
        job->section.dates = job->series.dates;
        return SEAHEAT_OK;
    }
    seaheat_date *dates;
    TRY(ALLOCATE(&job->memory, dates, source->step_count, error));
    for (size_t i = 0; i < source->step_count; i++) {
        dates[i] = public_date(source->steps[i]);
    }
    *first = 0;
    job->map.columns = source->step_count;
    job->section.dates = dates;
    return SEAHEAT_OK;
}

/* A step at a time, since levels often share a chunk. */
static seaheat_status read_levels(extraction *job, size_t which, const rectangle *cell,
                                  size_t first, double **values, seaheat_error *error)
{
    const seaheat_map *map = &job->map;
    const stored_array *array = &saved_field(&job->source, which, 0)->array;
    TRY(ALLOCATE(&job->memory, *values, map->rows * map->columns, error));
    array_reader *reader = array_reader_create(map->rows * array->block_bytes);
    seaheat_status status = ALLOCATED(reader, error);
    for (size_t column = 0; column < map->columns && status == SEAHEAT_OK; column++) {
        status = check_progress(&job->run, "reading the section",
                                (double)column / (double)map->columns, error);
        for (size_t row = 0; row < map->rows && status == SEAHEAT_OK; row++) {
            status = saved_read(&job->source, reader, which, first + column, job->layer + row, cell,
                                *values + row * map->columns + column, error);
        }
    }
    array_reader_destroy(reader);
    return status;
}

/* `covered` has a value in the sea. Years in which it is below `least` are incomplete. */
static seaheat_status mark_cells(extraction *job, const double *covered, double least,
                                 seaheat_error *error)
{
    seaheat_map *map = &job->map;
    const size_t count = map->rows * map->columns;
    bool *is_sea;
    bool *is_incomplete;
    TRY(ALLOCATE(&job->memory, is_sea, count, error));
    TRY(ALLOCATE(&job->memory, is_incomplete, count, error));
    for (size_t i = 0; i < count; i++) {
        is_sea[i] = !isnan(covered[i]);
        is_incomplete[i] = covered[i] < least;
    }
    map->is_sea = is_sea;
    map->is_incomplete = isnan(least) ? NULL : is_incomplete;
    return SEAHEAT_OK;
}

static seaheat_status place_levels(extraction *job, seaheat_error *error)
{
    seaheat_map *map = &job->map;
    const coordinate *levels = &job->source.stack.coordinates[LEVEL_COORDINATE];
    double *across;
    double *down;
    TRY(ALLOCATE(&job->memory, across, map->rows * map->columns, error));
    TRY(ALLOCATE(&job->memory, down, map->rows * map->columns, error));
    for (size_t i = 0; i < map->rows * map->columns; i++) {
        const size_t row = i / map->columns;
        across[i] = (double)(i % map->columns);
        down[i] = levels->values ? levels->values[row] : (double)row;
    }
    map->longitudes = across;
    map->latitudes = down;
    seaheat_section *section = &job->section;
    section->is_downward = levels->positive ? !same_name(levels->positive, "up")
                                            : down[0] + down[(map->rows - 1) * map->columns] > 0;
    section->longitude = job->series.longitude;
    section->latitude = job->series.latitude;
    section->level_name = arena_print(&job->memory, "%s", levels->name);
    section->level_units = arena_print(&job->memory, "%s", levels->units ? levels->units : "");
    return ALLOCATED(section->level_name && section->level_units, error);
}

seaheat_status extract_section(extraction *job, seaheat_error *error)
{
    size_t which;
    size_t first;
    rectangle cell;
    double *values;
    job->map.rows = level_count(&job->source.stack);
    job->map.is_dated = true;
    TRY(choose_series(job, job->options.variable, &which, error));
    TRY(choose_cell(job, &cell, error));
    TRY(date_columns(job, &first, error));
    if (job->map.columns < 2) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: a picture of depth against time needs two days or years, or more",
                    job->source.path);
    }
    TRY(read_levels(job, which, &cell, first, &values, error));
    job->map.values = values;
    double least = NAN;
    if (job->source.kind == SEAHEAT_RESULT_ANNUAL) {
        TRY(saved_choose_coverage(&job->source, &which, &least, error));
        TRY(read_levels(job, which, &cell, first, &values, error));
    }
    TRY(mark_cells(job, values, least, error));
    return place_levels(job, error);
}
