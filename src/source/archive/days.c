/* Choosing the days that a job reads. */
#include "base/numbers.h"
#include "source/archive/state.h"

/* In `indexes`. */
enum {
    UNWANTED = -1,
    ABSENT = -2,
    INCOMPLETE = -3 /* too few of its steps are there for a daily mean */
};

seaheat_status choose_days(archive *self, const day_filter *wanted, seaheat_error *error)
{
    source_facts *facts = &self->facts;
    arena *memory = &self->base.memory;
    const day_range record = {facts->first_day, facts->last_day};
    const day_range range = judged_days(wanted, facts->calendar, record);
    const size_t span = (size_t)(range.last - range.first) + 1;
    bool *is_wanted;
    int *days;
    int32_t *indexes;
    TRY(ALLOCATE(memory, is_wanted, span, error));
    TRY(ALLOCATE(memory, days, span, error));
    TRY(ALLOCATE(memory, indexes, span, error));
    filter_days(wanted, facts->calendar, range.first, span, is_wanted);
    self->base.days = days;
    self->base.judged = range;
    self->base.indexes = indexes;
    facts->days = facts->absent_days = 0;
    for (size_t i = 0; i < span; i++) {
        const int day = range.first + (int)i;
        indexes[i] = UNWANTED;
        if (is_wanted[i] && usable_day(&self->record, day)) {
            indexes[i] = (int32_t)facts->days;
            days[facts->days++] = day;
        } else if (is_wanted[i]) {
            indexes[i] = source_has_day_in(&self->base, day, day) ? INCOMPLETE : ABSENT;
            facts->absent_days++;
        }
    }
    if (facts->days == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has none of the days that the job needs; its record spans %s%s",
                    self->input.paths[0], range_text(facts->calendar, record).text,
                    self->catalog.array ? "" : ", and seaheat inspect lists the gaps");
    }
    return SEAHEAT_OK;
}

static void warn_of_kind(const archive *self, int32_t kind, const char *fault)
{
    const size_t most_named = 20;
    const day_range all = self->base.judged;
    seaheat_error text = {""};
    size_t count = 0;
    size_t ranges = 0;
    for (int first = all.first, end = first; first <= all.last; first = ++end) {
        while (end <= all.last && day_index(&self->base, end) == kind) {
            end++;
        }
        count += (size_t)(end - first);
        if (end > first && ranges++ < most_named) {
            error_append(&text, "%s%s", ranges > 1 ? ", " : "",
                         range_text(self->facts.calendar, (day_range){first, end - 1}).text);
        }
    }
    if (ranges > most_named) {
        error_append(&text, ", and more%s",
                     self->catalog.array ? "" : "; seaheat inspect lists absent days");
    }
    if (count > 0) {
        tell(self->base.run, SEAHEAT_WARNING, "%zu %s %s, and counted as missing%s: %s", count,
             count == 1 ? "day is" : "days are", fault,
             self->input.fill_gaps > 0 ? " unless filled" : "", text.message);
    }
}

void warn_of_days(const archive *self)
{
    warn_of_kind(self, ABSENT, "absent");
    warn_of_kind(self, INCOMPLETE, "short of three quarters of the usual steps");
}
