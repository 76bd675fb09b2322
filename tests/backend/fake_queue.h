/* What the fake plugin's two tables share. */
#ifndef SEAHEAT_TESTS_BACKEND_FAKE_QUEUE_H
#define SEAHEAT_TESTS_BACKEND_FAKE_QUEUE_H

#include <pthread.h>

#include "backend/device/probes.h"
#include "backend/fake.h"

#define MOST_QUEUED 64

/* A copy where it has `bytes`, otherwise an expansion. */
typedef struct {
    void *to;
    const void *from;
    size_t bytes;
    packed_rows packed;
} order;

struct queue {
    fake_device *device;
    order orders[MOST_QUEUED];
    size_t queued;
    size_t done;
    size_t marks[QUEUE_MARKS];
    pthread_t echo; /* a resident kernel */
    bool is_echoing;
    mailboxes end;
};

extern SEAHEAT_API fake_state fake_machine;
extern const probe_calls fake_probes;
extern _Thread_local device_fault last_fault;

/* For a kernel that runs at once, after all that is queued. */
seaheat_status begin_kernel(queue *self, seaheat_error *error);

#endif
