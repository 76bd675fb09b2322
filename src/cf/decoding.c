#include "cf/decoding.h"

#include <float.h>
#include <string.h>

#include "base/numbers.h"

const decoding decoding_to_doubles = {{SAMPLE_FLOAT64, -DBL_MAX, DBL_MAX, NAN, 1, 0}, UNPACK};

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

decoding choose_decoding(const value_coding *const *files, size_t count)
{
    const value_coding *first = files[0];
    bool share_missing = true;
    bool fit_float32 = true;
    for (size_t i = 0; i < count; i++) {
        const value_coding *file = files[i];
        const bool shares_packing = file->scale == first->scale && file->offset == first->offset;
        if (!shares_packing || (is_packed(file) && !is_integer(file->type))) {
            return decoding_to_doubles;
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
    return (decoding){{type, -limit, limit, NAN, first->scale, first->offset}, KEEP_PACKED};
}

void decode(const decoding *how, const value_coding *file, void *values, size_t count)
{
    if (how->conversion == KEEP_STORED) {
        return;
    }
    /* From the end, since a sample is at least as wide as the stored value that it replaces. */
    double piece[512];
    for (size_t end = count; end > 0;) {
        const size_t length = size_min(end, COUNT_OF(piece));
        end -= length;
        stored_to_doubles(file->type, (char *)values + end * stored_bytes(file->type), length,
                          piece);
        mark_missing(file, piece, length);
        if (how->conversion == UNPACK) {
            unpack_values(file, piece, length);
        }
        if (how->encoding.type == SAMPLE_FLOAT64) {
            memcpy((double *)values + end, piece, length * sizeof(double));
        } else {
            for (size_t i = 0; i < length; i++) {
                ((float *)values)[end + i] = (float)piece[i];
            }
        }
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
