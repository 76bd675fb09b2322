#include "cf/decoding.h"

#include <float.h>
#include <string.h>

#include "backend/cpu/wide.h"
#include "base/numbers.h"

const decoding decoding_to_doubles = {
    {SAMPLE_FLOAT64, -DBL_MAX, DBL_MAX, NAN, 1, 0}, UNPACK, false};

static bool same_missing(const value_coding *a, const value_coding *b)
{
    bool same = a->type == b->type && a->low == b->low && a->high == b->high &&
                a->marker_count == b->marker_count;
    for (int i = 0; same && i < a->marker_count; i++) {
        same = a->markers[i] == b->markers[i];
    }
    return same;
}

/* Back ends take a range and one marker. An int16 job also needs a value to write for missing. */
static bool encode_as_stored(const value_coding *coding, sample_encoding *encoding)
{
    double marker = coding->marker_count == 1 ? coding->markers[0] : NAN;
    sample_type type = coding->type == STORED_FLOAT32 ? SAMPLE_FLOAT32 : SAMPLE_FLOAT64;
    if (coding->type == STORED_INT16) {
        type = SAMPLE_INT16;
        if (isnan(marker)) {
            marker = coding->low > INT16_MIN    ? INT16_MIN
                     : coding->high < INT16_MAX ? INT16_MAX
                                                : NAN;
        }
    }
    *encoding =
        (sample_encoding){type, coding->low, coding->high, marker, coding->scale, coding->offset};
    return coding->marker_count <= 1 &&
           (type == SAMPLE_INT16 ? !isnan(marker) : !is_integer(coding->type));
}

/* Whether float32 holds every unpacked value: each is a multiple of some power of two, and less
 * than 2^24 times that. */
static bool unpacks_to_float32(const value_coding *file)
{
    if (!is_integer(file->type)) {
        return file->type == STORED_FLOAT32 && !is_packed(file);
    }
    const double largest = fmax(-file->low, file->high) * fabs(file->scale) + fabs(file->offset);
    const double unit = ldexp(1, ilogb(fmax(largest, 1)) + 1 - FLT_MANT_DIG);
    return stored_bytes(file->type) <= sizeof(float) && largest < FLT_MAX &&
           fmod(file->scale, unit) == 0 && fmod(file->offset, unit) == 0;
}

static decoding unpack_each(const value_coding *const *files, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!unpacks_to_float32(files[i])) {
            return decoding_to_doubles;
        }
    }
    return (decoding){{SAMPLE_FLOAT32, -FLT_MAX, FLT_MAX, NAN, 1, 0}, .conversion = UNPACK};
}

decoding choose_decoding(const value_coding *const *files, size_t count)
{
    const value_coding *first = files[0];
    bool share_missing = true;
    bool fit_float32 = true;
    for (size_t i = 0; i < count; i++) {
        const value_coding *file = files[i];
        const bool shares_packing = file->scale == first->scale && file->offset == first->offset;
        if (!shares_packing || (is_packed(file) && !is_integer(file->type))) {
            return unpack_each(files, count);
        }
        share_missing &= same_missing(file, first);
        fit_float32 &= file->type == STORED_FLOAT32 || stored_bytes(file->type) <= 2;
    }
    decoding result = {.conversion = KEEP_STORED};
    if (share_missing && encode_as_stored(first, &result.encoding)) {
        return result;
    }
    const double limit = fit_float32 ? FLT_MAX : DBL_MAX;
    const sample_type type = fit_float32 ? SAMPLE_FLOAT32 : SAMPLE_FLOAT64;
    return (decoding){{type, -limit, limit, NAN, first->scale, first->offset},
                      .conversion = KEEP_PACKED};
}

enum {
    PIECE = 512
};

/* In one pass, on vectors: `type` is a constant where this is inlined. */
INLINE void convert(const decoding *how, const value_coding *file, sample_type type,
                    const void *restrict stored, size_t count, double *restrict values)
{
    const bool unpacks = how->conversion == UNPACK && is_packed(file);
    const double low = file->low;
    const double high = file->high;
    const double marker = file->marker_count > 0 ? file->markers[0] : NAN;
    const double scale = unpacks ? file->scale : 1;
    const double offset = unpacks ? file->offset : -0.0; /* which changes no zero's sign */
    for (size_t i = 0; i < count; i++) {
        const double number = sample_at(type, stored, i);
        const bool is_present = (number >= low) & (number <= high) & (number != marker);
        const double value = number * scale + offset;
        values[i] = is_present ? value : NAN;
    }
}

/* Leaves only the first marker for `convert` to heed. */
static void widen(const value_coding *file, const void *stored, size_t count, double *piece)
{
    stored_to_doubles(file->type, stored, count, piece);
    for (int which = 1; which < file->marker_count; which++) {
        const double marker = file->markers[which];
        for (size_t i = 0; i < count; i++) {
            piece[i] = piece[i] == marker ? NAN : piece[i];
        }
    }
}

/* From the end, since a sample is at least as wide as the stored value that it replaces. */
INLINE void decode_pieces(const decoding *how, const value_coding *file, char *values, size_t count)
{
    const size_t width = stored_bytes(file->type);
    union {
        int16_t shorts[PIECE];
        float floats[PIECE];
        double doubles[PIECE];
    } piece;
    double narrowed[PIECE];
    const bool is_wide = how->encoding.type == SAMPLE_FLOAT64;
    for (size_t end = count; end > 0;) {
        const size_t length = size_min(end, PIECE);
        end -= length;
        const char *stored = values + end * width;
        double *samples = is_wide ? (double *)values + end : narrowed;
        if (file->type == STORED_INT16 && file->marker_count <= 1) {
            convert(how, file, SAMPLE_INT16, memcpy(piece.shorts, stored, length * width), length,
                    samples);
        } else if (file->type == STORED_FLOAT32 && file->marker_count <= 1) {
            convert(how, file, SAMPLE_FLOAT32, memcpy(piece.floats, stored, length * width), length,
                    samples);
        } else {
            widen(file, stored, length, piece.doubles);
            convert(how, file, SAMPLE_FLOAT64, piece.doubles, length, samples);
        }
        for (size_t i = 0; i < (is_wide ? 0 : length); i++) {
            ((float *)values)[end + i] = (float)narrowed[i];
        }
    }
}

WITH_WIDE_VECTORS void decode_widely(const decoding *how, const value_coding *file, void *values,
                                     size_t count)
{
    decode_pieces(how, file, values, count);
}

void decode(const decoding *how, const value_coding *file, void *values, size_t count)
{
    if (how->conversion != KEEP_STORED && how->has_wide_vectors) {
        decode_widely(how, file, values, count);
    } else if (how->conversion != KEEP_STORED) {
        decode_pieces(how, file, values, count);
    }
}

void fill_missing(const sample_encoding *encoding, void *samples, size_t first, size_t count)
{
    if (encoding->type != SAMPLE_INT16) {
        const size_t width = sample_bytes(encoding->type);
        memset((char *)samples + first * width, 0xff, count * width); /* a NaN of either width */
        return;
    }
    const int16_t marker = (int16_t)encoding->marker;
    for (size_t i = first; i < first + count; i++) {
        ((int16_t *)samples)[i] = marker;
    }
}
