/* Stands in for HIP's header, with as much as src/backend/gpu uses. The device is the host. */
#ifndef SEAHEAT_TESTS_STAND_IN_HIP_RUNTIME_H
#define SEAHEAT_TESTS_STAND_IN_HIP_RUNTIME_H

#include <functional>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define HIP_VERSION 60000000

/* The language, in lanes.cpp. */

#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static __attribute__((section("shared_memory")))

struct dim3 {
    unsigned x, y, z;

    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z)
    {
    }
};

struct float4 {
    float x, y, z, w;
};

inline float4 make_float4(float x, float y, float z, float w)
{
    return {x, y, z, w};
}

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
extern const int warpSize;

void __syncthreads();
int __syncthreads_or(int vote);
unsigned long long __ballot(int vote);
int __builtin_amdgcn_readlane(int value, int lane);
unsigned __brev(unsigned bits);
unsigned atomicMax(unsigned *place, unsigned value);
long long wall_clock64();

/* The runtime, in runtime.cpp. */

enum hipError_t {
    hipSuccess,
    hipErrorInvalidValue,
    hipErrorInvalidConfiguration,
    hipErrorLaunchFailure,
    hipErrorOutOfMemory,
    hipErrorInsufficientDriver,
    hipErrorNoDevice,
    hipErrorInvalidDeviceFunction,
    hipErrorNoBinaryForGpu,
    hipErrorECCNotCorrectable,
    hipErrorPeerAccessAlreadyEnabled
};

enum hipMemcpyKind {
    hipMemcpyHostToDevice,
    hipMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice
};

enum hipDeviceAttribute_t {
    hipDeviceAttributeWallClockRate,
    hipDeviceAttributeWarpSize
};

enum {
    hipHostMallocDefault,
    hipHostMallocCoherent,
    hipDeviceMallocFinegrained,
    hipStreamNonBlocking,
    hipEventDisableTiming
};

struct hipDeviceProp_t {
    char name[256];
    char gcnArchName[256];
    int multiProcessorCount;
    int warpSize;
    size_t totalGlobalMem;
    int l2CacheSize;
};

struct hipPointerAttribute_t {
    int device;
    const void *devicePointer;
};

typedef struct host_stream *hipStream_t;
typedef struct host_event *hipEvent_t;

hipError_t hipGetLastError();
const char *hipGetErrorString(hipError_t status);
hipError_t hipRuntimeGetVersion(int *version);
hipError_t hipDriverGetVersion(int *version);

hipError_t hipGetDeviceCount(int *count);
hipError_t hipGetDevice(int *number);
hipError_t hipSetDevice(int number);
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int number);
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t which, int number);
hipError_t hipDeviceGetPCIBusId(char *address, int size, int number);
hipError_t hipDeviceCanAccessPeer(int *can_reach, int number, int peer);
hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags);
hipError_t hipExtGetLinkTypeAndHopCount(int number, int peer, uint32_t *type, uint32_t *hops);

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes);
hipError_t hipMalloc(void **memory, size_t bytes);
hipError_t hipExtMallocWithFlags(void **memory, size_t bytes, unsigned flags);
hipError_t hipHostMalloc(void **memory, size_t bytes, unsigned flags);
hipError_t hipFree(void *memory);
hipError_t hipHostFree(void *memory);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *facts, const void *memory);
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream);
hipError_t hipMemcpyPeerAsync(void *to, int peer, const void *from, int number, size_t bytes,
                              hipStream_t stream);

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags);
hipError_t hipStreamDestroy(hipStream_t stream);
hipError_t hipStreamSynchronize(hipStream_t stream);
hipError_t hipDeviceSynchronize();
hipError_t hipEventCreate(hipEvent_t *event);
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t event);
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream);
hipError_t hipEventSynchronize(hipEvent_t event);
hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop);

void queue_kernel(dim3 blocks, dim3 threads, hipStream_t stream, std::function<void()> kernel);

template <typename... PARAMETERS, typename... ARGUMENTS>
void hipLaunchKernelGGL(void (*kernel)(PARAMETERS...), dim3 blocks, dim3 threads, size_t,
                        hipStream_t stream, ARGUMENTS... arguments)
{
    queue_kernel(blocks, threads, stream, [=] { kernel(arguments...); });
}

#endif
