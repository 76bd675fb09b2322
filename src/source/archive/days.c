/* Choosing the days that a job reads. */
#include "base/numbers.h"
#include "source/archive/state.h"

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
    self->absent = self->incomplete = (day_list){0};
    facts->days = 0;
    for (size_t i = 0; i < span; i++) {
        const int day = range.first + (int)i;
        indexes[i] = -1;
        if (is_wanted[i] && usable_day(&self->record, day)) {
            indexes[i] = (int32_t)facts->days;
            days[facts->days++] = day;
        } else if (is_wanted[i]) {
            const bool has_steps = source_has_day_in(&self->base, day, day);
            TRY(add_day_to(has_steps ? &self->incomplete : &self->absent, day, memory, error));
        }
    }
    facts->absent_days = self->absent.day_count + self->incomplete.day_count;
    if (facts->days == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has none of the days that the job needs; its record spans %s%s",
                    self->input.paths[0], range_text(facts->calendar, record).text,
                    self->catalog.array ? "" : ", and seaheat inspect lists the gaps");
    }
    return SEAHEAT_OK;
}

static void warn_of_list(const archive *self, const day_list *days, const char *fault)
{
    const size_t most_named = 20;
    seaheat_error text = {""};
    for (size_t i = 0; i < size_min(days->range_count, most_named); i++) {
        error_append(&text, "%s%s", i ? ", " : "",
                     range_text(self->facts.calendar, days->ranges[i]).text);
    }
    if (days->range_count > most_named) {
        error_append(&text, ", and more%s",
                     self->catalog.array ? "" : "; seaheat inspect lists absent days");
    }
    if (days->day_count > 0) {
        tell(self->base.run, SEAHEAT_WARNING, "%zu %s %s, and counted as missing%s: %s",
             days->day_count, days->day_count == 1 ? "day is" : "days are", fault,
             self->input.fill_gaps > 0 ? " unless filled" : "", text.message);
    }
}

void warn_of_days(const archive *self)
{
    warn_of_list(self, &self->absent, "absent");
    warn_of_list(self, &self->incomplete, "short of three quarters of the usual steps");
}
