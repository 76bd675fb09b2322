#include "pass/events/scout.h"

#include "base/ranks.h"
#include "pass/events/pass.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"

typedef struct {
    scout parts;
    detection search;
    bool reads_all;
} expedition;

static seaheat_status copy_curves(void *context, seaheat_error *error)
{
    const scout *parts = context;
    TRY(destinations_open_annex(parts->places, parts->run, error));
    return curves_copy(parts->curves, parts->places->annex, parts->run, error);
}

/* The plan counts the job's outputs, so that a refusal names the memory that the job needs. */
static seaheat_status detect_quietly(expedition *self, detection trial, arena *memory,
                                     day_span *reach, seaheat_error *error)
{
    scout *parts = &self->parts;
    TRY(curves_match(parts->curves, &self->search, parts->run, error));
    trial.curve_units = parts->curves->units;
    event_pass pass = {&trial, parts->source, parts->curves, parts->isa, .parts = parts->wanted};
    TRY(plan_detection(&pass, memory, error));
    if (curves_copy_bytes(parts->curves) > 0 && !parts->places->annex) {
        TRY(leader_first(parts->run, copy_curves, parts, error));
    }
    pass.parts = 0;
    detection_totals totals;
    TRY(run_detection(&pass, &totals, error));
    *reach = totals.reach;
    return SEAHEAT_OK;
}

/* Where an area mean lacks some of the climatology's cells, only the whole record tells whether it
 * is of the same area, and which of its days count. */
static bool needs_whole_record(const expedition *self)
{
    const source_facts *facts = self->search.source;
    const cell_origin *theirs = &self->parts.curves->saved.subject.origin;
    bool differs = facts->input->area_mean && facts->origin.mean_count != theirs->mean_count;
    for (size_t i = 0; i < facts->origin.mean_count && !differs; i++) {
        differs = facts->origin.means[i].fewest != theirs->means[i].most.count;
    }
    return differs;
}

/* `has_days` is false where the source has none, and cannot be prepared. */
static seaheat_status prepare_days(expedition *self, day_range days, bool *has_days,
                                   seaheat_error *error)
{
    day_source *source = self->parts.source;
    const day_filter wanted = with_days(no_day(), days);
    const int filled = self->search.source->input->fill_gaps;
    TRY(source_survey(source, &wanted, error));
    do {
        *has_days = source_has_day_in(source, days.first - filled, days.last + filled);
        if (!*has_days) {
            return SEAHEAT_OK;
        }
        TRY(source_prepare(source, &wanted, error));
    } while (source->has_met_damage);
    self->reads_all = self->reads_all || needs_whole_record(self);
    return SEAHEAT_OK;
}

static seaheat_status find_in_source(void *context, const detection *trial, day_span *reach,
                                     seaheat_error *error)
{
    expedition *self = context;
    const day_span period = *reach;
    do {
        *reach = period;
        bool has_days;
        TRY(prepare_days(self, trial->searched, &has_days, error));
        if (!has_days || self->reads_all) {
            return SEAHEAT_OK;
        }
        arena memory = {0};
        const seaheat_status status = detect_quietly(self, *trial, &memory, reach, error);
        arena_free(&memory);
        TRY(status);
    } while (self->parts.source->has_met_damage);
    return SEAHEAT_OK;
}

static seaheat_status explore(expedition *self, seaheat_error *error)
{
    const seaheat_run_options *run = self->parts.run;
    detection *search = &self->search;
    const day_filter period = with_days(no_day(), (day_range){search->first_day, search->last_day});
    TRY(source_survey(self->parts.source, &period, error));
    TRY(settle_period(search, run, error));
    search->searched = least_search(search);
    if (search->source->input->area_mean) {
        bool has_days;
        TRY(prepare_days(self, search->searched, &has_days, error));
    }
    return run->dry_run || self->reads_all ? SEAHEAT_OK
                                           : narrow_search(search, find_in_source, self, error);
}

seaheat_status scout_period(const scout *parts, detection *search, seaheat_error *error)
{
    expedition self = {.parts = *parts, .search = *search};
    /* The job itself tells all that is to be told of the days that it reads. */
    const seaheat_run_options heard = *parts->run;
    parts->run->message = NULL;
    const seaheat_status status = explore(&self, error);
    parts->run->message = heard.message;
    if (!self.reads_all) {
        search->searched = self.search.searched;
    }
    return status;
}
