/* One device in host memory. Work waits in its stream until it is awaited, so that a missing wait
 * gives wrong numbers here as it might on a card. */
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/numbers.h"
#include "lanes.h"

#define DEVICE_BYTES GIB
#define ALIGNMENT 256
#define MOST_GRID_ROWS 65535

struct host_stream {
    std::deque<std::function<void()>> waiting;
    size_t done = 0;
};

struct host_event {
    host_stream *stream;
    size_t place;
    long long ticks;
};

struct allocation {
    size_t bytes;
    char *mapping;
    size_t mapped_bytes;
};

typedef std::map<const char *, allocation> allocations;
typedef std::lock_guard<std::recursive_mutex> guard;

/* Of all below, and of the lanes. cmocka jumps out of a kernel that crashes, and goes on with it
 * held. */
static std::recursive_mutex lock;
static host_stream default_stream;
static std::set<host_stream *> streams = {&default_stream};
static allocations on_device;
static allocations pinned;
static size_t used_bytes;
static bool has_crashed;

static thread_local hipError_t last_error;

static hipError_t fail(hipError_t status)
{
    return last_error = status;
}

static hipError_t require(bool condition)
{
    return condition ? hipSuccess : fail(hipErrorInvalidValue);
}

hipError_t hipGetLastError()
{
    const hipError_t status = last_error;
    last_error = hipSuccess;
    return status;
}

const char *hipGetErrorString(hipError_t status)
{
    return status == hipErrorLaunchFailure          ? "threads wait for others that never come"
           : status == hipErrorInvalidConfiguration ? "no card takes that grid"
           : status == hipErrorOutOfMemory          ? "out of memory"
                                                    : "invalid argument";
}

hipError_t hipRuntimeGetVersion(int *version)
{
    *version = HIP_VERSION;
    return hipSuccess;
}

hipError_t hipDriverGetVersion(int *version)
{
    return hipRuntimeGetVersion(version);
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = 1;
    return hipSuccess;
}

hipError_t hipGetDevice(int *number)
{
    *number = 0;
    return hipSuccess;
}

hipError_t hipSetDevice(int number)
{
    return require(number == 0);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int number)
{
    *properties = {"Stand-in", "host", 1, warpSize, DEVICE_BYTES, 0};
    return require(number == 0);
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t which, int number)
{
    const int clock_kilohertz = 1000000;
    *value = which == hipDeviceAttributeWarpSize ? warpSize : clock_kilohertz;
    return require(number == 0);
}

hipError_t hipDeviceGetPCIBusId(char *address, int size, int number)
{
    snprintf(address, size, "ffff:00:00.0");
    return require(number == 0);
}

/* It has no peers. */
hipError_t hipDeviceCanAccessPeer(int *can_reach, int, int)
{
    *can_reach = 0;
    return hipSuccess;
}

hipError_t hipDeviceEnablePeerAccess(int, unsigned)
{
    return fail(hipErrorInvalidValue);
}

hipError_t hipExtGetLinkTypeAndHopCount(int, int, uint32_t *, uint32_t *)
{
    return fail(hipErrorInvalidValue);
}

static hipError_t work_until(host_stream *stream, size_t end)
{
    for (; stream->done < end && !stream->waiting.empty() && !has_crashed; stream->done++) {
        stream->waiting.front()();
        stream->waiting.pop_front();
    }
    return has_crashed ? fail(hipErrorLaunchFailure) : hipSuccess;
}

static host_stream *or_default(hipStream_t stream)
{
    return stream ? stream : &default_stream;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned)
{
    const guard held(lock);
    streams.insert(*stream = new host_stream);
    return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    const guard held(lock);
    const hipError_t status = work_until(stream, SIZE_MAX);
    streams.erase(stream);
    delete stream;
    return status;
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    const guard held(lock);
    return work_until(or_default(stream), SIZE_MAX);
}

