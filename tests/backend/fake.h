/* A plugin whose devices are host memory. It defers queued work until it is awaited, so that a
 * missing wait gives wrong numbers here as it might on a card. */
#ifndef SEAHEAT_TESTS_BACKEND_FAKE_H
#define SEAHEAT_TESTS_BACKEND_FAKE_H

#include <stdatomic.h>

#include "backend/device/probes.h"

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

    /* For the probes. */
    const char *complaint;    /* with which it fails to start */
    device_fault fault;       /* that this stands for */
    const char *architecture; /* NULL: sm_90, for which the plugin claims to be built */
    peer_link links[FAKE_DEVICES];
    bool adds_wrongly;
    bool inflates_wrongly;
    bool drops_peer_copies;
    uint32_t silent_from;     /* the first message that it does not echo; 0: none */
    uint32_t corrupt_message; /* whose echo has one wrong bit */
    atomic_int resident_kernels;
    atomic_bool reaches[FAKE_DEVICES];
} fake_device;

/* Tests set this and look at it, as the plugin's symbol `fake_machine`. Device i has the PCI
 * address 0000:0i:00.0. */
typedef struct {
    int abi_offset;
    int device_count;
    const char *complaint; /* with which counting the devices fails */
    device_fault fault;
    const char *driver; /* its version; the toolkit is 12.4 */
    atomic_int times_loaded;
    fake_device devices[FAKE_DEVICES];
} fake_state;

#endif
