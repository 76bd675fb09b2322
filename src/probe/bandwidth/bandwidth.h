/* The parts of the bandwidth probe. Each adds its rows to a list. */
#ifndef SEAHEAT_PROBE_BANDWIDTH_BANDWIDTH_H
#define SEAHEAT_PROBE_BANDWIDTH_BANDWIDTH_H

#include "kernel/slab.h"
#include "probe/bandwidth/chunk_batch.h"
#include "probe/cards.h"
#include "probe/vectors.h"
#include "source/source.h"

/* How the findings name an archive's kind. */
const char *sample_type_name(sample_type type);
const char *storage_name(bool is_blocked);

/* In host.c, writing.c and reading.c. */
seaheat_status time_host_memory(probe *self, finding *rows, seaheat_error *error);
seaheat_status time_writing(probe *self, finding *rows, seaheat_error *error);
seaheat_status time_reading(probe *self, day_source *source, finding *rows, seaheat_error *error);

/* In reducing.c. Two jobs are timed: one whose networks are compiled in, and one without. */
#define COMPILED_PERCENTILE 90
#define TABLE_PERCENTILE 50
reduction timed_reduction(sample_encoding encoding, double percentile);
seaheat_status time_reducing(probe *self, day_source *source, const char *backend, finding *rows,
                             seaheat_error *error);

/* In transfers.c, device_memory.c and inflating.c. */
seaheat_status time_transfers(const probe *self, const device_set *cards, finding *rows,
                              seaheat_error *error);
seaheat_status time_device_memory(const probe *self, const device *card, finding *rows,
                                  seaheat_error *error);
seaheat_status time_inflating(const probe *self, const device *card, finding *rows,
                              seaheat_error *error);

/* In device_work.c: the floats in each vector of a test, 16M unless memory is short. */
seaheat_status usual_elements(const probe *self, const device *card, size_t *count,
                              seaheat_error *error);

/* What `queue_once` puts on the queue of the vectors, or else of the chunks. A copy moves one
 * vector. */
typedef struct device_work {
    seaheat_status (*queue_once)(const struct device_work *self, seaheat_error *error);
    const vectors *terms;
    copy_kind kind;
    float *to;
    const float *from;
    const card_queue *second; /* on the same device, if the work is shared with it */
    int peer;
    const chunk_batch *chunks;
} device_work;

seaheat_status copy_once(const device_work *self, seaheat_error *error);

/* The seconds that it takes once: the median of several batches, after a warm-up. */
seaheat_status time_device_work(const probe *self, const device_work *work, double *seconds,
                                seaheat_error *error);

#endif
