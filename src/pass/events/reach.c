#include "pass/events/reach.h"

#include "pass/events/rules.h"

enum {
    FIRST_TRIED_DAYS = 8
};

/* The record's days that bear on events within `reach`, which counts from the job's first searched
 * day. Where the search held them all, the events that it found there are true. */
static day_range bearing_days(const detection *search, day_span reach)
{
    const int origin = search->searched.first;
    const int margin = search_margin(search);
    return within_record(
        search, (day_range){origin + reach.first - margin, origin + reach.end - 1 + margin});
}

day_range least_search(const detection *search)
{
    return bearing_days(search, period_span(search));
}

static int end_of(day_range days, bool is_last)
{
    return is_last ? days.last : days.first;
}

/* Each trial goes twice as far as the one before, so all together take twice the last one's time.
 */
static seaheat_status follow_events(const detection *search, bool is_last, event_finder find,
                                    void *context, int *end, seaheat_error *error)
{
    const int record_end = is_last ? search->source->last_day : search->source->first_day;
    detection trial = *search;
    trial.first_day = trial.last_day = is_last ? search->last_day : search->first_day;
    for (int days = FIRST_TRIED_DAYS;; days *= 2) {
        day_span allowed = period_span(&trial);
        allowed.first -= is_last ? 0 : days;
        allowed.end += is_last ? days : 0;
        trial.searched = bearing_days(&trial, allowed);
        *end = end_of(trial.searched, is_last);
        if (*end == record_end) {
            return SEAHEAT_OK;
        }
        day_span reach = period_span(&trial);
        TRY(find(context, &trial, &reach, error));
        const int needed = end_of(bearing_days(&trial, reach), is_last);
        if (is_last ? needed <= *end : needed >= *end) {
            *end = needed;
            return SEAHEAT_OK;
        }
    }
}

seaheat_status narrow_search(detection *search, event_finder find, void *context,
                             seaheat_error *error)
{
    day_range needed;
    TRY(follow_events(search, false, find, context, &needed.first, error));
    TRY(follow_events(search, true, find, context, &needed.last, error));
    search->searched = needed;
    return SEAHEAT_OK;
}

seaheat_status check_reach(const detection *search, day_span reach, seaheat_error *error)
{
    const day_range needed = bearing_days(search, reach);
    if (needed.first >= search->searched.first && needed.last <= search->searched.last) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: an event reaches further beyond the period than a first reading showed; leave "
                "out --period",
                search->source->input->paths[0]);
}
