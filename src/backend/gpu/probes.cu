/* The probes of the cuda and hip plugins. */
#include "backend/gpu/vendor_facts.h"
#include "base/numbers.h"

#define BLOCK_THREADS 256

static __global__ void __launch_bounds__(BLOCK_THREADS)
    add_vectors(const float4 *first, const float4 *second, float4 *sums, size_t count)
{
    const size_t index = (size_t)blockIdx.x * BLOCK_THREADS + threadIdx.x;
    if (index < count) {
        const float4 a = first[index];
        const float4 b = second[index];
        sums[index] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    }
}

/* The first word that is not of the message `seen`, or STOP_WORD once the patience is spent. */
static __device__ uint64_t await_word(const volatile uint64_t *place, uint32_t seen,
                                      long long patience)
{
    const long long start = read_ticks();
    uint64_t word = *place;
    while (word_sequence(word) == seen) {
        word = read_ticks() - start > patience ? STOP_WORD : *place;
    }
    return word;
}

/* A poll of the host's memory is itself a round trip, and a message that just misses one would wait
 * for all of the next. So two waves poll, and the first to see a word sends it back. More gain
 * nothing, and on some pages their polls queue up: eight then take 8 us where two take 2. */
static __global__ void __launch_bounds__(BLOCK_THREADS)
    echo_messages(const mailboxes end, long long patience)
{
    __shared__ uint32_t echoed[BLOCK_THREADS];
    echoed[threadIdx.x] = 0;
    __syncthreads();
    const bool has_rivals = end.words <= BLOCK_THREADS;
    const size_t lanes = has_rivals ? (end.words + warpSize - 1) / warpSize * warpSize : blockDim.x;
    const size_t lane = threadIdx.x % lanes;
    const bool polls = threadIdx.x < 2 * lanes && lane < end.words;
    volatile uint64_t *outbox = end.outbox;
    for (uint32_t seen = 0, latest = 0; polls && seen < end.rounds; seen = latest) {
        for (size_t i = lane; i < end.words; i += lanes) {
            const uint64_t word = await_word(&end.inbox[i], seen, patience);
            if (word == STOP_WORD) {
                return;
            }
            latest = word_sequence(word);
            if (!has_rivals || atomicMax(&echoed[lane], latest) < latest) {
                outbox[i] = word;
            }
        }
    }
}

static __global__ void __launch_bounds__(BLOCK_THREADS)
    ping_messages(const mailboxes end, long long patience, ping_outcome *outcome, uint64_t *ticks)
{
    volatile uint64_t *outbox = end.outbox;
    const long long first_tick = read_ticks();
    uint32_t sequence = 1;
    bool is_corrupt = false;
    for (; sequence <= end.rounds; sequence++) {
        const long long start = read_ticks();
        for (size_t i = threadIdx.x; i < end.words; i += blockDim.x) {
            outbox[i] = message_word(sequence, i);
        }
        bool has_failed = false;
        for (size_t i = threadIdx.x; i < end.words && !has_failed; i += blockDim.x) {
            const uint64_t word = await_word(&end.inbox[i], sequence - 1, patience);
            has_failed = word != message_word(sequence, i);
            is_corrupt = has_failed && word != STOP_WORD;
        }
        if (__syncthreads_or(has_failed)) {
            break;
        }
        if (threadIdx.x == 0) {
            ticks[sequence - 1] = read_ticks() - start;
        }
    }
    for (size_t i = threadIdx.x; i < end.words; i += blockDim.x) {
        outbox[i] = STOP_WORD;
    }
    is_corrupt = __syncthreads_or(is_corrupt);
    if (threadIdx.x == 0) {
        *outcome = {sequence - 1, is_corrupt, (uint64_t)(read_ticks() - first_tick)};
    }
}

static void print_version(char (&text)[32], int version)
{
    if (version >= VERSION_MAJOR_UNIT) {
        snprintf(text, sizeof text, "%d.%d", version / VERSION_MAJOR_UNIT,
                 version % VERSION_MAJOR_UNIT / VERSION_MINOR_UNIT);
    }
}

static void describe_runtime(runtime_facts *facts)
{
    int runtime = 0;
    int driver = 0;
    (void)GPU(RuntimeGetVersion)(&runtime);
    (void)GPU(DriverGetVersion)(&driver);
    (void)GPU(GetLastError)();
    *facts = runtime_facts();
    print_version(facts->toolkit, TOOLKIT_VERSION);
    print_version(facts->runtime, runtime);
    print_version(facts->driver, driver);
    snprintf(facts->architectures, sizeof facts->architectures, "%s", AS_TEXT(ARCHITECTURES));
}

static seaheat_status describe_device(int number, device_details *details, seaheat_error *error)
{
    gpu_properties card;
    GPU_TRY("asking for its name", GPU(GetDeviceProperties)(&card, number));
    snprintf(details->name, sizeof details->name, "%s", card.name);
    name_architecture(&card, details->architecture, sizeof details->architecture);
    details->compute_units = card.multiProcessorCount;
    details->wave_width = card.warpSize;
    details->memory_bytes = card.totalGlobalMem;
    details->cache_bytes = (size_t)card.l2CacheSize;
    return checked(
        "asking for its address",
        GPU(DeviceGetPCIBusId)(details->pci_address, sizeof details->pci_address, number), error);
}

