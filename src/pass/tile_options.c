#include "pass/tile_options.h"

#include "base/numbers.h"
#include "grid/sea_map.h"

enum {
    MAX_PIECES = 65536
};

static size_t next_size(size_t size)
{
    return size + divide_up(size, 3);
}

static int list_cuts(const axis_extent *axis, size_t shortest, cut_option *options)
{
    int count = 0;
    options[count++].cut = (axis_cut){0};
    shortest = size_max(shortest, axis->count / MAX_PIECES);
    const size_t layer = length_in_layer(axis);
    for (size_t layers = 1; layers * layer < axis->count; layers = next_size(layers)) {
        if (layers * layer >= shortest) {
            options[count++].cut = (axis_cut){0, layers * layer};
        }
    }
    for (size_t blocks = 1; blocks * axis->block < layer; blocks = next_size(blocks)) {
        if (blocks * axis->block >= shortest) {
            options[count++].cut = (axis_cut){blocks * axis->block, blocks * axis->block};
        }
    }
    for (size_t parts = 2; axis->block / parts >= shortest; parts = next_size(parts)) {
        options[count++].cut = (axis_cut){axis->block, divide_up(axis->block, parts)};
    }
    for (int i = 0; i < count; i++) {
        options[i].measure = measure_cut(axis, options[i].cut);
    }
    return count;
}

void list_tile_options(const day_source *source, int ranks, tile_options *options)
{
    const axis_extent *axes = source->facts->storage.axes;
    options->source = source;
    options->column_count = list_cuts(&axes[COLUMNS], 8, options->cuts[COLUMNS]);
    options->shape_count = list_cuts(&axes[ROWS], 1, options->cuts[ROWS]) * options->column_count;
    options->ranks = ranks;
    const bool may_relay = ranks > 1 && source->facts->storage.is_blocked;
    options->count = options->shape_count * (may_relay ? 2 : 1);
}

void list_band_option(const day_source *source, size_t cells, tile_options *options)
{
    options->source = source;
    options->ranks = options->column_count = options->shape_count = options->count = 1;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        const axis_cut cut = {cells, cells};
        options->cuts[axis][0] =
            (cut_option){cut, measure_cut(&source->facts->storage.axes[axis], cut)};
    }
}

tile_option tile_option_at(const tile_options *options, int index)
{
    const bool is_relayed = index >= options->shape_count;
    index %= options->shape_count;
    const cut_option *rows = &options->cuts[ROWS][index / options->column_count];
    const cut_option *columns = &options->cuts[COLUMNS][index % options->column_count];
    const rectangle whole = {.count = {rows->measure.longest, columns->measure.longest}};
    const rectangle part = tile_part(&(sea_map){0}, &whole, 0, is_relayed ? options->ranks : 1);
    const size_t count = rows->measure.pieces * columns->measure.pieces;
    return (tile_option){
        .axes = {rows, columns},
        .count = count,
        .ranks = options->ranks,
        .is_relayed = is_relayed,
        .whole_cells = rectangle_cells(&whole),
        .cells = rectangle_cells(&part),
        .most_teams = is_relayed ? 1 : divide_up(count, (size_t)options->ranks),
        .reader_bytes = source_reader_bytes(options->source, whole.count),
    };
}

busy_teams count_busy_teams(const tile_option *tile, int teams)
{
    if (tile->is_relayed) {
        const double relaying = 0.25; /* as a share of decoding */
        return (busy_teams){tile->ranks / (1 + relaying),
                            (double)tile->whole_cells / (double)tile->cells};
    }
    /* On average the teams wait half a tile for the last of them. */
    const size_t own = tile->most_teams;
    const double rounds = fmax((double)divide_up(own, (size_t)teams),
                               (double)own / teams + 0.5 * (teams * tile->ranks > 1));
    return (busy_teams){(double)tile->count / rounds, (double)tile->count / rounds};
}

double requests_per_day(const storage_shape *storage, const tile_option *tile, bool whole_rows)
{
    const double across = (double)tile->axes[COLUMNS]->measure.pieces;
    return across == 1 && whole_rows ? (double)tile->count
                                     : across * (double)storage->axes[ROWS].count;
}

reading_work tile_reading(const day_source *source, const tile_option *tile, double decoded_days,
                          double read_days)
{
    const source_facts *facts = source->facts;
    const storage_shape *storage = &facts->storage;
    const double touched =
        (double)tile->axes[ROWS]->measure.touched * (double)tile->axes[COLUMNS]->measure.touched;
    const double bytes = decoded_days * touched * (double)sample_bytes(facts->encoding.type);
    const axis_extent *across = &storage->axes[COLUMNS];
    const double requests =
        storage->is_blocked
            ? (double)tile->count
            : requests_per_day(storage, tile, across->count == across->stored_length);
    return (reading_work){bytes, read_days * requests};
}

reading_costs rough_reading_costs(const source_facts *facts)
{
    /* What the system knows of each of many files is in no cache when their turn comes again. */
    const double on_files = (facts->files > 1000 ? 2 : 1) * per_request;
    const storage_shape *storage = &facts->storage;
    const double each = storage->is_in_memory
                            ? per_request / 10
                            : on_files + (storage->files_stay_open ? 0 : per_open);
    return (reading_costs){storage->is_blocked ? per_byte_decoded : per_byte_copied, each};
}

/* Large blocks come in huge pages. */
double per_byte_faulted(double bytes)
{
    return 0.3e-9 + 0.7e-9 * fmin(1, 128.0 * MIB / bytes);
}
