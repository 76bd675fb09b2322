/* What differs between CUDA and HIP for the probes alone. */
#ifndef SEAHEAT_BACKEND_GPU_VENDOR_FACTS_H
#define SEAHEAT_BACKEND_GPU_VENDOR_FACTS_H

#include <string.h>

#include "backend/gpu/vendor.h"

#include "backend/device/probes.h"

#ifdef __HIP__
#define TOOLKIT_VERSION HIP_VERSION
#define VERSION_MAJOR_UNIT 10000000
#define VERSION_MINOR_UNIT 100000

/* clock64 has only 20 bits on RDNA3. Toolkits too old for such cards may not tell the rate of
 * wall_clock64. */
#if HIP_VERSION >= 50500000
#define read_ticks wall_clock64
#define CLOCK_KILOHERTZ hipDeviceAttributeWallClockRate
#else
#define read_ticks clock64
#define CLOCK_KILOHERTZ hipDeviceAttributeClockRate
#endif

/* Ordinary allocations are coherent only between kernels. */
#define pin_mailbox(memory, bytes) hipHostMalloc(memory, bytes, hipHostMallocCoherent)

static inline seaheat_status allocate_device_mailbox(void **memory, size_t bytes,
                                                     seaheat_error *error)
{
    const hipError_t status = hipExtMallocWithFlags(memory, bytes, hipDeviceMallocFinegrained);
    if (status != hipSuccess) {
        return PLUGIN_FAIL(error,
                           "allocating fine-grained memory failed: %s; cards that PCIe joins have "
                           "it only with HSA_FORCE_FINE_GRAIN_PCIE=1 in the environment",
                           note_failure(status));
    }
    return SEAHEAT_OK;
}

/* The name goes on with features, as in "gfx906:sramecc+:xnack-". */
static inline void name_architecture(const gpu_properties *card, char *name, size_t size)
{
    snprintf(name, size, "%.*s", (int)strcspn(card->gcnArchName, ":"), card->gcnArchName);
}

static inline peer_link name_link(int number, int peer)
{
    /* Values of hsa_amd_link_info_type_t, whose header not every toolkit puts on the path. */
    const uint32_t pcie = 2;
    const uint32_t xgmi = 4;
    uint32_t type = 0;
    uint32_t hops = 0;
    if (hipExtGetLinkTypeAndHopCount(number, peer, &type, &hops) != hipSuccess) {
        (void)hipGetLastError();
        return PEER_UNNAMED;
    }
    return type == xgmi ? PEER_XGMI : type == pcie ? PEER_PCIE : PEER_UNNAMED;
}

#else
#include <dlfcn.h>

#define TOOLKIT_VERSION CUDART_VERSION
#define VERSION_MAJOR_UNIT 1000
#define VERSION_MINOR_UNIT 10
#define read_ticks clock64
#define CLOCK_KILOHERTZ cudaDevAttrClockRate

#define pin_mailbox(memory, bytes) cudaHostAlloc(memory, bytes, cudaHostAllocMapped)
#define allocate_device_mailbox(memory, bytes, error)                                              \
    checked("allocating a mailbox", cudaMalloc(memory, bytes), error)

static inline void name_architecture(const gpu_properties *card, char *name, size_t size)
{
    snprintf(name, size, "sm_%d%d", card->major, card->minor);
}

/* The calls of NVML, which comes with the driver and so cannot be linked. 0 is success. */
struct nvml_calls {
    int (*start)();
    int (*find_card)(const char *pci_address, void **card);
    int (*peer_status)(void *card, void *peer, int capability, int *status);
    int (*stop)();
};

static inline bool load_nvml(nvml_calls *calls)
{
    static void *const library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return false;
    }
    *(void **)&calls->start = dlsym(library, "nvmlInit_v2");
    *(void **)&calls->find_card = dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2");
    *(void **)&calls->peer_status = dlsym(library, "nvmlDeviceGetP2PStatus");
    *(void **)&calls->stop = dlsym(library, "nvmlShutdown");
    return calls->start && calls->find_card && calls->peer_status && calls->stop;
}

static inline bool find_nvml_card(const nvml_calls *calls, int number, void **card)
{
    char address[32];
    return cudaDeviceGetPCIBusId(address, sizeof address, number) == cudaSuccess &&
           calls->find_card(address, card) == 0;
}

/* The CUDA runtime does not say what joins two cards. */
static inline peer_link name_link(int number, int peer)
{
    const int nvlink_capability = 2;
    nvml_calls calls;
    if (!load_nvml(&calls) || calls.start() != 0) {
        return PEER_UNNAMED;
    }
    void *cards[2];
    int status = 0;
    const bool is_known = find_nvml_card(&calls, number, &cards[0]) &&
                          find_nvml_card(&calls, peer, &cards[1]) &&
                          calls.peer_status(cards[0], cards[1], nvlink_capability, &status) == 0;
    calls.stop();
    return !is_known ? PEER_UNNAMED : status == 0 ? PEER_NVLINK : PEER_PCIE;
}
#endif

static inline device_fault fault_of(gpu_status status)
{
    switch (status) {
    case GPU(Success):
        return FAULT_NONE;
    case GPU(ErrorInsufficientDriver):
#if !defined(__HIP__) && CUDART_VERSION >= 11010
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorUnsupportedPtxVersion:
#endif
        return FAULT_DRIVER;
    case GPU(ErrorNoDevice):
        return FAULT_NO_DEVICE;
    case GPU_OUT_OF_MEMORY:
        return FAULT_MEMORY;
    case GPU(ErrorInvalidDeviceFunction):
#ifdef __HIP__
    case hipErrorNoBinaryForGpu:
        return FAULT_NO_CODE;
    case hipErrorECCNotCorrectable:
#else
    case cudaErrorNoKernelImageForDevice:
        return FAULT_NO_CODE;
    case cudaErrorDevicesUnavailable:
        return FAULT_BUSY;
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
#endif
        return FAULT_HARDWARE;
    default:
        return FAULT_UNKNOWN;
    }
}

#endif
