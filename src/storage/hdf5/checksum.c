#include "storage/hdf5/checksum.h"

#include "base/numbers.h"

static inline uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

static inline uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

static inline void absorb(uint32_t state[3], const uint8_t *bytes)
{
    state[0] += word_at(bytes);
    state[1] += word_at(bytes + 4);
    state[2] += word_at(bytes + 8);
}

/* Bob Jenkins's lookup3 hash, from a seed of 0, of at least one byte. */
uint32_t lookup3(const uint8_t *bytes, size_t count)
{
    enum {
        ROUND_BYTES = 12
    };
    static const int stirs[] = {4, 6, 8, 16, 19, 4};
    static const int folds[] = {14, 11, 25, 16, 4, 14, 24};
    const uint32_t start = 0xdeadbeef + (uint32_t)count;
    uint32_t state[3] = {start, start, start};
    for (; count > ROUND_BYTES; count -= ROUND_BYTES, bytes += ROUND_BYTES) {
        absorb(state, bytes);
        for (size_t i = 0; i < COUNT_OF(stirs); i++) {
            uint32_t *third = &state[(i + 2) % 3];
            state[i % 3] = (state[i % 3] - *third) ^ rotate(*third, stirs[i]);
            *third += state[(i + 1) % 3];
        }
    }
    uint8_t last[ROUND_BYTES] = {0};
    memcpy(last, bytes, count);
    absorb(state, last);
    for (size_t i = 0; i < COUNT_OF(folds); i++) {
        const uint32_t from = state[(i + 1) % 3];
        state[(i + 2) % 3] = (state[(i + 2) % 3] ^ from) - rotate(from, folds[i]);
    }
    return state[2];
}

seaheat_status check_metadata(parser *p, const char *what, cursor bytes, uint32_t stated)
{
    if (CHECKSUMS_COUNT && lookup3(bytes.next, bytes.left) != stated) {
        return DAMAGED(p->error, p->opened.file, "%s at byte %llu fails its checksum", what,
                       (unsigned long long)bytes.offset);
    }
    return SEAHEAT_OK;
}

seaheat_status fetch_checked(parser *p, const char *what, const char *signature, uint64_t offset,
                             uint64_t bytes, cursor *result)
{
    cursor whole;
    TRY(parser_fetch(p, offset, capped_sum(bytes, CHECKSUM_BYTES), &whole));
    const cursor covered = take_part(&whole, bytes);
    *result = covered;
    if (!take_signature(result, signature)) {
        return CORRUPT(p, what, offset);
    }
    return check_metadata(p, what, covered, (uint32_t)take_number(&whole, CHECKSUM_BYTES));
}

/* Two running sums of big-endian 16-bit words, modulo 65535. */
bool fletcher32_holds(const uint8_t *bytes, size_t count)
{
    enum {
        MODULUS = 65535,
        BYTES_WITHOUT_OVERFLOW = 1 << 20
    };
    uint64_t sum = 0;
    uint64_t sum_of_sums = 0;
    for (size_t i = 0; i + 1 < count;) {
        for (const size_t end = size_min(i + BYTES_WITHOUT_OVERFLOW, count - 1); i < end; i += 2) {
            sum += (uint64_t)bytes[i] << 8 | bytes[i + 1];
            sum_of_sums += sum;
        }
        sum %= MODULUS;
        sum_of_sums %= MODULUS;
    }
    if (count % 2 == 1) {
        sum += (uint64_t)bytes[count - 1] << 8;
        sum_of_sums += sum;
    }
    const uint32_t stated = word_at(bytes + count);
    return !CHECKSUMS_COUNT || ((stated & 0xffff) % MODULUS == sum % MODULUS &&
                                (stated >> 16) % MODULUS == sum_of_sums % MODULUS);
}
