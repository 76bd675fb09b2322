/* A strip's temperatures as whole hundredths of a degree Celsius, in which coral stress is exact.
 * Loops take whole strips, so that the compiler makes vectors of them. */
#ifndef SEAHEAT_KERNEL_CORAL_HUNDREDTHS_H
#define SEAHEAT_KERNEL_CORAL_HUNDREDTHS_H

#include "kernel/events/band.h"

enum {
    NO_HUNDREDTHS = -(1 << 30) /* less than any value */
};

/* One of the baseline's months. */
typedef struct {
    day_span days;
    int month; /* from 0 */
    int year;  /* from the baseline's first */
} baseline_month;

typedef struct {
    double freezing; /* these two are of the samples' scale */
    double per_kelvin;
    const baseline_month *months;
    int month_count;
    double reference_year; /* from the baseline's first */
    bool is_shifted;       /* the samples are int16, and hundredths once `shift` is added */
    int32_t shift;
} coral_method;

INLINE int32_t to_hundredths(double celsius)
{
    return (int32_t)(isnan(celsius) ? NO_HUNDREDTHS : floor(100 * celsius + 0.5));
}

/* The value where the condition holds, or else 0. Compilers make no vectors of `?:` here. */
INLINE int32_t only_if(bool condition, int32_t value)
{
    return -(int32_t)condition & value;
}

INLINE int32_t or_missing(bool is_missing, int32_t value)
{
    return only_if(is_missing, NO_HUNDREDTHS) | only_if(!is_missing, value);
}

/* `type` and `divides` are constants. */
INLINE void convert_day(const band *strip, const coral_method *method, sample_type type,
                        bool divides, const char *samples, int32_t *restrict values)
{
    const sample_encoding own = strip->encoding;
    const double freezing = method->freezing;
    const double per_kelvin = divides ? method->per_kelvin : 1;
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        const double sample = sample_at(type, samples, cell);
        const bool is_present = (sample >= own.low) & (sample <= own.high) & (sample != own.marker);
        const double celsius = (sample * own.scale + own.offset - freezing) / per_kelvin;
        const double rounded = floor(100 * celsius + 0.5);
        values[cell] = (int32_t)(is_present ? rounded : NO_HUNDREDTHS);
    }
}

INLINE void shift_day(const sample_encoding *encoding, int32_t shift, const int16_t *samples,
                      int32_t *restrict values)
{
    const int32_t low = (int32_t)encoding->low;
    const int32_t high = (int32_t)encoding->high;
    const int32_t marker = (int32_t)encoding->marker;
    for (size_t cell = 0; cell < STRIP_CELLS; cell++) {
        const int32_t sample = samples[cell];
        values[cell] =
            or_missing((sample < low) | (sample > high) | (sample == marker), sample + shift);
    }
}

INLINE void read_hundredths(const band *strip, const coral_method *method, int day,
                            int32_t *restrict values)
{
    const char *samples = samples_at(strip, day);
    for (size_t byte = 0; byte < strip->rows.row_bytes; byte += 64) {
        __builtin_prefetch(samples + strip->rows.block_bytes + byte);
    }
    if (method->is_shifted) {
        shift_day(&strip->encoding, method->shift, (const int16_t *)samples, values);
    } else if (method->per_kelvin != 1) {
        convert_day(strip, method, strip->encoding.type, true, samples, values);
    } else if (strip->encoding.type == SAMPLE_INT16) {
        convert_day(strip, method, SAMPLE_INT16, false, samples, values);
    } else if (strip->encoding.type == SAMPLE_FLOAT32) {
        convert_day(strip, method, SAMPLE_FLOAT32, false, samples, values);
    } else {
        convert_day(strip, method, SAMPLE_FLOAT64, false, samples, values);
    }
}

#endif
