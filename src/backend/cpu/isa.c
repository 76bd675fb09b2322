#include "backend/cpu/isa.h"

#include <string.h>

#include "backend/cpu/searcher.h"
#include "base/numbers.h"

#define BY_SAMPLE_TYPE(name) name##_16, name##_32, name##_64

#define DECLARE_KERNELS(isa)                                                                       \
    cpu_kernel BY_SAMPLE_TYPE(sweep_##isa);                                                        \
    cpu_smoother smooth_##isa;                                                                     \
    extern const strip_searcher search_##isa;                                                      \
    cpu_deriver derive_##isa;                                                                      \
    cpu_yearly_kernel BY_SAMPLE_TYPE(yearly_##isa)

#define KERNELS_OF(isa)                                                                            \
    .kernels = {BY_SAMPLE_TYPE(sweep_##isa)}, .smooth = smooth_##isa, .search = &search_##isa,     \
    .derive = derive_##isa, .yearly_kernels = {BY_SAMPLE_TYPE(yearly_##isa)}

DECLARE_KERNELS(portable);

#ifdef __x86_64__
#include <cpuid.h>

DECLARE_KERNELS(avx2);
DECLARE_KERNELS(avx512);
#define ON_X86(isa) KERNELS_OF(isa)

/* Up to GCC 12, __builtin_cpu_supports finds no features on a Hygon processor. */
static int widest_vector_bytes(void)
{
    const unsigned avx_state = 0x06;
    const unsigned avx512_state = 0xe6;
    const unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | (unsigned)bit_AVX512VL;
    unsigned eax;
    unsigned ebx;
    unsigned ecx;
    unsigned edx;
    __cpuid(1, eax, ebx, ecx, edx);
    if (!(ecx & bit_OSXSAVE) || !(ecx & bit_AVX) || __get_cpuid_max(0, NULL) < 7) {
        return 16;
    }
    unsigned saved_state;
    __asm__ volatile("xgetbv" : "=a"(saved_state), "=d"(edx) : "c"(0));
    __cpuid_count(7, 0, eax, ebx, ecx, edx);
    if ((saved_state & avx_state) != avx_state || !(ebx & bit_AVX2)) {
        return 16;
    }
    return (saved_state & avx512_state) == avx512_state && (ebx & avx512) == avx512 ? 64 : 32;
}
#else
#define ON_X86(isa) .search = NULL

static int widest_vector_bytes(void)
{
    return 16;
}
#endif

static const instruction_set widest_first[] = {
    {"avx512", 64, ON_X86(avx512)},
    {"avx2", 32, ON_X86(avx2)},
    {"portable", 16, KERNELS_OF(portable)},
};

seaheat_status isa_find(const char *name, const instruction_set **found, seaheat_error *error)
{
    const int widest = widest_vector_bytes();
    for (size_t i = 0; i < COUNT_OF(widest_first); i++) {
        const instruction_set *isa = &widest_first[i];
        const bool is_at_hand = isa->vector_bytes <= widest;
        if (name ? strcmp(name, isa->name) != 0 : !is_at_hand) {
            continue;
        }
        if (!is_at_hand) {
            return FAIL(error, SEAHEAT_ERROR_BACKEND,
                        "this processor lacks %s; leave out --isa to take the best that it has",
                        name);
        }
        *found = isa;
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_USAGE, "--isa is \"%s\", but must be avx512, avx2 or portable",
                name);
}
