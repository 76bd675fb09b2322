/* The fake plugin's probes. As on a card, work needs its device selected, and its peer opened. */
#include <sched.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "backend/fake_queue.h"

/* The fake's kernels count ticks at this rate, which the library must work out for itself. */
#define TICKS_PER_SECOND 7e8

static _Thread_local const fake_device *selected;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void describe_runtime(runtime_facts *facts)
{
    *facts = (runtime_facts){"12.4", "12.4", "", "sm_80+sm_90"};
    snprintf(facts->driver, sizeof facts->driver, "%s",
             fake_machine.driver ? fake_machine.driver : "");
}

static seaheat_status describe_device(int number, device_details *details, seaheat_error *error)
{
    (void)error;
    const fake_device *device = &fake_machine.devices[number];
    *details = (device_details){
        .compute_units = 60, .wave_width = 64, .memory_bytes = device->memory_bytes};
    snprintf(details->name, sizeof details->name, "Fake %d", number);
    snprintf(details->architecture, sizeof details->architecture, "%s",
             device->architecture ? device->architecture : "sm_90");
    snprintf(details->pci_address, sizeof details->pci_address, "0000:%02d:00.0", number);
    return SEAHEAT_OK;
}

static peer_link find_link(int number, int peer)
{
    return fake_machine.devices[number].links[peer];
}

static seaheat_status select_device(int number, seaheat_error *error)
{
    (void)error;
    selected = &fake_machine.devices[number];
    return SEAHEAT_OK;
}

static seaheat_status reach_peer(int peer, seaheat_error *error)
{
    if (!selected || selected->links[peer] == PEER_NONE) {
        return PLUGIN_FAIL(error, "peer access is not supported");
    }
    fake_machine.devices[selected - fake_machine.devices].reaches[peer] = true;
    return SEAHEAT_OK;
}

static seaheat_status begin_probe(queue *self, seaheat_error *error)
{
    return selected == self->device ? begin_kernel(self, error)
                                    : PLUGIN_FAIL(error, "invalid resource handle");
}

static seaheat_status allocate_mailbox(queue *self, memory_kind kind, size_t bytes, void **memory,
                                       seaheat_error *error)
{
    TRY(begin_probe(self, error));
    return seaheat_plugin()->allocate(self, kind, bytes, memory, error);
}

static seaheat_status copy_to_peer(queue *self, void *to, int peer, const void *from, int number,
                                   size_t bytes, seaheat_error *error)
{
    (void)peer;
    TRY(begin_probe(self, error));
    memcpy(to, from, fake_machine.devices[number].drops_peer_copies ? bytes / 2 : bytes);
    return SEAHEAT_OK;
}

static seaheat_status add(queue *self, const float *first, const float *second, float *sums,
                          size_t count, seaheat_error *error)
{
    TRY(begin_probe(self, error));
    for (size_t i = 0; i < count - self->device->adds_wrongly; i++) {
        sums[i] = first[i] + second[i];
    }
    return SEAHEAT_OK;
}

static uint64_t await_word(const uint64_t *place, uint32_t seen, double seconds)
{
    const double deadline = now() + seconds;
    uint64_t word;
    while (word_sequence(word = __atomic_load_n(place, __ATOMIC_RELAXED)) == seen) {
        if (now() > deadline) {
            return STOP_WORD;
        }
    }
    return word;
}

/* It has no patience of its own worth waiting for, so a test hangs unless it is told to stop. */
static void echo_all(const fake_device *device, const mailboxes *end)
{
    for (uint32_t sequence = 1; sequence <= end->rounds; sequence++) {
        for (size_t i = 0; i < end->words; i++) {
            const uint64_t word = await_word(&end->inbox[i], sequence - 1, 3600);
            if (word == STOP_WORD) {
                return;
            }
            const bool is_flipped = sequence == device->corrupt_message && i == end->words - 1;
            if (!device->silent_from || sequence < device->silent_from) {
                __atomic_store_n(&end->outbox[i], word ^ is_flipped, __ATOMIC_RELAXED);
            }
        }
    }
}

static void *run_echo(void *argument)
{
    queue *self = argument;
    echo_all(self->device, &self->end);
    self->device->resident_kernels--;
    return NULL;
}

static seaheat_status echo(queue *self, const mailboxes *end, seaheat_error *error)
{
    TRY(begin_probe(self, error));
    /* A device would not share the core that the caller spins on. */
    cpu_set_t anywhere;
    pthread_attr_t attributes;
    memset(&anywhere, 0xff, sizeof anywhere);
    if (sysconf(_SC_NPROCESSORS_ONLN) > 1) {
        CPU_CLR(sched_getcpu(), &anywhere);
    }
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof anywhere, &anywhere);
    self->end = *end;
    self->device->resident_kernels++;
    self->is_echoing = pthread_create(&self->echo, &attributes, run_echo, self) == 0;
    pthread_attr_destroy(&attributes);
    return self->is_echoing ? SEAHEAT_OK : PLUGIN_FAIL(error, "cannot start a thread");
}

static bool ping_once(const mailboxes *end, uint32_t sequence, ping_outcome *outcome)
{
    for (size_t i = 0; i < end->words; i++) {
        __atomic_store_n(&end->outbox[i], message_word(sequence, i), __ATOMIC_RELAXED);
    }
    for (size_t i = 0; i < end->words; i++) {
        const uint64_t word = await_word(&end->inbox[i], sequence - 1, end->timeout_seconds);
        if (word != message_word(sequence, i)) {
            outcome->is_corrupt = word != STOP_WORD;
            return false;
        }
    }
    return true;
}

/* Whatever the clock says, round n takes n microseconds. */
static seaheat_status ping(queue *self, const mailboxes *end, ping_outcome *outcome,
                           uint64_t *ticks, double *seconds, seaheat_error *error)
{
    TRY(begin_probe(self, error));
    *outcome = (ping_outcome){0};
    while (outcome->rounds < end->rounds && ping_once(end, outcome->rounds + 1, outcome)) {
        ticks[outcome->rounds] = (outcome->rounds + 1) * (uint64_t)(TICKS_PER_SECOND / 1e6);
        outcome->ticks += ticks[outcome->rounds++];
    }
    for (size_t i = 0; i < end->words; i++) {
        __atomic_store_n(&end->outbox[i], STOP_WORD, __ATOMIC_RELAXED);
    }
    *seconds = (double)outcome->ticks / TICKS_PER_SECOND;
    return SEAHEAT_OK;
}

_Thread_local device_fault last_fault;

static device_fault take_fault(void)
{
    const device_fault fault = last_fault;
    last_fault = FAULT_NONE;
    return fault;
}

const probe_calls fake_probes = {
    describe_runtime, describe_device, find_link, select_device, reach_peer,
    allocate_mailbox, copy_to_peer,    add,       echo,          ping,
    take_fault};
