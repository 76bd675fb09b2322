/* Deflate's blocks (RFC 1951). All lanes keep the same state, and share the work on bytes. */
#ifndef SEAHEAT_KERNEL_INFLATE_BLOCKS_H
#define SEAHEAT_KERNEL_INFLATE_BLOCKS_H

#include "kernel/inflate/chunks.h"
#include "kernel/inflate/codes.h"

enum {
    MAIN_QUICK_BITS = 9,
    DISTANCE_QUICK_BITS = 8
};

/* A wave's shared memory. Under 6 KB, 32 waves fit a multiprocessor of an H100. */
typedef struct {
    uint32_t window[WINDOW_WORDS];
    meaning main_quick[1 << MAIN_QUICK_BITS];
    meaning main_sorted[MAIN_SYMBOLS];
    code_range main_ranges[LONGEST_CODE + 1];
    meaning distance_quick[1 << DISTANCE_QUICK_BITS];
    meaning distance_sorted[DISTANCE_SYMBOLS];
    code_range distance_ranges[LONGEST_CODE + 1];
    uint8_t lengths[MAIN_SYMBOLS + DISTANCE_SYMBOLS];
} inflater_memory;

typedef struct {
    bit_reader input;
    inflater_memory *shared;
    uint8_t *output;
    uint32_t size;
    uint32_t done;
} inflater;

INLINE code_table main_table(inflater_memory *shared)
{
    const code_table table = {MAIN_ALPHABET, MAIN_QUICK_BITS, shared->main_quick,
                              shared->main_sorted, shared->main_ranges};
    return table;
}

/* The lengths' code lies there until the distances' is known. */
INLINE code_table small_table(inflater_memory *shared, alphabet letters)
{
    const code_table table = {letters, DISTANCE_QUICK_BITS, shared->distance_quick,
                              shared->distance_sorted, shared->distance_ranges};
    return table;
}

INLINE chunk_status copy_stored_block(inflater *self)
{
    bit_reader *input = &self->input;
    input->at += -input->at % 8;
    const uint32_t length = take_bits(input, 16);
    if (length + take_bits(input, 16) != 0xffff) {
        return CHUNK_BAD_BLOCK;
    }
    const uint32_t first = next_byte(input);
    input->at += 8 * length;
    if (has_overrun(input)) {
        return CHUNK_CUT_SHORT;
    }
    if (length > self->size - self->done) {
        return CHUNK_WRONG_SIZE;
    }
    const uint8_t *from = input->bytes + first;
    uint8_t *to = self->output + self->done;
    for (uint32_t i = own_lane(); i < length; i += WAVE_LANES) {
        to[i] = from[i];
    }
    self->done += length;
    return CHUNK_OK;
}

INLINE void set_lengths(uint8_t *lengths, uint32_t first, uint32_t end, uint32_t length)
{
    ROLLED
    for (uint32_t symbol = first + own_lane(); symbol < end; symbol += WAVE_LANES) {
        lengths[symbol] = (uint8_t)length;
    }
}

INLINE void set_fixed_lengths(uint8_t *lengths)
{
    set_lengths(lengths, 0, 144, 8);
    set_lengths(lengths, 144, 256, 9);
    set_lengths(lengths, 256, 280, 7);
    set_lengths(lengths, 280, MAIN_SYMBOLS, 8);
    set_lengths(lengths, MAIN_SYMBOLS, MAIN_SYMBOLS + DISTANCE_SYMBOLS, 5);
}

/* 16, 17, 18 and 0, and then from 8 outwards: 8, 7, 9, 6 ... */
INLINE uint32_t length_symbol_at(uint32_t place)
{
    if (place < 4) {
        return (16 + place) % LENGTH_SYMBOLS;
    }
    return place % 2 == 0 ? 6 + place / 2 : 9 - place / 2;
}

INLINE bool read_length_code(inflater *self, const code_table *table)
{
    const uint32_t given = 4 + take_bits(&self->input, 4);
    for (uint32_t place = own_lane(); place < LENGTH_SYMBOLS; place += WAVE_LANES) {
        self->shared->lengths[length_symbol_at(place)] =
            (uint8_t)(place < given ? low_bits(peek_bits(&self->input, 3 * place), 3) : 0);
    }
    self->input.at += 3 * given;
    return build_table(table, self->shared->lengths, LENGTH_SYMBOLS);
}

/* As in libdeflate 1.14, the last repeat may go beyond the last symbol. */
INLINE chunk_status read_lengths(inflater *self, uint32_t symbols)
{
    bit_reader *input = &self->input;
    const code_table table = small_table(self->shared, LENGTH_ALPHABET);
    if (!read_length_code(self, &table)) {
        return CHUNK_BAD_BLOCK;
    }
    for (uint32_t first = 0, length = 0; first < symbols;) {
        if (!keep_up(input)) {
            return CHUNK_CUT_SHORT;
        }
        const meaning code = look_up_quickly(&table, peek_bits(input, 0));
        const uint32_t symbol = base_of(code);
        if (symbol == 16 && first == 0) {
            return CHUNK_BAD_BLOCK;
        }
        input->at += all_bits_of(code);
        const uint32_t end = first + (symbol < 16    ? 1
                                      : symbol == 16 ? 3 + take_bits(input, 2)
                                      : symbol == 17 ? 3 + take_bits(input, 3)
                                                     : 11 + take_bits(input, 7));
        length = symbol < 16 ? symbol : symbol == 16 ? length : 0;
        set_lengths(self->shared->lengths, first, end < symbols ? end : symbols, length);
        first = end;
    }
    return CHUNK_OK;
}

