/* Where an update can restart, and whether it may. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/ranks.h"
#include "pass/events/reach.h"
#include "pass/events/rules.h"
#include "pass/update/update.h"
#include "product/daily.h"

enum {
    REVISED_DAYS = 30, /* the record's last, which may change */
    REREAD_DAYS = 60   /* what is left of these allows for a record that loses days */
};

uint64_t check_of_cells(const day_source *source)
{
    const grid *cells = source->facts->grid;
    uint64_t check = check_of_bytes(cells->shape, sizeof cells->shape);
    for (int which = 0; which < COORDINATE_COUNT; which++) {
        const coordinate *own = &cells->coordinates[which];
        const size_t count = coordinate_size(cells, own);
        check =
            31 * check + (own->values ? check_of_bytes(own->values, count * sizeof(double)) : 0);
    }
    for (size_t cell = 0; cell < grid_cells(cells); cell++) {
        check = source_masks(source, cell) ? 31 * check + cell + 1 : check;
    }
    return check;
}

/* ---- The last one -------------------------------------------------------------------------- */

static seaheat_status take_restart(void *context, const void *data, size_t bytes, uint64_t end,
                                   seaheat_error *error)
{
    (void)end;
    (void)error;
    memcpy(context, data, size_min(bytes, sizeof(restart_point)));
    return SEAHEAT_OK;
}

typedef struct {
    const update *owner;
    int64_t first_day; /* of the files that are new, changed or gone */
} comparison;

static seaheat_status compare_inputs(void *context, const void *data, size_t bytes, uint64_t end,
                                     seaheat_error *error)
{
    (void)end;
    (void)error;
    comparison *self = context;
    const input_note *old = data;
    const input_note *old_end = old + bytes / sizeof *old;
    const input_note *now = self->owner->inputs;
    const input_note *now_end = now + self->owner->input_count;
    while (old < old_end || now < now_end) {
        if (old < old_end && now < now_end && old->key == now->key) {
            old++;
            now++;
            continue;
        }
        const bool is_gone = now == now_end || (old < old_end && old->key < now->key);
        const int64_t day = (is_gone ? old++ : now++)->first_day;
        self->first_day = day < self->first_day ? day : self->first_day;
    }
    return SEAHEAT_OK;
}

/* Leaves `cause` NULL if there is none. */
static seaheat_status find_obstacle(update *self, const restart_point *last,
                                    const detection *search, day_source *source, const char **cause,
                                    seaheat_error *error)
{
    const source_facts *facts = source->facts;
    const int restart = last->first_day + last->kept_days;
    const day_filter wanted = with_days(no_day(), search->searched);
    comparison changes = {self, INT32_MAX};
    TRY(source_survey(source, &wanted, error));
    TRY(note_inputs(self, source, error));
    TRY(state_visit(&self->old, SECTION_INPUTS, compare_inputs, &changes, error));
    const file_version daily = version_at(search->rules->daily);
    if (changes.first_day < restart + search_margin(search) + source_bearing_days(source) ||
        facts->last_day < restart) {
        *cause = "a file with earlier days is new, changed or gone";
    } else if (facts->last_day > search->last_day) {
        *cause = "the input goes on after the period";
    } else if (memcmp(&daily, &last->daily, sizeof daily) != 0) {
        *cause = "the daily result is not that of the last update";
    } else {
        /* The values tell which cell is the nearest to a point, and which are land stored as 0. */
        do {
            TRY(source_prepare(source, &wanted, error));
        } while (source->has_met_damage);
        *cause = check_of_cells(source) == last->grid_check ? NULL : "other cells are sea now";
    }
    return SEAHEAT_OK;
}

seaheat_status find_restart(update *self, detection *search, day_source *source, const char *path,
                            seaheat_run_options *run, seaheat_error *error)
{
    restart_point last = {0};
    TRY(ALLOCATED(path = arena_print(&self->memory, "%s", path), error));
    TRY(state_open(&self->old, path, error));
    TRY(self->old.path ? state_visit(&self->old, SECTION_RESTART, take_restart, &last, error)
                       : SEAHEAT_OK);
    if (last.kept_days == 0) {
        return SEAHEAT_OK;
    }
    detection narrow = *search;
    narrow.kept_days = last.kept_days;
    narrow.searched.first = last.first_day + last.kept_days - search_margin(search);
    const char *cause = NULL;
    /* The job itself tells all that is to be told of the days that it reads. */
    const seaheat_run_options heard = *run;
    run->message = NULL;
    const seaheat_status status = find_obstacle(self, &last, &narrow, source, &cause, error);
    run->message = heard.message;
    TRY(status);
    if (cause) {
        tell(run, SEAHEAT_NOTE, "all days are read again, since %s", cause);
    }
    bool is_full = cause;
    TRY(ranks_any(run, &is_full, error));
    *search = is_full ? *search : narrow;
    return SEAHEAT_OK;
}

static seaheat_status compare_settings(void *context, const void *data, size_t bytes, uint64_t end,
                                       seaheat_error *error)
{
    (void)bytes;
    (void)end;
    const char *const *texts = context;
    const char *old = data;
    const char *now = texts[1];
    for (size_t length; *old && strncmp(old, now, length = strcspn(old, "\n") + 1) == 0;) {
        old += length;
        now += length;
    }
    if (!*old && !*now) {
        return SEAHEAT_OK;
    }
    return FAIL(
        error, SEAHEAT_ERROR_USAGE,
        "%s: the last update had %.*s, but this one has %.*s; remove that file to start afresh",
        texts[0], (int)strcspn(old, "\n"), old, (int)strcspn(now, "\n"), now);
}

seaheat_status check_old_settings(const update *self, const job_identity *job, seaheat_error *error)
{
    if (!self->old.path) {
        return SEAHEAT_OK;
    }
    char *now = lasting_settings(job);
    TRY(ALLOCATED(now, error));
    const seaheat_status status = state_visit(&self->old, SECTION_SETTINGS, compare_settings,
                                              (const char *[]){self->old.path, now}, error);
    free(now);
    return status;
}

/* ---- The next one -------------------------------------------------------------------------- */

seaheat_status note_inputs(update *self, const day_source *source, seaheat_error *error)
{
    return source_note_files(source, &self->memory, &self->inputs, &self->input_count, error);
}

/* Which days of an area mean count depends on all others, and a daily table numbers its events. */
void choose_next_restart(update *self, const detection *search, const day_source *source)
{
    const source_facts *facts = search->source;
    const int margin = search_margin(search) + source_bearing_days(source);
    const int read_days =
        REREAD_DAYS > REVISED_DAYS + 2 * margin ? REREAD_DAYS : REVISED_DAYS + 2 * margin;
    const int first_searched = search->last_day + 1 - read_days + source_bearing_days(source);
    const int kept =
        source_clean_cut(source, first_searched) + search_margin(search) - search->first_day;
    const bool can_restart = search->last_day == facts->last_day && !facts->input->area_mean &&
                             !is_daily_series(search) && kept > margin;
    self->next = (restart_point){
        search->first_day,
        .kept_days = can_restart && kept > search->kept_days ? kept : search->kept_days};
}
