/* All that differs between CUDA and HIP. GPU(Malloc) is cudaMalloc or hipMalloc. */
#ifndef SEAHEAT_BACKEND_GPU_VENDOR_H
#define SEAHEAT_BACKEND_GPU_VENDOR_H

#ifdef __HIP__
#include <hip/hip_runtime.h>

#define GPU(name) hip##name
#define TOOLKIT "ROCm or DTK"
#define ARCHITECTURE_OPTION "SEAHEAT_HIP_ARCHITECTURES"
#define gpu_pin(memory, bytes) hipHostMalloc(memory, bytes, hipHostMallocDefault)
#define gpu_unpin hipHostFree
#define GPU_OUT_OF_MEMORY hipErrorOutOfMemory
typedef hipDeviceProp_t gpu_properties;
typedef hipPointerAttribute_t gpu_pointer_facts;

#define LAUNCH hipLaunchKernelGGL
#define read_once(address) (*(address))

/* A compute unit's 64 KB would hold next to nothing of its threads' scratch. */
#define USES_SHARED_MEMORY false

static inline hipError_t allow_shared_memory(const void *, int, size_t *bytes)
{
    *bytes = 0;
    return hipSuccess;
}

#ifdef HAVE_ROCTX
#include <roctx.h>
#define push_range(name) roctxRangePushA(name)
#define pop_range() roctxRangePop()
#endif

#else
#include <cuda_runtime.h>

#define GPU(name) cuda##name
#define TOOLKIT "CUDA toolkit"
#define ARCHITECTURE_OPTION "SEAHEAT_CUDA_ARCHITECTURES"
#define gpu_pin(memory, bytes) cudaHostAlloc(memory, bytes, cudaHostAllocDefault)
#define gpu_unpin cudaFreeHost
#define GPU_OUT_OF_MEMORY cudaErrorMemoryAllocation
typedef cudaDeviceProp gpu_properties;
typedef cudaPointerAttributes gpu_pointer_facts;

#define LAUNCH(kernel, blocks, threads, shared_bytes, stream, ...)                                 \
    kernel<<<blocks, threads, shared_bytes, stream>>>(__VA_ARGS__)
#define read_once __ldcs
#define write_once __stcs

#define USES_SHARED_MEMORY true

/* Lets `kernel` have the most that leaves room for `blocks` on a multiprocessor. */
static inline cudaError_t allow_shared_memory(const void *kernel, int blocks, size_t *bytes)
{
    const int reserved_by_block = 1024;
    int device = 0;
    int total = 0;
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) {
        status =
            cudaDeviceGetAttribute(&total, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
    }
    if (status != cudaSuccess) {
        return status;
    }
    *bytes = total / blocks - reserved_by_block;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)*bytes);
}

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define push_range(name) nvtxRangePushA(name)
#define pop_range() nvtxRangePop()
#endif
#endif

#ifndef push_range
#define push_range(name) (void)(name)
#define pop_range() (void)0
#endif

#include "backend/device/plugin.h"

typedef GPU(Error_t) gpu_status;
typedef GPU(Stream_t) gpu_stream;

struct queue {
    gpu_stream stream;
    GPU(Event_t) marks[QUEUE_MARKS];
};

/* On this thread, for the probes. */
extern thread_local gpu_status last_failure;

/* Gives the runtime's words for a failure. It is also fetched, or the runtime would blame it on the
 * next launch. */
static inline const char *note_failure(gpu_status status)
{
    last_failure = status;
    (void)GPU(GetLastError)();
    return GPU(GetErrorString)(status);
}

static inline seaheat_status checked(const char *what, gpu_status status, seaheat_error *error)
{
    return status == GPU(Success) ? SEAHEAT_OK
                                  : PLUGIN_FAIL(error, "%s failed: %s", what, note_failure(status));
}

/* Returns from a function that has an `error` unless `call` succeeds. */
#define GPU_TRY(what, call) TRY(checked(what, call, error))

/* hipcc passes its arguments through a shell, which would take the quotes of a string. */
#define QUOTED(text) #text
#define AS_TEXT(macro) QUOTED(macro)

/* The sweep for each stored type. Any slab in device memory will do, land and all. */
typedef gpu_status gpu_kernel(gpu_stream stream, const sweep *side, const slab *samples,
                              const curves *result, void *scratch);
gpu_kernel sweep_gpu_16, sweep_gpu_32, sweep_gpu_64;

typedef gpu_status gpu_yearly_kernel(gpu_stream stream, const yearly_pools *order);
gpu_yearly_kernel sweep_gpu_16_yearly, sweep_gpu_32_yearly, sweep_gpu_64_yearly;

seaheat_status gpu_inflate(queue *self, const inflation *order, seaheat_error *error);
seaheat_status gpu_place(queue *self, const placing *order, seaheat_error *error);

const struct probe_calls *gpu_probes();

#endif
