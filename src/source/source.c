/* Choosing a source's days. */
#include "source/source.h"

#include "base/numbers.h"
#include "base/ranks.h"

seaheat_status choose_days(day_source *self, const day_filter *wanted, seaheat_error *error)
{
    source_facts *facts = self->facts;
    const day_range range =
        judged_days(wanted, facts->calendar, (day_range){facts->first_day, facts->last_day});
    const size_t span = (size_t)(range.last - range.first) + 1;
    bool *is_wanted = arena_array(&self->memory, span, sizeof *is_wanted);
    int *days = arena_array(&self->memory, span, sizeof *days);
    int32_t *indexes = arena_array(&self->memory, span, sizeof *indexes);
    if (!is_wanted || !days || !indexes) {
        return OUT_OF_MEMORY(error);
    }
    filter_days(wanted, facts->calendar, range.first, span, is_wanted);
    self->days = days;
    self->judged = range;
    self->indexes = indexes;
    self->absent = self->incomplete = (day_list){0};
    facts->days = 0;
    for (size_t i = 0; i < span; i++) {
        const int day = range.first + (int)i;
        indexes[i] = -1;
        if (!is_wanted[i]) {
            continue;
        }
        const day_state state = self->calls->state_of(self, day);
        if (state == DAY_USABLE) {
            indexes[i] = (int32_t)facts->days;
            days[facts->days++] = day;
        } else {
            TRY(add_day_to(state == DAY_ABSENT ? &self->absent : &self->incomplete, day,
                           &self->memory, error));
        }
    }
    facts->absent_days = self->absent.day_count + self->incomplete.day_count;
    return SEAHEAT_OK;
}

static void warn_of_list(const day_source *self, const day_list *days, const char *fault)
{
    const source_facts *facts = self->facts;
    const size_t most_named = 20;
    seaheat_error text = {""};
    for (size_t i = 0; i < size_min(days->range_count, most_named); i++) {
        error_append(&text, "%s%s", i ? ", " : "",
                     range_text(facts->calendar, days->ranges[i]).text);
    }
    if (days->range_count > most_named) {
        error_append(&text, ", and more%s",
                     facts->files > 0 ? "; seaheat inspect lists absent days" : "");
    }
    if (days->day_count > 0) {
        tell(self->run, SEAHEAT_WARNING, "%zu %s %s, and counted as missing%s: %s", days->day_count,
             days->day_count == 1 ? "day is" : "days are", fault,
             facts->input->fill_gaps > 0 ? " unless filled" : "", text.message);
    }
}

void warn_of_days(const day_source *self)
{
    warn_of_list(self, &self->absent, "absent");
    warn_of_list(self, &self->incomplete, "short of three quarters of the usual steps");
}

seaheat_status source_share_damage(day_source *self, seaheat_error *error)
{
    const carry_function carry = self->calls->carry_damage;
    return carry ? ranks_share(self->run, carry, self, &self->memory, error) : SEAHEAT_OK;
}

seaheat_status source_prepare(day_source *self, const day_filter *wanted, seaheat_error *error)
{
    const int longest_gap = self->facts->input->fill_gaps;
    const day_filter needed = widened_filter(wanted, longest_gap);
    arena_free(&self->memory);
    self->held = NULL;
    self->filled_days = 0;
    TRY(source_share_damage(self, error));
    TRY(self->calls->prepare(self, &needed, error));
    self->filled_days = longest_gap;
    return source_share_damage(self, error);
}

void source_close(day_source *self)
{
    if (self) {
        arena_free(&self->memory);
        self->calls->close(self);
    }
}