hipError_t hipDeviceSynchronize()
{
    const guard held(lock);
    hipError_t status = hipSuccess;
    for (host_stream *stream : streams) {
        status = work_until(stream, SIZE_MAX);
    }
    return status;
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    *event = new host_event{&default_stream, 0, 0};
    return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned)
{
    return hipEventCreate(event);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    const hipError_t status = hipEventSynchronize(event);
    delete event;
    return status;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    const guard held(lock);
    event->stream = or_default(stream);
    event->stream->waiting.push_back([=] { event->ticks = wall_clock64(); });
    event->place = event->stream->done + event->stream->waiting.size();
    return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    const guard held(lock);
    return work_until(event->stream, event->place);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    *milliseconds = (float)(stop->ticks - start->ticks) / 1e6F;
    return require(start->ticks > 0 && stop->ticks > 0);
}

void queue_kernel(dim3 blocks, dim3 threads, hipStream_t stream, std::function<void()> kernel)
{
    const size_t count = (size_t)threads.x * threads.y * threads.z;
    if (count == 0 || count > MOST_BLOCK_THREADS || blocks.x == 0 || blocks.y == 0 ||
        blocks.y > MOST_GRID_ROWS) {
        fail(hipErrorInvalidConfiguration);
        return;
    }
    const guard held(lock);
    or_default(stream)->waiting.push_back(
        [=] { has_crashed = !run_kernel(blocks, threads, kernel); });
}

/* It starts as rubbish, and ends as near to a forbidden page as its alignment allows. */
static hipError_t allocate(allocations *known, void **memory, size_t bytes)
{
    const size_t page = (size_t)getpagesize();
    const size_t room = round_up(bytes, page);
    char *mapping = (char *)mmap(NULL, room + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, room, PROT_READ | PROT_WRITE) != 0) {
        return fail(hipErrorOutOfMemory);
    }
    char *start = mapping + room - round_up(bytes, ALIGNMENT);
    (*known)[start] = {bytes, mapping, room + page};
    *memory = memset(start, 0x41, bytes);
    return hipSuccess;
}

static hipError_t release(allocations *known, const void *memory)
{
    const auto found = known->find((const char *)memory);
    if (found == known->end()) {
        return fail(hipErrorInvalidValue);
    }
    used_bytes -= known == &on_device ? found->second.bytes : 0;
    munmap(found->second.mapping, found->second.mapped_bytes);
    known->erase(found);
    return hipSuccess;
}

static bool is_on_device(const void *memory, size_t bytes)
{
    auto after = on_device.upper_bound((const char *)memory);
    if (after == on_device.begin()) {
        return false;
    }
    const auto &holder = *--after;
    return (const char *)memory + bytes <= holder.first + holder.second.bytes;
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    const guard held(lock);
    *free_bytes = DEVICE_BYTES - used_bytes;
    *total_bytes = DEVICE_BYTES;
    return hipSuccess;
}

hipError_t hipMalloc(void **memory, size_t bytes)
{
    const guard held(lock);
    if (bytes > DEVICE_BYTES - used_bytes || allocate(&on_device, memory, bytes) != hipSuccess) {
        return fail(hipErrorOutOfMemory);
    }
    used_bytes += bytes;
    return hipSuccess;
}

/* As on a card on PCIe. */
hipError_t hipExtMallocWithFlags(void **memory, size_t bytes, unsigned)
{
    return getenv("HSA_FORCE_FINE_GRAIN_PCIE") ? hipMalloc(memory, bytes)
                                               : fail(hipErrorOutOfMemory);
}

hipError_t hipHostMalloc(void **memory, size_t bytes, unsigned)
{
    const guard held(lock);
    return allocate(&pinned, memory, bytes);
}

hipError_t hipFree(void *memory)
{
    const guard held(lock);
    return release(&on_device, memory);
}

hipError_t hipHostFree(void *memory)
{
    const guard held(lock);
    return release(&pinned, memory);
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *facts, const void *memory)
{
    const guard held(lock);
    *facts = {0, memory};
    return require(is_on_device(memory, 1));
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    const guard held(lock);
    if (bytes > 0 && (is_on_device(to, bytes) != (kind != hipMemcpyDeviceToHost) ||
                      is_on_device(from, bytes) != (kind != hipMemcpyHostToDevice))) {
        return fail(hipErrorInvalidValue);
    }
    or_default(stream)->waiting.push_back([=] { memcpy(to, from, bytes); });
    return hipSuccess;
}

hipError_t hipMemcpyPeerAsync(void *to, int, const void *from, int, size_t bytes,
                              hipStream_t stream)
{
    return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}
