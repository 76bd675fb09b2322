/* The chunk indexes that have a place for every chunk that a dataset's limits allow. The places are
 * in C order, but an unlimited axis comes first. */
#include "base/numbers.h"
#include "storage/hdf5/index_walk.h"

enum {
    PREFIX_BYTES = 6, /* a signature, a version, and whether entries are filtered */
    BLOCK_PREFIX_BYTES = PREFIX_BYTES + 8, /* with the header's address */
    MOST_BITS = 48                         /* of a number of places, so that no length overflows */
};

typedef struct {
    index_walk *walk;
    uint64_t address; /* of the header */
    size_t entry_bytes;
    uint64_t page_bits;  /* a page has two to this power of entries */
    size_t offset_bytes; /* by which an extensible array's blocks say where they start */
    uint64_t allowance;  /* bytes left to fetch: parts that do not overlap fit into the file */
    uint64_t next;       /* the place that is read next */
} array_walk;

static uint64_t count_places(const array_layout *layout)
{
    uint64_t count = 1;
    for (int axis = 0; axis < layout->rank; axis++) {
        count = capped_product(count, layout->place.indexing.most_across[axis]);
    }
    return count;
}

/* Passes over a chunk that lies beyond the extent. */
static seaheat_status add_place(index_walk *walk, uint64_t number, chunk_entry entry,
                                uint64_t offset)
{
    const placement *place = &walk->layout->place;
    const uint32_t *across = place->indexing.most_across;
    uint64_t position[MAX_RANK] = {0};
    for (int axis = walk->layout->rank - 1; axis >= 0; axis--) {
        position[axis] = across[axis] > 0 ? number % across[axis] : 0;
        number /= size_max(across[axis], 1);
    }
    for (int axis = 0; axis < walk->layout->rank; axis++) {
        position[axis] = across[axis] > 0 ? position[axis] : number;
        if (position[axis] >= divide_up(place->extent[axis], place->chunk[axis])) {
            return SEAHEAT_OK;
        }
    }
    return add_chunk(walk, position, entry, offset);
}

seaheat_status walk_implicit(index_walk *walk, uint64_t address)
{
    const uint64_t count = count_places(walk->layout);
    const size_t bytes = walk->chunk_bytes;
    TRY(parser_check_end(&walk->p, walk->layout->name, address, capped_product(count, bytes)));
    TRY(expect_chunks(walk, count));
    for (uint64_t i = 0; i < count; i++) {
        TRY(add_place(walk, i, (chunk_entry){address + i * bytes, bytes, 0}, address));
    }
    return SEAHEAT_OK;
}

/* ---- What both arrays have ----------------------------------------------------------------- */

static seaheat_status fetch_part(array_walk *self, const char *signature, uint64_t address,
                                 uint64_t bytes, cursor *part)
{
    index_walk *walk = self->walk;
    parser_forget(&walk->p);
    TRY(fetch_checked(&walk->p, "chunk index", signature, address, bytes, part));
    const bool is_ours =
        !*signature || (take_number(part, 1) == 0 &&
                        take_number(part, 1) == walk->layout->place.indexing.is_filtered);
    if (!is_ours || bytes > self->allowance) {
        return CORRUPT_INDEX(walk, address);
    }
    self->allowance -= bytes;
    return SEAHEAT_OK;
}

/* Gives the `bytes` that follow the block's prefix. */
static seaheat_status fetch_block(array_walk *self, const char *signature, uint64_t address,
                                  uint64_t bytes, cursor *block)
{
    TRY(fetch_part(self, signature, address, BLOCK_PREFIX_BYTES + self->offset_bytes + bytes,
                   block));
    const bool is_ours = take_number(block, 8) == self->address;
    skip_bytes(block, self->offset_bytes);
    return is_ours ? SEAHEAT_OK : CORRUPT_INDEX(self->walk, address);
}

/* Leaves the header after the length of an entry. */
static seaheat_status begin_array(index_walk *walk, const char *signature, uint64_t address,
                                  size_t header_bytes, array_walk *self, cursor *head)
{
    *self = (array_walk){walk, address, .allowance = walk->p.opened.bytes};
    TRY(fetch_part(self, signature, address, header_bytes, head));
    self->entry_bytes = take_number(head, 1);
    if (self->entry_bytes < sizeof address) {
        return CORRUPT_INDEX(walk, address);
    }
    return expect_chunks(walk, walk->p.opened.bytes / self->entry_bytes);
}

static seaheat_status add_entries(array_walk *self, cursor entries)
{
    for (; entries.left > 0; self->next++) {
        chunk_entry entry;
        TRY(read_entry(self->walk, take_part(&entries, self->entry_bytes), &entry));
        if (entry.address != NO_ADDRESS) {
            TRY(add_place(self->walk, self->next, entry, entries.offset));
        }
    }
    return SEAHEAT_OK;
}

static uint64_t count_pages(const array_walk *self, uint64_t entries)
{
    const uint64_t pages = ((entries - 1) >> self->page_bits) + 1;
    return pages > 1 ? pages : 0;
}

/* Pages follow their block, each with a checksum. `written` has a bit for each, from `first_bit`.
 */
static seaheat_status add_pages(array_walk *self, cursor block, uint64_t entries,
                                const uint8_t *written, uint64_t first_bit)
{
    uint64_t address = block.offset + block.left + CHECKSUM_BYTES;
    for (uint64_t bit = first_bit; entries > 0; bit++) {
        const uint64_t count = size_min(entries, (uint64_t)1 << self->page_bits);
        if (written[bit / 8] & 0x80 >> bit % 8) {
            cursor page;
            TRY(fetch_part(self, "", address, count * self->entry_bytes, &page));
            TRY(add_entries(self, page));
        } else {
            self->next += count;
        }
        address += count * self->entry_bytes + CHECKSUM_BYTES;
        entries -= count;
    }
    return SEAHEAT_OK;
}

