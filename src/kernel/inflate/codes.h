/* Deflate's Huffman codes, as tables in shared memory. */
#ifndef SEAHEAT_KERNEL_INFLATE_CODES_H
#define SEAHEAT_KERNEL_INFLATE_CODES_H

#include "kernel/inflate/bits.h"

enum {
    LONGEST_CODE = 15,
    END_SYMBOL = 256,
    MAIN_SYMBOLS = 288,
    DISTANCE_SYMBOLS = 32,
    LENGTH_SYMBOLS = 19
};

typedef enum {
    MAIN_ALPHABET, /* literals, the block's end, and the lengths of matches */
    DISTANCE_ALPHABET,
    LENGTH_ALPHABET /* for the lengths of the other two's codes */
} alphabet;

/* What a code stands for. From the lowest byte on: its bits with the extra ones that follow, and
 * two flags; its own bits; and in two bytes the number to which the extra bits add. */
typedef uint32_t meaning;

enum {
    IS_LITERAL = 0x20,
    IS_END = 0x40,
    LONG_CODE = 0 /* in a quick table */
};

INLINE uint32_t all_bits_of(meaning code)
{
    return code % 32;
}

INLINE uint32_t base_of(meaning code)
{
    return code >> 16;
}

/* `bits` begin with the code. */
INLINE uint32_t number_of(meaning code, uint32_t bits)
{
    return base_of(code) + (low_bits(bits, all_bits_of(code)) >> (code >> 8) % 32);
}

INLINE meaning make_meaning(uint32_t base, uint32_t bits, uint32_t extra_bits)
{
    return base << 16 | bits << 8 | (bits + extra_bits);
}

/* Lengths and distances count up from `least`, in steps that double after each `group` symbols. */
INLINE meaning graded_meaning(uint32_t rank, uint32_t group, uint32_t least, uint32_t bits)
{
    if (rank < group) {
        return make_meaning(least + rank, bits, 0);
    }
    const uint32_t extra_bits = rank / group - 1;
    return make_meaning(least + ((group + rank % group) << extra_bits), bits, extra_bits);
}

/* As in libdeflate, the last two symbols of matches, which the format leaves unused, mean the same
 * as the one before them. */
INLINE meaning meaning_of(alphabet letters, uint32_t symbol, uint32_t bits)
{
    if (letters == LENGTH_ALPHABET) {
        return make_meaning(symbol, bits, 0);
    }
    if (letters == DISTANCE_ALPHABET) {
        return graded_meaning(symbol < 29 ? symbol : 29, 2, 1, bits);
    }
    if (symbol <= END_SYMBOL) {
        return make_meaning(symbol, bits, 0) | (symbol == END_SYMBOL ? IS_END : IS_LITERAL);
    }
    return symbol < 285 ? graded_meaning(symbol - 257, 4, 3, bits) : make_meaning(258, bits, 0);
}

/* The codes of one length. Padded to LONGEST_CODE bits, they are the numbers from the end of the
 * shorter ones up to `end`. */
typedef struct {
    uint32_t end;
    uint32_t shift; /* from a code to its place among the sorted */
} code_range;

typedef struct {
    alphabet letters;
    uint32_t quick_bits;
    meaning *quick; /* by a stream's next bits */
    meaning *sorted;
    code_range *ranges; /* by length */
} code_table;

/* LONG_CODE unless the code that `bits` begin with is at most `longest` bits long. */
INLINE meaning search_code(const code_table *self, uint32_t bits, uint32_t shortest,
                           uint32_t longest)
{
    const uint32_t padded = reverse_bits(bits) >> (32 - LONGEST_CODE);
    ROLLED
    for (uint32_t length = shortest; length <= longest; length++) {
        if (padded < self->ranges[length].end) {
            return self->sorted[(padded >> (LONGEST_CODE - length)) + self->ranges[length].shift];
        }
    }
    return LONG_CODE;
}

INLINE meaning look_up_quickly(const code_table *self, uint32_t bits)
{
    return self->quick[low_bits(bits, self->quick_bits)];
}

/* Completes look_up_quickly. */
INLINE meaning resolve(const code_table *self, meaning quick, uint32_t bits)
{
    return quick != LONG_CODE ? quick : search_code(self, bits, self->quick_bits + 1, LONGEST_CODE);
}

INLINE meaning look_up(const code_table *self, uint32_t bits)
{
    return resolve(self, look_up_quickly(self, bits), bits);
}

/* Appends the symbols of that length to the `placed` that are sorted, and returns their number. */
INLINE uint32_t sort_symbols(const code_table *self, const uint8_t *lengths, uint32_t symbols,
                             uint32_t length, uint32_t placed)
{
    uint32_t count = 0;
    ROLLED
    for (uint32_t first = 0; first < symbols; first += WAVE_LANES) {
        const uint32_t symbol = first + own_lane();
        const bool is_taken = symbol < symbols && lengths[symbol] == length;
        const lane_set taken = wave_vote(is_taken);
        if (is_taken) {
            const uint32_t before = count_lanes(taken & (((lane_set)1 << own_lane()) - 1));
            self->sorted[placed + count + before] = meaning_of(self->letters, symbol, length);
        }
        count += count_lanes(taken);
    }
    return count;
}

/* Fails unless every string of bits begins with just one code. Like libdeflate it also takes a lone
 * code of one bit, or none at all; either bit is then that symbol, or symbol 0. */
INLINE bool build_table(const code_table *self, const uint8_t *lengths, uint32_t symbols)
{
    const uint32_t whole = 1 << LONGEST_CODE;
    uint32_t placed = 0;
    uint32_t end = 0;
    wave_barrier();
    ROLLED
    for (uint32_t length = 1; length <= LONGEST_CODE; length++) {
        const uint32_t count = sort_symbols(self, lengths, symbols, length, placed);
        const uint32_t shift = placed - (end >> (LONGEST_CODE - length));
        placed += count;
        end += count << (LONGEST_CODE - length);
        if (own_lane() == 0) {
            self->ranges[length].end = end;
            self->ranges[length].shift = shift;
        }
    }
    if (end != whole && (placed > 1 || end != placed * whole / 2)) {
        return false;
    }
    wave_barrier();
    ROLLED
    for (uint32_t bits = own_lane(); bits < 1U << self->quick_bits; bits += WAVE_LANES) {
        self->quick[bits] = placed == 0   ? meaning_of(self->letters, 0, 1)
                            : placed == 1 ? self->sorted[0]
                                          : search_code(self, bits, 1, self->quick_bits);
    }
    wave_barrier();
    return true;
}

#endif
