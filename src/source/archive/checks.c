/* The faults that stop a job. A job fails on the first, and an inspection lists them. */
#include <limits.h>

#include "source/archive/state.h"

seaheat_status refuse_damaged(const char *fault, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_DAMAGED, "%s; download it again, or pass --skip-bad-files",
                fault);
}

static seaheat_status check_whole(const archive *self, seaheat_error *error)
{
    size_t count;
    const source_file *damaged = first_in_state(&self->catalog, FILE_DAMAGED, &count);
    if (!damaged || self->catalog.input->skip_bad_files) {
        return SEAHEAT_OK;
    }
    const seaheat_status status = refuse_damaged(damaged->fault, error);
    if (count > 1) {
        error_append(error, " (%zu files are damaged; seaheat inspect lists them)", count);
    }
    return status;
}

static seaheat_status check_alike(const archive *self, seaheat_error *error)
{
    const catalog *files = &self->catalog;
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

static seaheat_status check_one_level(const archive *self, seaheat_error *error)
{
    const catalog *files = &self->catalog;
    if (files->levels == 1 || files->input->level >= 0 || files->input->all_levels) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: \"%s\" has %zu levels; choose one with --level, from 0 to %zu, or pass "
                "--level all",
                files->main_file->found.path, files->names.name, files->levels, files->levels - 1);
}

static seaheat_status check_no_repeats(const archive *self, seaheat_error *error)
{
    const timeline *record = &self->record;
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

static seaheat_status check_not_finer(const archive *self, seaheat_error *error)
{
    const timeline *record = &self->record;
    for (size_t i = 0; i < record->day_count && !self->catalog.input->daily_mean; i++) {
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

static seaheat_status check_not_coarser(const archive *self, seaheat_error *error)
{
    const timeline *record = &self->record;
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
                self->catalog.main_file->found.path, shortest,
                shortest >= 28 && shortest <= 31 ? " (monthly)" : "");
}

/* A few days at either end, further from the rest than that is long: a mistyped year, or a clock
 * that was reset. They would stretch the baseline and every output over the years between. */
static seaheat_status check_no_strays(const archive *self, seaheat_error *error)
{
    const size_t most_strays = 31;
    const int least_gap = 10 * 366;
    const record_day *days = self->record.days;
    const size_t count = self->record.day_count;
    for (size_t i = 1; i < count; i++) {
        const bool is_early = i < count - i;
        const day_range rest = {days[is_early ? i : 0].day, days[is_early ? count - 1 : i - 1].day};
        const size_t strays = is_early ? i : count - i;
        const int gap = days[i].day - days[i - 1].day;
        if (gap > least_gap && gap > rest.last - rest.first && strays <= most_strays &&
            10 * strays < count) {
            const record_day *stray = &days[is_early ? i - 1 : i];
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: the day %s, in %s %zu, lies %d years from the rest of the record, "
                        "%s; correct its date, or remove it",
                        stray->steps->file->found.path,
                        day_text(self->facts.calendar, stray->day).text,
                        stray->steps->file->table ? "line" : "step", step_number(stray->steps),
                        gap / 365, range_text(self->facts.calendar, rest).text);
        }
    }
    return SEAHEAT_OK;
}

const record_check record_checks[] = {
    check_whole,     check_alike,       check_one_level, check_no_repeats,
    check_not_finer, check_not_coarser, check_no_strays, NULL,
};