static peer_link find_link(int number, int peer)
{
    int can_reach = 0;
    (void)GPU(DeviceCanAccessPeer)(&can_reach, number, peer);
    (void)GPU(GetLastError)();
    return can_reach ? name_link(number, peer) : PEER_NONE;
}

static seaheat_status select_device(int number, seaheat_error *error)
{
    return checked("selecting it", GPU(SetDevice)(number), error);
}

static seaheat_status reach_peer(int peer, seaheat_error *error)
{
    const gpu_status status = GPU(DeviceEnablePeerAccess)(peer, 0);
    (void)GPU(GetLastError)();
    if (status != GPU(ErrorPeerAccessAlreadyEnabled)) {
        GPU_TRY("opening its peer's memory", status);
    }
    return SEAHEAT_OK;
}

static seaheat_status allocate_mailbox(queue *, memory_kind kind, size_t bytes, void **memory,
                                       seaheat_error *error)
{
    return kind == MEMORY_PINNED ? checked("pinning a mailbox", pin_mailbox(memory, bytes), error)
                                 : allocate_device_mailbox(memory, bytes, error);
}

static seaheat_status copy_to_peer(queue *self, void *to, int peer, const void *from, int number,
                                   size_t bytes, seaheat_error *error)
{
    return checked("a copy to its peer",
                   GPU(MemcpyPeerAsync)(to, peer, from, number, bytes, self->stream), error);
}

static seaheat_status add(queue *self, const float *first, const float *second, float *sums,
                          size_t count, seaheat_error *error)
{
    const unsigned blocks = (unsigned)divide_up(count / 4, BLOCK_THREADS);
    LAUNCH(add_vectors, blocks, BLOCK_THREADS, 0, self->stream, (const float4 *)first,
           (const float4 *)second, (float4 *)sums, count / 4);
    return checked("launching the vector add", GPU(GetLastError)(), error);
}

/* The nominal clock rate is good enough for a time-out, though not for a measurement. */
static seaheat_status count_patience(const mailboxes *end, long long *ticks, seaheat_error *error)
{
    int number = 0;
    int kilohertz = 0;
    GPU_TRY("asking for its number", GPU(GetDevice)(&number));
    GPU_TRY("asking for its clock", GPU(DeviceGetAttribute)(&kilohertz, CLOCK_KILOHERTZ, number));
    *ticks = (long long)(end->timeout_seconds * 1e3 * kilohertz);
    return SEAHEAT_OK;
}

static seaheat_status echo(queue *self, const mailboxes *end, seaheat_error *error)
{
    long long patience;
    TRY(count_patience(end, &patience, error));
    LAUNCH(echo_messages, 1, BLOCK_THREADS, 0, self->stream, *end, patience);
    return checked("launching the echo", GPU(GetLastError)(), error);
}

struct stopwatch {
    GPU(Event_t) start = NULL;
    GPU(Event_t) stop = NULL;

    ~stopwatch()
    {
        if (start) {
            (void)GPU(EventDestroy)(start);
        }
        if (stop) {
            (void)GPU(EventDestroy)(stop);
        }
    }
};

static seaheat_status ping(queue *self, const mailboxes *end, ping_outcome *outcome,
                           uint64_t *ticks, double *seconds, seaheat_error *error)
{
    long long patience;
    const unsigned threads = (unsigned)size_min(end->words, BLOCK_THREADS);
    stopwatch watch;
    float milliseconds = 0;
    TRY(count_patience(end, &patience, error));
    GPU_TRY("creating an event", GPU(EventCreate)(&watch.start));
    GPU_TRY("creating an event", GPU(EventCreate)(&watch.stop));
    GPU_TRY("recording an event", GPU(EventRecord)(watch.start, self->stream));
    LAUNCH(ping_messages, 1, threads, 0, self->stream, *end, patience, outcome, ticks);
    GPU_TRY("launching the ping", GPU(GetLastError)());
    GPU_TRY("recording an event", GPU(EventRecord)(watch.stop, self->stream));
    GPU_TRY("the ping", GPU(EventSynchronize)(watch.stop));
    GPU_TRY("timing the ping", GPU(EventElapsedTime)(&milliseconds, watch.start, watch.stop));
    *seconds = milliseconds / 1e3;
    return SEAHEAT_OK;
}

static device_fault take_fault()
{
    const gpu_status status = last_failure;
    last_failure = GPU(Success);
    return fault_of(status);
}

const probe_calls *gpu_probes()
{
    static const probe_calls calls = {
        describe_runtime, describe_device, find_link, select_device, reach_peer,
        allocate_mailbox, copy_to_peer,    add,       echo,          ping,
        take_fault};
    return &calls;
}
