/* The pass that detects events, by cell. A team reads all searched days of its tile into a cube of
 * sea cells. One thread then takes a band from its samples to its curves, events, years and days,
 * a strip at a time. Where a cube has no room for all days it takes them in batches, and all but
 * the last wait in the scratch folder. Coral stress takes the same way, with other work on a band.
 */
#ifndef SEAHEAT_PASS_EVENTS_PASS_H
#define SEAHEAT_PASS_EVENTS_PASS_H

#include "kernel/coral/hundredths.h"
#include "kernel/events/annual.h"
#include "pass/curves/recipe.h"
#include "pass/events/curves.h"
#include "pass/events/results.h"
#include "pass/team.h"
#include "pass/update/update.h"
#include "product/annual.h"
#include "product/events.h"

typedef struct {
    /* To plan it. */
    const detection *search;
    day_source *source; /* prepared */
    const curve_source *curves;
    const instruction_set *isa;
    int parts;            /* the seaheat_parts that are wanted */
    curve_recipe *recipe; /* settled, where the curves are made on the way */
    sea_map sea;
    update *updating; /* NULL unless the pass is one */
    bool may_use_scratch;
    bool starts_over;        /* so the libraries have their memory already */
    size_t other_sink_bytes; /* that of curves which are saved */

    pass_plan plan;     /* whose work on bands is the day_span of a batch */
    band blank;         /* without cells or memory */
    annual_work annual; /* the same */
    annual_fields fields;
    coral_method coral; /* where that is the job */
    int16_t searched_slots[MAX_SLOTS];
    int searched_slot_count;

    /* To run it. A trial has no parts, and needs neither. */
    detection_results *results;
    journal *log; /* which is told of every tile and its events; may be NULL */
} event_pass;

typedef struct {
    pass_totals pass; /* it has values if a cell has one and a threshold on a day of the period */
    uint64_t events;  /* that this run has found on this rank */
    day_span reach;   /* of the period, and of the events that this run found in it */
} detection_totals;

/* All are collective. The first leaves the plan without cards where the second is to be made. The
 * memory must also hold the copying of saved curves before the pass, and the writing of files after
 * it. */
seaheat_status plan_detection_on_cards(event_pass *self, engine *backend, arena *memory,
                                       seaheat_error *error);
seaheat_status plan_detection(event_pass *self, arena *memory, seaheat_error *error);
seaheat_status run_detection(const event_pass *self, detection_totals *totals,
                             seaheat_error *error);

/* What one rank's cubes keep in the scratch folder at most. */
uint64_t cube_scratch_bytes(const event_pass *self);

/* ---- For the files of this folder ---- */

static inline const char *detection_name(const event_pass *self)
{
    return self->search->coral ? "coral stress" : self->parts ? "detection" : "following events";
}

/* NULL unless curves that need whole records are made on the way. */
static inline const baseline_plan *baselines_of(const event_pass *self)
{
    return self->recipe ? self->recipe->baselines : NULL;
}

/* Of all sets of curves. */
static inline size_t curve_slots(const event_pass *self)
{
    return (size_t)self->blank.sets * (size_t)self->blank.set_slots;
}

static inline size_t value_bytes(const event_pass *self)
{
    return sample_bytes(self->search->source->encoding.type);
}

/* Curves are made only where the whole record is searched, so the day after it is missing. */
static inline size_t cube_days(const event_pass *self)
{
    return searched_days(self->search) + (self->recipe != NULL);
}

/* Room for the most events of the cells that are summed side by side. */
static inline size_t lane_list_bytes(const event_pass *self)
{
    return MOST_LANES * most_cell_events(self->search) * sizeof(event);
}

/* In plan_shape.c. */
seaheat_status choose_cube_shape(event_pass *self, arena *memory, seaheat_error *error);
seaheat_status offer_to_cards(event_pass *self, engine *backend, arena *memory,
                              seaheat_error *error);

/* In resident.c: what a thread takes for bands of that many cells on a card, and the plan for an
 * array there. */
size_t searcher_card_bytes(const event_pass *self, size_t cells);
size_t searcher_host_bytes(const event_pass *self, size_t cells);
seaheat_status plan_resident_detection(event_pass *self, arena *memory, seaheat_error *error);

#endif
