/* The parts of the bandwidth probe. Each adds its rows to a list. */
#ifndef SEAHEAT_PROBE_BANDWIDTH_BANDWIDTH_H
#define SEAHEAT_PROBE_BANDWIDTH_BANDWIDTH_H

#include "kernel/slab.h"
#include "probe/card_queue.h"
#include "probe/cards.h"
#include "source/source.h"

/* How the findings name an archive's kind. */
const char *sample_type_name(sample_type type);
const char *storage_name(bool is_blocked);

/* In host.c. */
seaheat_status time_host_memory(const probe *self, finding *rows, seaheat_error *error);

/* In writing.c. */
seaheat_status time_writing(const probe *self, finding *rows, seaheat_error *error);

/* In reading.c. */
seaheat_status time_reading(const probe *self, day_source *source, finding *rows,
                            seaheat_error *error);

/* In reducing.c. Two jobs are timed: one whose networks are compiled in, and one without. */
#define COMPILED_PERCENTILE 90
#define TABLE_PERCENTILE 50
reduction timed_reduction(sample_encoding encoding, double percentile);
seaheat_status time_reducing(const probe *self, day_source *source, const char *backend,
                             finding *rows, seaheat_error *error);

/* In transfers.c and device_memory.c. */
seaheat_status time_transfers(const errand *task, const device_set *cards, finding *rows,
                              seaheat_error *error);
seaheat_status time_device_memory(const errand *task, const device *card, finding *rows,
                                  seaheat_error *error);

/* In device_work.c: the floats in each vector of a test, 16M unless memory is short. */
seaheat_status usual_elements(const probe *self, const device *card, size_t *count,
                              seaheat_error *error);

/* Work that `queue_once` puts on one or two queues. */
typedef struct {
    seaheat_status (*queue_once)(const void *context, seaheat_error *error);
    const void *context;
    const card_queue *queues[2];
} device_work;

/* The seconds that it takes once: the median of several batches, after a warm-up. */
seaheat_status time_device_work(const errand *task, const device_work *work, double *seconds,
                                seaheat_error *error);

#endif
