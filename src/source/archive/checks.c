#include "source/archive/checks.h"

#include <limits.h>

#include "source/coverage.h"

seaheat_status refuse_damaged(const char *fault, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_DAMAGED, "%s; download it again, or pass --skip-bad-files",
                fault);
}

static seaheat_status check_whole(const catalog *files, const timeline *record,
                                  seaheat_error *error)
{
    (void)record;
    size_t count;
    const source_file *damaged = first_in_state(files, FILE_DAMAGED, &count);
    if (!damaged || files->input->skip_bad_files) {
        return SEAHEAT_OK;
    }
    const seaheat_status status = refuse_damaged(damaged->fault, error);
    if (count > 1) {
        error_append(error, " (%zu files are damaged; seaheat inspect lists them)", count);
    }
    return status;
}

static seaheat_status check_alike(const catalog *files, const timeline *record,
                                  seaheat_error *error)
{
    (void)record;
    size_t count;
    const source_file *unsuitable = first_in_state(files, FILE_UNSUITABLE, &count);
    if (!unsuitable) {
        return SEAHEAT_OK;
    }
    error_set(error, "%s", unsuitable->fault);
    size_t usable;
    first_in_state(files, FILE_USABLE, &usable);
    if (usable > 0 && count > usable) {
        error_append(error, " (%zu files do not fit, more than do, so %s may be the odd one)",
                     count, files->main_file->found.path);
    } else if (count > 1) {
        error_append(error, " (%zu files do not fit)", count);
    }
    return SEAHEAT_ERROR_INPUT;
}

static seaheat_status check_one_level(const catalog *files, const timeline *record,
                                      seaheat_error *error)
{
    (void)record;
    if (files->levels == 1 || files->input->level >= 0) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: \"%s\" has %zu levels; choose one with --level, from 0 to %zu",
                files->main_file->found.path, files->names.name, files->levels, files->levels - 1);
}

static seaheat_status check_no_repeats(const catalog *files, const timeline *record,
                                       seaheat_error *error)
{
    (void)files;
    for (size_t i = 0; i < record->day_count; i++) {
        const time_step *again = repeated_step(record, &record->days[i]);
        if (!again) {
            continue;
        }
        const short_text day = day_text(record->calendar, record->days[i].day);
        if (again->file == again[-1].file) {
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: the day %s is repeated, in %s %zu and %zu; remove one",
                        again->file->found.path, day.text, again->file->table ? "lines" : "steps",
                        step_number(again - 1), step_number(again));
        }
        return FAIL(error, SEAHEAT_ERROR_INPUT, "the day %s is repeated, in %s and %s; %s",
                    day.text, again[-1].file->found.path, again->file->found.path,
                    again[-1].file->found.inode == again->file->found.inode
                        ? "they are one file, so name it once"
                        : "remove one");
    }
    return SEAHEAT_OK;
}

static seaheat_status check_not_finer(const catalog *files, const timeline *record,
                                      seaheat_error *error)
{
    for (size_t i = 0; i < record->day_count && !files->input->daily_mean; i++) {
        const record_day *day = &record->days[i];
        if (day->step_count > 1 && day->step_count == record->steps_per_day &&
            !repeated_step(record, day)) {
            const char *first = day->steps[0].file->found.path;
            const char *second = day->steps[1].file->found.path;
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s%s%s: the record is not daily: %s has %d steps, %g h apart; pass "
                        "--daily-mean to average them",
                        first, first == second ? "" : " and ", first == second ? "" : second,
                        day_text(record->calendar, day->day).text, day->step_count,
                        (double)(day->steps[1].instant - day->steps[0].instant) / 36e5);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status check_not_coarser(const catalog *files, const timeline *record,
                                        seaheat_error *error)
{
    int shortest = INT_MAX;
    for (size_t i = 1; i < record->day_count; i++) {
        const int gap = record->days[i].day - record->days[i - 1].day;
        shortest = gap < shortest ? gap : shortest;
    }
    if (record->step_count <= 2 || record->steps_per_day > 1 || shortest == 1) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: the record is not daily: its steps are %d days or more apart%s; use a daily "
                "product",
                files->main_file->found.path, shortest,
                shortest >= 28 && shortest <= 31 ? " (monthly)" : "");
}

static int day_of_record(const void *days, size_t index)
{
    return ((const record_day *)days)[index].day;
}

static seaheat_status check_no_strays(const catalog *files, const timeline *record,
                                      seaheat_error *error)
{
    (void)files;
    stray_day found;
    if (!find_stray_day(day_of_record, record->days, record->day_count, &found)) {
        return SEAHEAT_OK;
    }
    const record_day *stray = &record->days[found.index];
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: the day %s, in %s %zu, lies %d years from the rest of the record, "
                "%s; correct its date, or remove it",
                stray->steps->file->found.path, day_text(record->calendar, stray->day).text,
                stray->steps->file->table ? "line" : "step", step_number(stray->steps), found.years,
                range_text(record->calendar, found.rest).text);
}

const record_check record_checks[] = {
    check_whole,     check_alike,       check_one_level, check_no_repeats,
    check_not_finer, check_not_coarser, check_no_strays, NULL,
};
