/* Writing the index of each variable's chunks: a version 1 B-tree, as in section III.A.1 of the
 * HDF5 File Format Specification. HDF5 itself would take the chunks one by one, and in one process.
 *
 * netCDF-C has given the frame one chunk of each variable, and so a root. That is overwritten, the
 * other nodes go behind the chunks, and the superblock is told of the file's new end. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"
#include "output/netcdf/chunk_store.h"
#include "storage/hdf5/checksum.h"

enum {
    CHILDREN = 64, /* of a full node: HDF5's default, which netCDF-C keeps */
    NODE_HEAD_BYTES = 24,
    LONGEST_KEY = 8 + 8 * (FIELD_AXES + 1)
};

static const uint64_t no_node = UINT64_MAX;

typedef struct {
    const chunk_store *store;
    const uint64_t *addresses;
    int which;
    size_t first; /* chunk */
    size_t count;
    size_t node_bytes;
} tree;

/* The nodes of one height, which lie side by side. */
typedef struct {
    int height;
    size_t span; /* the chunks below each child */
    size_t children;
    uint64_t first_child; /* above height 0 */
    uint64_t address;
} tier;

static uint8_t *put(uint8_t *at, uint64_t number, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        *at++ = (uint8_t)(number >> 8 * i);
    }
    return at;
}

/* A chunk's length, no skipped filter, and its start along each axis and within a value. The key
 * after the last has that one's end. */
static uint8_t *put_key(uint8_t *at, const tree *self, size_t index)
{
    const file_set *set = self->store->set;
    const bool is_past = index >= self->count;
    const size_t number = self->first + (is_past ? self->count - 1 : index);
    const chunk_site site = locate_chunk(self->store, number);
    const grid *cells = &set->contents->cells;
    const size_t layer = site.area.first[ROWS] / layer_rows(cells);
    const size_t corner[FIELD_AXES] = {
        [STEPS] = site.step + is_past,
        [MEMBERS] = layer_index(cells, MEMBERS, layer) + is_past,
        [LEVELS] = layer_index(cells, LEVELS, layer) + is_past,
        [ROWS] = site.area.first[ROWS] % layer_rows(cells) + is_past * set->chunk[ROWS],
        [COLUMNS] = site.area.first[COLUMNS] + is_past * set->chunk[COLUMNS]};
    size_t kept[FIELD_AXES];
    const int rank = field_axes(set->contents, self->which, corner, kept);
    at = put(at, is_past ? 0 : self->store->states[number].place.bytes, 4);
    at = put(at, 0, 4);
    for (int axis = 0; axis < rank; axis++) {
        at = put(at, kept[axis], 8);
    }
    return put(at, is_past * self->store->widths[self->which], 8);
}

static int write_node(const tree *self, const tier *level, size_t node, size_t file)
{
    const size_t first = node * CHILDREN;
    const size_t end = size_min(first + CHILDREN, level->children);
    const uint64_t address = level->address + node * self->node_bytes;
    uint8_t bytes[NODE_HEAD_BYTES + (CHILDREN + 1) * (LONGEST_KEY + 8)] = "TREE\1";
    uint8_t *at = put(bytes + 5, (uint64_t)level->height, 1);
    at = put(at, end - first, 2);
    at = put(at, first > 0 ? address - self->node_bytes : no_node, 8);
    at = put(at, end < level->children ? address + self->node_bytes : no_node, 8);
    for (size_t i = first; i < end; i++) {
        at = put_key(at, self, i * level->span);
        at = put(at,
                 level->height == 0 ? self->addresses[self->first + i]
                                    : level->first_child + i * self->node_bytes,
                 8);
    }
    put_key(at, self, end * level->span);
    return write_to_file(self->store->set, file, bytes, self->node_bytes, address);
}

static int write_tree(const chunk_store *store, size_t file, int which, const uint64_t *addresses)
{
    file_set *set = store->set;
    size_t kept[FIELD_AXES];
    const size_t key_bytes =
        8 + 8 * (1 + (size_t)field_axes(set->contents, which, (size_t[FIELD_AXES]){0}, kept));
    const tree self = {store,
                       addresses,
                       which,
                       store->first_chunks[which] + file * store->per_layer,
                       stored_steps(set->contents, which) * store->per_layer,
                       NODE_HEAD_BYTES + CHILDREN * (key_bytes + 8) + key_bytes};
    int cause = 0;
    for (tier level = {.span = 1, .children = self.count}; cause == 0;) {
        const size_t nodes = divide_up(level.children, CHILDREN);
        level.address = nodes == 1
                            ? set->offsets[which]
                            : atomic_fetch_add(&set->files[file].end, nodes * self.node_bytes);
        for (size_t node = 0; node < nodes && cause == 0; node++) {
            cause = write_node(&self, &level, node, file);
        }
        if (nodes == 1) {
            break;
        }
        level =
            (tier){level.height + 1, level.span * CHILDREN, nodes, .first_child = level.address};
    }
    return cause;
}

/* Section II.A: from version 2 on, a superblock ends with a checksum. */
static int write_end(const chunk_store *store, size_t file)
{
    const file_set *set = store->set;
    uint8_t superblock[SUPERBLOCK_BYTES];
    memcpy(superblock, store->superblock, sizeof superblock);
    const int version = superblock[8];
    const uint64_t end = set->files[file].end;
    put(superblock + (version == 0 ? 40 : version == 1 ? 44 : 28), end, 8);
    if (version >= 2) {
        put(superblock + 44, lookup3(superblock, 44), CHECKSUM_BYTES);
    }
    const int cause = write_to_file(set, file, superblock, SUPERBLOCK_BYTES, 0);
    /* A stopped run may have left more. */
    return cause != 0 || truncate(set->files[file].path, (off_t)end) == 0 ? cause : errno;
}

seaheat_status check_indexes(chunk_store *self, seaheat_error *error)
{
    const file_set *set = self->set;
    const int frame = open(set->frame_path, O_RDONLY | O_CLOEXEC);
    if (frame < 0) {
        return cannot_write(set->staged->given, errno, error);
    }
    int cause = read_all(frame, self->superblock, SUPERBLOCK_BYTES, 0);
    bool are_trees = true;
    for (int i = 0; i < set->contents->variable_count && cause == 0 && are_trees; i++) {
        char root[8];
        if (stored_steps(set->contents, i) > 0) {
            cause = read_all(frame, root, sizeof root, set->offsets[i]);
            are_trees = cause != 0 || memcmp(root, "TREE\1\0\1\0", sizeof root) == 0;
        }
    }
    close(frame);
    if (!are_trees) {
        return FAIL(
            error, SEAHEAT_ERROR_OUTPUT,
            "%s: cannot write: this netCDF-C has a newer index of chunks than netCDF-4 files "
            "have; leave out --compress",
            set->staged->given);
    }
    return judge_write(set->staged->given, cause, error);
}

seaheat_status index_chunks(const chunk_store *self, size_t file, const uint64_t *addresses,
                            seaheat_error *error)
{
    const file_set *set = self->set;
    int cause = copy_frame(set, file);
    for (int i = 0; i < set->contents->variable_count && cause == 0; i++) {
        cause = stored_steps(set->contents, i) > 0 ? write_tree(self, file, i, addresses) : 0;
    }
    return judge_write(set->staged->given, cause != 0 ? cause : write_end(self, file), error);
}
