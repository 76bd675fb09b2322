/* Their codes have any shape: up to 15 bits deep, lone or empty. They use the symbols that the
 * format reserves, and repeat lengths across the two codes and beyond their end. */
#include "inflate/odd_streams.h"

#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "inflate/verdict.h"

enum {
    END = 256,
    MOST_SYMBOLS = 288
};

typedef struct {
    uint64_t *random;
    uint8_t *bytes;
    bool may_break_rule;
    size_t bits;
    size_t plain_bytes;
} writer;

typedef struct {
    size_t symbols;
    uint8_t lengths[MOST_SYMBOLS];
} code;

static size_t draw(writer *self, size_t low, size_t high)
{
    return random_between(self->random, low, high);
}

static void put_bits(writer *self, size_t value, size_t count)
{
    for (size_t i = 0; i < count; i++, self->bits++) {
        self->bytes[self->bits / 8] |= (uint8_t)((value >> i & 1) << self->bits % 8);
    }
}

/* A code is the share of all strings of bits that those before it take. */
static void put_symbol(writer *self, const code *from, size_t symbol)
{
    const size_t length = from->lengths[symbol];
    size_t before = 0;
    size_t others = 0;
    for (size_t i = 0; i < from->symbols; i++) {
        const size_t theirs = from->lengths[i];
        others += theirs > 0 && i != symbol;
        before += theirs > 0 && theirs + (i >= symbol) <= length ? 1U << (length - theirs) : 0;
    }
    if (others == 0) {
        put_bits(self, HOST_IS_LENIENT ? draw(self, 0, 1) : 0, 1);
        return;
    }
    for (size_t bit = length; bit-- > 0;) {
        put_bits(self, before >> bit, 1);
    }
}

/* Gives the symbols that are marked with a length a complete code, by splitting leaves. */
static void draw_lengths(writer *self, code *result, uint8_t longest)
{
    uint8_t *leaves[MOST_SYMBOLS];
    size_t count = 0;
    const bool goes_deep = draw(self, 0, 2) == 0;
    for (uint8_t *own = result->lengths; own < result->lengths + result->symbols; own++) {
        if (*own == 0) {
            continue;
        }
        *own = 1;
        if (count > 1) {
            size_t split = goes_deep ? count - 1 : draw(self, 0, count - 1);
            while (*leaves[split] == longest) {
                split = draw(self, 0, count - 1);
            }
            *own = ++*leaves[split];
        }
        leaves[count++] = own;
    }
}

static code draw_code(writer *self, size_t symbols)
{
    static const double shares[] = {0, 0.03, 0.3, 1, 1};
    const double share = shares[draw(self, 0, COUNT_OF(shares) - 1)];
    code result = {.symbols = symbols};
    for (size_t i = 0; i < symbols; i++) {
        result.lengths[i] = i == END || random_unit(self->random) < share;
    }
    draw_lengths(self, &result, 15);
    return result;
}

static void put_lengths(writer *self, const code *small, const uint8_t *lengths, size_t count)
{
    for (size_t i = 0; i < count;) {
        size_t run = 1;
        while (i + run < count && lengths[i + run] == lengths[i]) {
            run++;
        }
        run += HOST_IS_LENIENT && i + run == count ? draw(self, 0, 12) : 0;
        const bool repeats = i > 0 ? lengths[i - 1] == lengths[i] : self->may_break_rule;
        if (lengths[i] == 0 && run >= 11) {
            run = draw(self, 11, size_min(run, 138));
            put_symbol(self, small, 18);
            put_bits(self, run - 11, 7);
        } else if (repeats && run >= 3) {
            run = draw(self, 3, size_min(run, 6));
            put_symbol(self, small, 16);
            put_bits(self, run - 3, 2);
        } else if (lengths[i] == 0 && run >= 3) {
            put_symbol(self, small, 17);
            put_bits(self, run - 3, 3);
        } else {
            run = 1;
            put_symbol(self, small, lengths[i]);
        }
        i += run;
    }
}