INLINE chunk_status prepare_codes(inflater *self, bool are_fixed)
{
    uint8_t *lengths = self->shared->lengths;
    const uint32_t main_symbols = are_fixed ? MAIN_SYMBOLS + 0U : 257 + take_bits(&self->input, 5);
    const uint32_t distances = are_fixed ? DISTANCE_SYMBOLS + 0U : 1 + take_bits(&self->input, 5);
    if (are_fixed) {
        set_fixed_lengths(lengths);
    } else {
        const chunk_status status = read_lengths(self, main_symbols + distances);
        if (status != CHUNK_OK) {
            return status;
        }
    }
    const code_table main_codes = main_table(self->shared);
    const code_table distance_codes = small_table(self->shared, DISTANCE_ALPHABET);
    return build_table(&main_codes, lengths, main_symbols) &&
                   build_table(&distance_codes, lengths + main_symbols, distances)
               ? CHUNK_OK
               : CHUNK_BAD_BLOCK;
}

/* A match that overlaps itself repeats its first `distance` bytes, so no lane waits for another. */
INLINE void copy_match(uint8_t *output, uint32_t place, uint32_t length, uint32_t distance)
{
    const uint32_t source = place - distance;
    wave_barrier();
    if (distance >= length) {
        ROLLED
        for (uint32_t i = own_lane(); i < length; i += WAVE_LANES) {
            output[place + i] = output[source + i];
        }
    } else if (distance == 1) {
        const uint8_t repeated = output[source];
        ROLLED
        for (uint32_t i = own_lane(); i < length; i += WAVE_LANES) {
            output[place + i] = repeated;
        }
    } else {
        ROLLED
        for (uint32_t i = own_lane(); i < length; i += WAVE_LANES) {
            output[place + i] = output[source + i % distance];
        }
    }
}

INLINE chunk_status decode_match(inflater *self, uint32_t length)
{
    const code_table table = small_table(self->shared, DISTANCE_ALPHABET);
    const uint32_t bits = peek_bits(&self->input, 0);
    const meaning code = look_up(&table, bits);
    const uint32_t distance = number_of(code, bits);
    self->input.at += all_bits_of(code);
    if (length > self->size - self->done) {
        return CHUNK_WRONG_SIZE;
    }
    if (distance > self->done) {
        return CHUNK_BAD_BLOCK;
    }
    copy_match(self->output, self->done, length, distance);
    self->done += length;
    return CHUNK_OK;
}

/* Most symbols of measured data are the low bytes of its values. Those are noise, so nearly all
 * have codes of 8 bits. Each lane therefore decodes a symbol as if the lanes before it had such
 * literals, and a step takes all up to the first that has not. */
INLINE chunk_status decode_symbols(inflater *self)
{
    const code_table table = main_table(self->shared);
    const uint32_t lane = own_lane();
    const lane_set last_lane = (lane_set)1 << (WAVE_LANES - 1);
    while (keep_up(&self->input)) {
        const uint32_t own_bits = peek_bits(&self->input, 8 * lane);
        const meaning own = look_up_quickly(&table, own_bits);
        const uint32_t run = lowest_lane(wave_vote((uint8_t)own != (IS_LITERAL | 8)) | last_lane);
        const uint32_t bits = from_lane(own_bits, run);
        const meaning code = resolve(&table, from_lane(own, run), bits);
        const uint32_t literals = run + ((code & IS_LITERAL) != 0);
        if (literals > self->size - self->done) {
            return CHUNK_WRONG_SIZE;
        }
        if (lane < literals) {
            self->output[self->done + lane] = (uint8_t)base_of(lane < run ? own : code);
        }
        self->done += literals;
        self->input.at += 8 * run + all_bits_of(code);
        if (code & IS_LITERAL) {
            continue;
        }
        if (code & IS_END) {
            return CHUNK_OK;
        }
        const chunk_status status = decode_match(self, number_of(code, bits));
        if (status != CHUNK_OK) {
            return status;
        }
    }
    return CHUNK_CUT_SHORT;
}

INLINE chunk_status inflate_block(inflater *self)
{
    enum {
        STORED,
        FIXED,
        DYNAMIC
    };
    const uint32_t kind = take_bits(&self->input, 2);
    if (kind == STORED) {
        return copy_stored_block(self);
    }
    const chunk_status status =
        kind <= DYNAMIC ? prepare_codes(self, kind == FIXED) : CHUNK_BAD_BLOCK;
    return status == CHUNK_OK ? decode_symbols(self) : status;
}

INLINE chunk_status inflate_blocks(inflater *self)
{
    chunk_status status = CHUNK_OK;
    for (bool is_last = false; !is_last && status == CHUNK_OK;) {
        if (!keep_up(&self->input)) {
            return CHUNK_CUT_SHORT;
        }
        is_last = take_bits(&self->input, 1);
        status = inflate_block(self);
    }
    if (has_overrun(&self->input)) {
        return CHUNK_CUT_SHORT;
    }
    return status == CHUNK_OK && self->done != self->size ? CHUNK_WRONG_SIZE : status;
}

#endif
