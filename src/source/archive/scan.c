#include "source/archive/scan.h"

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/threads.h"

typedef struct {
    archive *source;
    const scanner *how;
    rectangle tile;
    size_t *group_starts; /* a group is the days that share blocks */
    size_t group_count;
    source_reader **readers;
    void **samples;
} scan;

static seaheat_status scan_group(void *context, size_t group, int thread, seaheat_error *error)
{
    const scan *pass = context;
    for (size_t i = pass->group_starts[group]; i < pass->group_starts[group + 1]; i++) {
        TRY(source_read(pass->readers[thread], pass->source->base.days[i], &pass->tile,
                        pass->samples[thread], error));
        if (pass->how->visit) {
            pass->how->visit(pass->how->context, &pass->tile, i, pass->samples[thread]);
        }
    }
    return SEAHEAT_OK;
}

static void group_days(scan *pass)
{
    const archive *self = pass->source;
    for (size_t i = 0; i < self->facts.days; i++) {
        if (i == 0 ||
            !source_days_share_blocks(&self->base, self->base.days[i - 1], self->base.days[i])) {
            pass->group_starts[pass->group_count++] = i;
        }
    }
    pass->group_starts[pass->group_count] = self->facts.days;
    const rank_share own =
        share_of(self->catalog.run, own_rank(self->catalog.run), pass->group_count);
    pass->group_starts += own.first;
    pass->group_count = own.count;
}

static seaheat_status scan_tiles(scan *pass, const seaheat_run_options *run, const tiling *tiles,
                                 arena *memory, seaheat_error *error)
{
    for (int thread = 0; thread < run->threads; thread++) {
        pass->readers[thread] = source_open_reader(&pass->source->base, tiles->longest);
        pass->samples[thread] = arena_array(memory, tile_capacity(tiles), sizeof(double));
        if (!pass->readers[thread] || !pass->samples[thread]) {
            return OUT_OF_MEMORY(error);
        }
    }
    group_days(pass);
    for (size_t i = 0; i < tile_count(tiles); i++) {
        pass->tile = tile_at(tiles, i);
        if (pass->how->begin_tile) {
            TRY(pass->how->begin_tile(pass->how->context, &pass->tile, error));
        }
        TRY(parallel_for(run, pass->how->name, pass->group_count, scan_group, pass, error));
    }
    return SEAHEAT_OK;
}

seaheat_status scan_archive(archive *self, const scanner *how, seaheat_error *error)
{
    tiling tiles;
    TRY(make_scan_tiling(&self->facts.storage, &self->memory, &tiles, error));
    seaheat_run_options run = *self->catalog.run;
    const size_t tile_bytes = tile_capacity(&tiles) * sizeof(double);
    TRY(fit_threads(&run, tile_bytes, tile_bytes + source_reader_bytes(&self->base, tiles.longest),
                    error));

    arena memory = {0};
    scan pass = {
        .source = self,
        .how = how,
        .group_starts = arena_array(&memory, self->facts.days + 1, sizeof(size_t)),
        .readers = arena_array(&memory, (size_t)run.threads, sizeof(source_reader *)),
        .samples = arena_array(&memory, (size_t)run.threads, sizeof(void *)),
    };
    const seaheat_status status = pass.group_starts && pass.readers && pass.samples
                                      ? scan_tiles(&pass, &run, &tiles, &memory, error)
                                      : OUT_OF_MEMORY(error);
    for (int thread = 0; pass.readers && thread < run.threads; thread++) {
        source_close_reader(pass.readers[thread]);
    }
    arena_free(&memory);
    return status;
}