static void put_codes(writer *self, const code *main_code, const code *distances)
{
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[2 * MOST_SYMBOLS];
    const size_t count = main_code->symbols + distances->symbols;
    memcpy(lengths, main_code->lengths, main_code->symbols);
    memcpy(lengths + main_code->symbols, distances->lengths, distances->symbols);
    code small = {COUNT_OF(order), {[16] = 1, 1, 1}};
    for (size_t i = 0; i < count; i++) {
        small.lengths[lengths[i]] = 1;
    }
    draw_lengths(self, &small, 7);
    size_t given = COUNT_OF(order);
    while (small.lengths[order[given - 1]] == 0) {
        given--;
    }
    put_bits(self, main_code->symbols - 257, 5);
    put_bits(self, distances->symbols - 1, 5);
    put_bits(self, given - 4, 4);
    for (size_t i = 0; i < given; i++) {
        put_bits(self, small.lengths[order[i]], 3);
    }
    put_lengths(self, &small, lengths, count);
}

/* The first that has a code, from a random one on. 0 where none has. */
static size_t draw_symbol(writer *self, const code *from)
{
    const size_t first = draw(self, 0, MOST_SYMBOLS) * from->symbols / (MOST_SYMBOLS + 1);
    for (size_t i = first; i < first + from->symbols; i++) {
        if (from->lengths[i % from->symbols]) {
            return i % from->symbols;
        }
    }
    return 0;
}

/* Its extra bits are drawn blindly, so it is left out if its distance might be too long. */
static void put_match(writer *self, const code *main_code, size_t symbol, const code *distances)
{
    const size_t far = draw_symbol(self, distances);
    const size_t far_bits = far < 4 ? 0 : size_min(far, 29) / 2 - 1;
    const size_t bits = symbol < 265 || symbol >= 285 ? 0 : (symbol - 261) / 4;
    const bool bends_format = symbol > 285 || far > 29 || distances->lengths[far] == 0;
    if ((size_t)4 << far_bits > self->plain_bytes || (bends_format && !HOST_IS_LENIENT)) {
        return;
    }
    put_symbol(self, main_code, symbol);
    put_bits(self, draw(self, 0, 31), bits);
    put_symbol(self, distances, far);
    put_bits(self, draw(self, 0, 8191), far_bits);
    self->plain_bytes += symbol >= 285 ? 258 : (size_t)3 << bits;
}

static void put_coded_block(writer *self, bool is_fixed)
{
    code main_code = draw_code(self, is_fixed           ? 288
                                     : draw(self, 0, 1) ? 288
                                                        : draw(self, 257, 288));
    code distances = draw_code(self, is_fixed ? 32 : draw(self, 1, 32));
    if (is_fixed) {
        for (size_t i = 0; i < main_code.symbols; i++) {
            main_code.lengths[i] = i < 144 || i >= 280 ? 8 : i < END ? 9 : 7;
        }
        memset(distances.lengths, 5, distances.symbols);
    } else {
        put_codes(self, &main_code, &distances);
    }
    /* Enough long matches for the farthest distances. */
    const bool runs_long = main_code.lengths[285] && draw(self, 0, 7) == 0;
    for (size_t left = runs_long ? 200 : draw(self, 0, 100); left > 0; left--) {
        const size_t symbol = runs_long && left % 8 ? 285 : draw_symbol(self, &main_code);
        if (symbol < END) {
            put_symbol(self, &main_code, symbol);
            self->plain_bytes++;
        } else if (symbol > END) {
            put_match(self, &main_code, symbol, &distances);
        }
    }
    put_symbol(self, &main_code, END);
}

static void put_stored_block(writer *self)
{
    const size_t length = draw(self, 0, 1) ? draw(self, 0, 3) : draw(self, 0, 1500);
    put_bits(self, draw(self, 0, 255), -self->bits % 8);
    put_bits(self, length | ~length << 16, 32);
    for (size_t i = 0; i < length; i++) {
        put_bits(self, draw(self, 0, 255), 8);
    }
    self->plain_bytes += length;
}

size_t write_odd_stream(uint64_t *random, uint8_t *bytes, bool may_break_rule)
{
    writer self = {random, bytes, may_break_rule, 0, 0};
    const size_t header = draw(&self, 0, 7) << 12 | 0x800 | draw(&self, 0, 3) << 6;
    put_bits(&self, header >> 8, 8);
    put_bits(&self, header + (31 - header % 31) % 31, 8);
    for (size_t left = draw(&self, 1, 4); left > 0; left--) {
        const size_t kind = size_min(draw(&self, 0, 3), 2);
        put_bits(&self, kind << 1 | (left == 1), 3);
        if (kind == 0) {
            put_stored_block(&self);
        } else {
            put_coded_block(&self, kind == 1);
        }
    }
    const size_t adler_bytes = 4;
    return divide_up(self.bits, 8) + adler_bytes + (draw(&self, 0, 3) ? 0 : draw(&self, 1, 9));
}
