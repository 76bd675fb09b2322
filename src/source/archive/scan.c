#include "source/archive/scan.h"

#include "base/memory_limit.h"
#include "base/numbers.h"
#include "base/ranks.h"
#include "base/threads.h"

typedef struct {
    archive *source;
    const scanner *how;
    rectangle tile;
    size_t *group_starts; /* a group is a run, which splits no block */
    size_t group_count;
    rank_share own;
    source_reader *readers[SEAHEAT_MAX_THREADS];
    double *samples[SEAHEAT_MAX_THREADS];
    int32_t *notes[SEAHEAT_MAX_THREADS];
    arena memory;
} scan;

static seaheat_status scan_group(void *context, size_t group, int thread, seaheat_error *error)
{
    const scan *pass = context;
    const size_t *run = pass->group_starts + pass->own.first + group;
    scanned_day next = {
        run[0], run[0], run[1], &pass->tile, pass->samples[thread], pass->notes[thread]};
    for (; next.day < next.end; next.day++) {
        TRY(source_read(pass->readers[thread], pass->source->base.days[next.day], &pass->tile,
                        pass->samples[thread], error));
        if (pass->how->visit) {
            pass->how->visit(pass->how->context, &next);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status scan_part(void *context, size_t task, int thread, seaheat_error *error)
{
    const scan *pass = context;
    const scanner *how = pass->how;
    const size_t *run = pass->group_starts + pass->own.first + task / how->parts;
    for (size_t day = run[0]; day < run[1]; day++) {
        TRY(how->read_part(how->context, pass->readers[thread], task % how->parts, day, error));
    }
    return SEAHEAT_OK;
}

static void group_days(scan *pass)
{
    const archive *self = pass->source;
    const size_t least = pass->how->least_run;
    pass->group_count = 1;
    for (size_t i = 1; i < self->facts.days; i++) {
        if (i - pass->group_starts[pass->group_count - 1] >= least &&
            self->facts.days - i >= least &&
            !source_days_share_blocks(&self->base, self->base.days[i - 1], self->base.days[i])) {
            pass->group_starts[pass->group_count++] = i;
        }
    }
    pass->group_starts[pass->group_count] = self->facts.days;
}

static void carry_results(serializer *load, void *context)
{
    const scan *pass = context;
    const rank_share share = share_of(pass->source->base.run, load->sender, pass->group_count);
    const size_t *starts = pass->group_starts + share.first;
    const size_t bytes = pass->how->day_bytes;
    carry_bytes(load, (char *)pass->how->results + starts[0] * bytes,
                (starts[share.count] - starts[0]) * bytes);
}

static seaheat_status scan_tiles(scan *pass, seaheat_error *error)
{
    day_source *source = &pass->source->base;
    tiling tiles = {.longest = {1, 1}};
    if (!pass->how->read_part) {
        TRY(make_scan_tiling(&source->facts->storage, &pass->memory, &tiles, error));
    }
    seaheat_run_options run = *source->run;
    const size_t tile_bytes = tile_capacity(&tiles) * sizeof(double);
    const size_t notes = pass->how->least_run > 0 ? tile_capacity(&tiles) : 0;
    TRY(fit_threads(
        &run, tile_bytes,
        tile_bytes + notes * sizeof(int32_t) + source_reader_bytes(source, tiles.longest), error));
    for (int thread = 0; thread < run.threads; thread++) {
        TRY(ALLOCATED(pass->readers[thread] = source_open_reader(source, tiles.longest), error));
        TRY(ALLOCATE(&pass->memory, pass->samples[thread], tile_capacity(&tiles), error));
        TRY(ALLOCATE(&pass->memory, pass->notes[thread], notes, error));
    }
    TRY(ALLOCATE(&pass->memory, pass->group_starts, source->facts->days + 1, error));
    group_days(pass);
    pass->own = share_of(&run, own_rank(&run), pass->group_count);
    if (pass->how->read_part) {
        TRY(parallel_for(&run, pass->how->name, pass->own.count * pass->how->parts, scan_part, pass,
                         error));
    }
    for (size_t i = 0; i < tile_count(&tiles); i++) {
        pass->tile = tile_at(&tiles, i);
        if (pass->how->begin_tile) {
            TRY(pass->how->begin_tile(pass->how->context, &pass->tile, error));
        }
        TRY(parallel_for(&run, pass->how->name, pass->own.count, scan_group, pass, error));
    }
    return pass->how->results ? ranks_share(&run, carry_results, pass, &pass->memory, error)
                              : SEAHEAT_OK;
}

seaheat_status scan_archive(archive *self, const scanner *how, seaheat_error *error)
{
    scan pass = {.source = self, .how = how};
    const seaheat_status status = scan_tiles(&pass, error);
    for (int thread = 0; thread < self->base.run->threads; thread++) {
        source_close_reader(pass.readers[thread]);
    }
    arena_free(&pass.memory);
    return status;
}
