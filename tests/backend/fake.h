/* A plugin whose devices are host memory. It defers queued work until it is awaited, so that a
 * missing wait gives wrong numbers here as it might on a card. */
#ifndef SEAHEAT_TESTS_BACKEND_FAKE_H
#define SEAHEAT_TESTS_BACKEND_FAKE_H

#include <stdatomic.h>

#include "seaheat.h"

#define FAKE_DEVICES 4

typedef struct {
    size_t memory_bytes;
    size_t boasted_bytes; /* reported as free, beyond what there is */
    int failing_call;     /* counted from 1; 0: none */
    atomic_int calls;
    atomic_int sweeps;
    atomic_int queues;
    atomic_size_t allocated_bytes;
    atomic_size_t crossed_bytes; /* between host and device */
} fake_device;

/* Tests set this and look at it, as the plugin's symbol `fake_machine`. Device i has the PCI
 * address 0000:0i:00.0. */
typedef struct {
    int abi_offset;
    int device_count;
    atomic_int times_loaded;
    fake_device devices[FAKE_DEVICES];
} fake_state;

#endif
