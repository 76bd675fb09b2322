/* One thread's band on the host, where the job is coral stress. */
#ifndef SEAHEAT_PASS_EVENTS_CORAL_STRESS_BAND_H
#define SEAHEAT_PASS_EVENTS_CORAL_STRESS_BAND_H

#include "kernel/coral/stress.h"
#include "pass/events/cube_store.h"
#include "pass/sea_rows.h"

typedef struct {
    const event_pass *pass;
    stress_state *strips;
    stress_rows results;
    double *maxima;
    size_t *places; /* of each sea cell in the span */
    sea_rows rows;
} stress_band;

size_t stress_band_bytes(const event_pass *pass, size_t cells);
seaheat_status stress_band_create(stress_band *self, const event_pass *pass, arena *memory,
                                  seaheat_error *error);

/* From its samples to its written results. */
seaheat_status take_stress_band(stress_band *self, const band_task *task, day_rows cube,
                                seaheat_error *error);

#endif
