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

/* Returns from a function that has an `error` unless `call` succeeds. A failure is also fetched,
 * or the runtime would blame it on the next launch. */
#define GPU_TRY(what, call)                                                                        \
    do {                                                                                           \
        const gpu_status gpu_tried = (call);                                                       \
        if (gpu_tried != GPU(Success)) {                                                           \
            (void)GPU(GetLastError)();                                                             \
            return PLUGIN_FAIL(error, "%s failed: %s", what, GPU(GetErrorString)(gpu_tried));      \
        }                                                                                          \
    } while (0)

#endif
