/* What a plugin adds for `seaheat probe`: facts, links between devices, and three small kernels. */
#ifndef SEAHEAT_BACKEND_DEVICE_PROBES_H
#define SEAHEAT_BACKEND_DEVICE_PROBES_H

#include "backend/device/plugin.h"

/* Each text is empty where it is unknown. */
typedef struct {
    char toolkit[32];        /* the version that built the plugin */
    char runtime[32];        /* that it runs with */
    char driver[32];         /* the newest that the driver serves */
    char architectures[256]; /* that it was built for, joined by '+' */
} runtime_facts;

typedef struct {
    char name[256];
    char architecture[32]; /* such as "sm_90" or "gfx906" */
    char pci_address[32];
    int compute_units;
    int wave_width;
    size_t memory_bytes;
    size_t cache_bytes;
} device_details;

typedef enum {
    PEER_NONE,    /* one cannot reach the other's memory */
    PEER_UNNAMED, /* it can, but the system does not say how */
    PEER_PCIE,
    PEER_NVLINK,
    PEER_XGMI
} peer_link;

/* What a runtime's code for a failure means. */
typedef enum {
    FAULT_NONE,
    FAULT_UNKNOWN,
    FAULT_DRIVER, /* it is absent, or does not suit the toolkit */
    FAULT_NO_DEVICE,
    FAULT_NO_CODE, /* for this card, in the plugin */
    FAULT_MEMORY,
    FAULT_BUSY,
    FAULT_HARDWARE
} device_fault;

/* A message is words of 8 bytes. Each carries the sequence number, so that it shows by itself that
 * it has arrived, and neither side needs a fence. Mailboxes start as zeros, and messages at 1. */
#define STOP_WORD UINT64_MAX

INLINE uint32_t word_sequence(uint64_t word)
{
    return (uint32_t)(word >> 32);
}

INLINE uint64_t message_word(uint32_t sequence, size_t index)
{
    const uint32_t payload = (sequence * 0x9e3779b1U) ^ (((uint32_t)index + 1) * 0x85ebca6bU);
    return (uint64_t)sequence << 32 | payload;
}

/* One end of a ping-pong. */
typedef struct {
    uint64_t *inbox;
    uint64_t *outbox;
    size_t words;
    uint32_t rounds;
    double timeout_seconds;
} mailboxes;

typedef struct {
    uint32_t rounds;     /* whose echo came back right */
    uint32_t is_corrupt; /* the next one's came back wrong, rather than not at all */
    uint64_t ticks;      /* of the whole kernel */
} ping_outcome;

typedef struct probe_calls {
    void (*describe_runtime)(runtime_facts *facts);
    /* Neither of these starts a device, so they work on one that cannot run a kernel. */
    seaheat_status (*describe_device)(int number, device_details *details, seaheat_error *error);
    peer_link (*find_link)(int number, int peer);

    /* A thread with queues on several devices selects one before it allocates or queues there. */
    seaheat_status (*select_device)(int number, seaheat_error *error);
    /* Lets the selected device reach the memory of one that it has a link to. */
    seaheat_status (*reach_peer)(int peer, seaheat_error *error);
    /* Memory in which a running kernel sees what others write. The plugin's `release` frees it. */
    seaheat_status (*allocate_mailbox)(queue *self, memory_kind kind, size_t bytes, void **memory,
                                       seaheat_error *error);

    /* These three may return before their work is done. `count` is a multiple of 4. */
    seaheat_status (*copy_to_peer)(queue *self, void *to, int peer, const void *from, int number,
                                   size_t bytes, seaheat_error *error);
    seaheat_status (*add)(queue *self, const float *first, const float *second, float *sums,
                          size_t count, seaheat_error *error);
    /* Sends back each new word, until the last round, a STOP_WORD or the time-out. */
    seaheat_status (*echo)(queue *self, const mailboxes *end, seaheat_error *error);

    /* Sends messages and checks their echoes until one fails, and then sends STOP_WORDs. Leaves in
     * device memory the outcome and each round's ticks, and gives the seconds that it all took. */
    seaheat_status (*ping)(queue *self, const mailboxes *end, ping_outcome *outcome,
                           uint64_t *ticks, double *seconds, seaheat_error *error);

    /* Of the runtime's last failure on this thread, which is then forgotten. */
    device_fault (*take_fault)(void);
} probe_calls;

#endif
