#include "backend/odd_samples.h"

#include <float.h>
#include <math.h>

#include "backend/cpu/wide.h"

sample_limits limits_of(const sample_encoding *declared, value_range possible)
{
    const double one = (possible.low - declared->offset) / declared->scale;
    const double other = (possible.high - declared->offset) / declared->scale;
    const double low = fmax(fmin(one, other), declared->low);
    const double high = fmin(fmax(one, other), declared->high);
    if (low > high) {
        return (sample_limits){*declared, 1, 0};
    }
    if (declared->type == SAMPLE_INT16) {
        return (sample_limits){*declared, ceil(low), floor(high)};
    }
    return declared->type == SAMPLE_FLOAT32 ? (sample_limits){*declared, (float)low, (float)high}
                                            : (sample_limits){*declared, low, high};
}

/* Without a valid range, a first look that leaves it out halves the work. With one, the fill value
 * may lie outside it and be no marker. The flag is chosen, not converted, and is as wide as a
 * sample, so that the loop fills whole vectors. */
#define DEFINE_SEARCH(name, type, flag_type, lowest)                                               \
    INLINE bool name(const sample_limits *limits, const type *samples, size_t count)               \
    {                                                                                              \
        flag_type may_have = limits->declared.low > (lowest);                                      \
        for (size_t i = 0, end = may_have ? 0 : count; i < end; i++) {                             \
            may_have |= MAY_BE_ODD_AS(type, limits, samples[i]) ? (flag_type)-1 : (flag_type)0;    \
        }                                                                                          \
        flag_type found = 0;                                                                       \
        for (size_t i = 0, end = may_have ? count : 0; i < end; i++) {                             \
            found |= IS_ODD_AS(type, limits, samples[i]) ? (flag_type)-1 : (flag_type)0;           \
        }                                                                                          \
        return found;                                                                              \
    }
DEFINE_SEARCH(search_int16, int16_t, int16_t, INT16_MIN)
DEFINE_SEARCH(search_float32, float, int32_t, -FLT_MAX)
DEFINE_SEARCH(search_float64, double, int64_t, -DBL_MAX)

INLINE bool search(const sample_limits *limits, const void *samples, size_t count)
{
    const sample_type type = limits->declared.type;
    return type == SAMPLE_INT16     ? search_int16(limits, samples, count)
           : type == SAMPLE_FLOAT32 ? search_float32(limits, samples, count)
                                    : search_float64(limits, samples, count);
}

WITH_WIDE_VECTORS bool search_widely(const sample_limits *limits, const void *samples, size_t count)
{
    return search(limits, samples, count);
}

WITH_WIDEST_VECTORS bool search_most_widely(const sample_limits *limits, const void *samples,
                                            size_t count)
{
    return search(limits, samples, count);
}

bool has_odd_sample(const instruction_set *isa, const sample_limits *limits, const void *samples,
                    size_t count)
{
    return has_widest_vectors(isa) ? search_most_widely(limits, samples, count)
           : has_wide_vectors(isa) ? search_widely(limits, samples, count)
                                   : search(limits, samples, count);
}