/* ---- Fixed arrays -------------------------------------------------------------------------- */

seaheat_status walk_fixed_array(index_walk *walk, uint64_t address)
{
    array_walk self;
    cursor head;
    TRY(begin_array(walk, "FAHD", address, PREFIX_BYTES + 2 + 2 * 8, &self, &head));
    self.page_bits = take_number(&head, 1);
    const uint64_t entries = take_number(&head, 8);
    const uint64_t data_address = take_number(&head, 8);
    if (data_address == NO_ADDRESS) {
        return SEAHEAT_OK;
    }
    if (self.page_bits > MOST_BITS || entries >> MOST_BITS != 0 ||
        entries != count_places(walk->layout)) {
        return CORRUPT_INDEX(walk, address);
    }
    const uint64_t pages = count_pages(&self, entries);
    cursor block;
    TRY(fetch_block(&self, "FADB", data_address,
                    pages > 0 ? divide_up(pages, 8) : entries * self.entry_bytes, &block));
    if (pages == 0) {
        return add_entries(&self, block);
    }
    TRY(keep_bytes(&walk->p, &walk->branches, &block));
    return add_pages(&self, block, entries, block.next, 0);
}

/* ---- Extensible arrays --------------------------------------------------------------------- */

/* Their data blocks come in rows. From row to row, the blocks' length and their number take turns
 * to double. */
typedef struct {
    uint64_t blocks;
    uint64_t entries; /* in each */
    uint64_t pages;   /* in each */
} block_row;

static seaheat_status add_data_blocks(array_walk *self, block_row row, cursor *addresses,
                                      const uint8_t *written_pages)
{
    for (uint64_t i = 0; i < row.blocks; i++) {
        const uint64_t address = take_number(addresses, 8);
        if (address == NO_ADDRESS) {
            self->next += row.entries;
            continue;
        }
        cursor block;
        TRY(fetch_block(self, "EADB", address, row.pages > 0 ? 0 : row.entries * self->entry_bytes,
                        &block));
        TRY(row.pages > 0 ? add_pages(self, block, row.entries, written_pages, i * row.pages)
                          : add_entries(self, block));
    }
    return SEAHEAT_OK;
}

static seaheat_status add_secondary_block(array_walk *self, block_row row, uint64_t address)
{
    if (address == NO_ADDRESS) {
        self->next += row.blocks * row.entries;
        return SEAHEAT_OK;
    }
    const uint64_t bitmap_bytes = row.blocks * divide_up(row.pages, 8);
    cursor block;
    TRY(fetch_block(self, "EASB", address, bitmap_bytes + 8 * row.blocks, &block));
    TRY(keep_bytes(&self->walk->p, &self->walk->branches, &block));
    const cursor written_pages = take_part(&block, bitmap_bytes);
    return add_data_blocks(self, row, &block, written_pages.next);
}

static bool is_power_of_two(uint64_t number)
{
    return __builtin_popcountll(number) == 1;
}

seaheat_status walk_extensible_array(index_walk *walk, uint64_t address)
{
    array_walk self;
    cursor head;
    TRY(begin_array(walk, "EAHD", address, PREFIX_BYTES + 6 + 7 * 8, &self, &head));
    const uint64_t place_bits = take_number(&head, 1);
    const uint64_t own_entries = take_number(&head, 1); /* of the index block */
    const uint64_t least_entries = take_number(&head, 1);
    const uint64_t least_blocks = take_number(&head, 1); /* of a secondary block */
    self.page_bits = take_number(&head, 1);
    skip_bytes(&head, 6 * 8); /* statistics */
    const uint64_t index_address = take_number(&head, 8);
    if (index_address == NO_ADDRESS) {
        return SEAHEAT_OK;
    }
    if (place_bits > MOST_BITS || self.page_bits > MOST_BITS || !is_power_of_two(least_entries) ||
        !is_power_of_two(least_blocks)) {
        return CORRUPT_INDEX(walk, address);
    }
    /* The index block points to the data blocks of the first rows, which have no pages. */
    const int rows = 1 + (int)place_bits - __builtin_ctzll(least_entries);
    const int own_rows = 2 * __builtin_ctzll(least_blocks);
    if (rows < own_rows || count_pages(&self, least_entries * least_blocks) > 0) {
        return CORRUPT_INDEX(walk, address);
    }
    const uint64_t addresses = 2 * (least_blocks - 1) + (uint64_t)(rows - own_rows);
    cursor block;
    TRY(fetch_block(&self, "EAIB", index_address, own_entries * self.entry_bytes + 8 * addresses,
                    &block));
    TRY(keep_bytes(&walk->p, &walk->branches, &block));
    walk->may_be_unordered = walk->layout->place.indexing.most_across[0] > 0;
    TRY(add_entries(&self, take_part(&block, own_entries * self.entry_bytes)));
    self.offset_bytes = divide_up(place_bits, 8);
    for (int i = 0; i < rows; i++) {
        const uint64_t entries = least_entries << (i + 1) / 2;
        const block_row row = {(uint64_t)1 << i / 2, entries,
                               i < own_rows ? 0 : count_pages(&self, entries)};
        TRY(i < own_rows ? add_data_blocks(&self, row, &block, NULL)
                         : add_secondary_block(&self, row, take_number(&block, 8)));
    }
    return SEAHEAT_OK;
}
