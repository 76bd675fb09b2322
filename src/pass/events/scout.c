#include "pass/events/scout.h"

#include "base/ranks.h"
#include "pass/events/pipeline.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"

typedef struct {
    scout parts;
    detection job;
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
    TRY(curves_match(parts->curves, &self->job, parts->run, error));
    trial.curve_units = parts->curves->units;
    detection_plan plan;
    TRY(plan_detection(&trial, parts->source, parts->curves, parts->run, memory, &plan, error));
    if (curves_copy_bytes(parts->curves) > 0 && !parts->places->annex) {
        TRY(leader_first(parts->run, copy_curves, parts, error));
    }
    const detection_pipeline work = {.job = &trial,
                                     .plan = &plan,
                                     .source = parts->source,
                                     .curves = parts->curves,
                                     .isa = parts->isa};
    detection_totals totals;
    TRY(run_detection(&work, parts->run, &totals, error));
    *reach = totals.reach;
    return SEAHEAT_OK;
}

static seaheat_status find_in_archive(void *context, const detection *trial, day_span *reach,
                                      seaheat_error *error)
{
    expedition *self = context;
    day_source *source = self->parts.source;
    const day_filter wanted = with_days(no_day(), trial->searched);
    const int filled = trial->source->input->fill_gaps;
    const day_span period = *reach;
    TRY(source->calls->survey(source, &wanted, error));
    do {
        *reach = period;
        if (!source->calls->has_day_in(source, trial->searched.first - filled,
                                       trial->searched.last + filled)) {
            return SEAHEAT_OK;
        }
        TRY(source_prepare(source, &wanted, error));
        if (!source->has_met_damage) {
            arena memory = {0};
            const seaheat_status status = detect_quietly(self, *trial, &memory, reach, error);
            arena_free(&memory);
            TRY(status);
        }
    } while (source->has_met_damage);
    return SEAHEAT_OK;
}

static seaheat_status explore(expedition *self, seaheat_error *error)
{
    const seaheat_run_options *run = self->parts.run;
    detection *job = &self->job;
    const day_filter period = with_days(no_day(), (day_range){job->first_day, job->last_day});
    TRY(self->parts.source->calls->survey(self->parts.source, &period, error));
    TRY(settle_period(job, run, error));
    job->searched = least_search(job);
    return run->dry_run ? SEAHEAT_OK : narrow_search(job, find_in_archive, self, error);
}

seaheat_status scout_period(const scout *parts, detection *job, seaheat_error *error)
{
    expedition self = {*parts, *job};
    /* The job itself tells all that is to be told of the days that it reads. */
    const seaheat_run_options heard = *parts->run;
    parts->run->message = NULL;
    const seaheat_status status = explore(&self, error);
    parts->run->message = heard.message;
    job->searched = self.job.searched;
    return status;
}
