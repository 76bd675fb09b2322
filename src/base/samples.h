/* Samples: the values of a job in the one type that its readers write and its back end reads. */
#ifndef SEAHEAT_BASE_SAMPLES_H
#define SEAHEAT_BASE_SAMPLES_H

#include <stddef.h>

typedef enum {
    SAMPLE_INT16,
    SAMPLE_FLOAT32,
    SAMPLE_FLOAT64
} sample_type;

/* A sample is present when low <= sample <= high and sample != marker, and then stands for
 * sample * scale + offset. The type holds low, high and marker exactly; low and high are finite,
 * and the marker of a floating-point type may be NaN. The scale may be negative. */
typedef struct {
    sample_type type;
    double low;
    double high;
    double marker;
    double scale;
    double offset;
} sample_encoding;

static inline size_t sample_bytes(sample_type type)
{
    return (size_t)2 << type;
}

#endif
