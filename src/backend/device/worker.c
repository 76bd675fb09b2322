/* The back end over any plugin: send a slab, sweep it on the device, and fetch its curves. Each
 * worker has its own queue, so one's kernels run during the others' copies. */
#include "backend/backend.h"
#include "backend/device/devices.h"
#include "backend/device/transfer.h"
#include "base/machine.h"
#include "base/text.h"

#define DEVICE_ALIGNMENT 256

/* Where the parts of a worker's one allocation on the device start, after its landing buffer. */
typedef struct {
    size_t tables;
    size_t samples;
    size_t values;
    size_t counts;
    size_t scratch;
    size_t end;
} memory_map;

struct device_worker {
    const assignment *task;
    channel link;
    char *memory;       /* on the device */
    size_t piece_cells; /* a wider slab is cut into pieces */
    memory_map map;
    sweep_plan plan; /* with its tables on the device */
    bool has_joined;
};

static size_t table_bytes(const network *table)
{
    return network_wire_count(table) * sizeof *table->wires;
}

static size_t column_bytes(const reduction *order, size_t cells)
{
    return order->years * device_stride(cells) * sample_bytes(order->encoding.type);
}

static memory_map map_memory(const assignment *task, size_t cells)
{
    const reduction *order = task->order;
    const size_t results = task->limits.pools * device_stride(cells);
    const size_t columns = (size_t)task->limits.pools + order->window - 1;
    size_t tables = 0;
    for (int i = 0; i < task->plan->count; i++) {
        tables +=
            table_bytes(&task->plan->sweeps[i].sort) + table_bytes(&task->plan->sweeps[i].merge);
    }
    memory_map map = {.tables = BUFFER_BYTES};
    map.samples = round_up(map.tables + tables, DEVICE_ALIGNMENT);
    map.values = round_up(map.samples + columns * column_bytes(order, cells), DEVICE_ALIGNMENT);
    map.counts = map.values + results * (1 + order->percentile_count) * sizeof(double);
    map.scratch = round_up(map.counts + results * sizeof(int32_t), DEVICE_ALIGNMENT);
    map.end = map.scratch + round_up(cells, SCRATCH_ALIGNMENT) * plan_scratch_bytes(task->plan);
    return map;
}

static seaheat_status size_pieces(device_worker *self, seaheat_error *error)
{
    const device *card = self->task->device;
    size_t cells = device_stride(size_min(size_max(self->task->limits.cells, 1), MOST_ROW_CELLS));
    while (map_memory(self->task, cells).end > card->budget_bytes / card->workers) {
        if (cells == CELL_ALIGNMENT) {
            return FAIL(error, SEAHEAT_ERROR_BACKEND,
                        "out of device memory: %s is free, but each of %d threads needs %s; lower "
                        "--threads, or use --backend cpu",
                        size_text(card->facts.free_bytes).text, card->workers,
                        size_text(map_memory(self->task, cells).end).text);
        }
        /* Pieces start with a strip, or lie within one. */
        cells = cells > SLAB_STRIP ? round_up(cells / 2, SLAB_STRIP) : CELL_ALIGNMENT;
    }
    self->piece_cells = cells;
    self->map = map_memory(self->task, cells);
    return SEAHEAT_OK;
}

static seaheat_status send_tables(device_worker *self, seaheat_error *error)
{
    char *place = self->memory + self->map.tables;
    for (int i = 0; i < 2 * self->plan.count; i++) {
        sweep *side = &self->plan.sweeps[i / 2];
        network *table = i % 2 ? &side->merge : &side->sort;
        if (!side->shape.is_compiled) {
            TRY(self->link.calls->copy(self->link.work, COPY_TO_DEVICE, place, table->wires,
                                       table_bytes(table), error));
        }
        table->wires = (int32_t *)place;
        place += table_bytes(table);
    }
    return SEAHEAT_OK;
}

/* Overlaps get the memory that the workers leave, unless slabs must be cut. */
static void join_overlaps(device_worker *self)
{
    const assignment *task = self->task;
    device *card = task->device;
    const size_t band_bytes =
        (task->order->window - 1) * column_bytes(task->order, self->piece_cells);
    const size_t room = card->budget_bytes - card->workers * self->map.end;
    const bool can_keep = band_bytes > 0 && self->piece_cells >= task->limits.cells;
    const size_t bands = can_keep ? size_min(task->limits.returning_bands, room / band_bytes) : 0;
    overlaps_join(&card->overlaps, card->calls, self->link.work, bands, band_bytes);
    self->has_joined = true;
}

static seaheat_status equip(device_worker *self, seaheat_error *error)
{
    channel *link = &self->link;
    void *memory;
    TRY(size_pieces(self, error));
    TRY(link->calls->open_queue(self->task->device->number, &link->work, error));
    TRY(link->calls->allocate(link->work, MEMORY_DEVICE, self->map.end, &memory, error));
    self->memory = memory;
    TRY(link->calls->allocate(link->work, MEMORY_PINNED, RING_BYTES, &memory, error));
    link->ring = memory;
    join_overlaps(self);
    return send_tables(self, error);
}

seaheat_status device_worker_open(const assignment *task, arena *memory, device_worker **opened,
                                  seaheat_error *error)
{
    device_worker *self = *opened = arena_array(memory, 1, sizeof *self);
    if (!self) {
        return OUT_OF_MEMORY(error);
    }
    *self = (device_worker){.task = task,
                            .link = {task->device->calls, .buffer_bytes = BUFFER_BYTES},
                            .plan = *task->plan};
    seaheat_error cause;
    return equip(self, &cause) == SEAHEAT_OK ? SEAHEAT_OK
                                             : device_failure(task->device, &cause, error);
}

void device_worker_close(device_worker *self)
{
    const channel *link = &self->link;
    if (self->has_joined) {
        overlaps_leave(&self->task->device->overlaps, link->calls, link->work);
    }
    if (link->work) {
        link->calls->release(link->work, MEMORY_PINNED, link->ring);
        link->calls->release(link->work, MEMORY_DEVICE, self->memory);
        link->calls->close_queue(link->work);
    }
    link->calls->name_stage(NULL);
}

/* `kept` may be NULL. It supplies the first columns where it has them, and is given the last. */
static seaheat_status send_piece(device_worker *self, const slab *piece, overlap *kept,
                                 seaheat_error *error)
{
    const reduction *order = self->task->order;
    channel *link = &self->link;
    char *resident = self->memory + self->map.samples;
    const size_t overlap_bytes = (order->window - 1) * column_bytes(order, piece->cells);
    const bool has_overlap = kept && kept->is_filled && kept->tile == piece->tile &&
                             kept->first_column == piece->first_column;
    if (has_overlap) {
        TRY(link->calls->copy(link->work, COPY_ON_DEVICE, resident, kept->columns, overlap_bytes,
                              error));
    }
    TRY(send_columns(link, order, piece, has_overlap ? order->window - 1 : 0, self->memory,
                     resident, &self->task->totals->bytes_sent, error));
    if (kept) {
        TRY(link->calls->copy(link->work, COPY_ON_DEVICE, kept->columns,
                              resident + piece->pools * column_bytes(order, piece->cells),
                              overlap_bytes, error));
        kept->is_filled = true;
        kept->tile = piece->tile;
        kept->first_column = piece->first_column + piece->pools;
    }
    return channel_drain(link, error);
}

static seaheat_status sweep_piece(device_worker *self, const slab *piece, const curves *result,
                                  seaheat_error *error)
{
    channel *link = &self->link;
    const slab resident = {.samples = self->memory + self->map.samples,
                           .cells = piece->cells,
                           .row_stride = device_stride(piece->cells),
                           .ring_columns = piece->pools + self->task->order->window - 1,
                           .pools = piece->pools};
    for (int i = 0; i < self->plan.count; i++) {
        TRY(link->calls->sweep(link->work, &self->plan.sweeps[i], &resident, result,
                               self->memory + self->map.scratch, error));
    }
    return channel_drain(link, error);
}

static seaheat_status reduce_piece(device_worker *self, const slab *piece, const curves *result,
                                   overlap *kept, seaheat_error *error)
{
    channel *link = &self->link;
    const curves resident = {.values = (double *)(self->memory + self->map.values),
                             .samples = (int32_t *)(self->memory + self->map.counts),
                             .stride = device_stride(piece->cells)};
    const double start = seconds_now();
    link->calls->name_stage("send");
    TRY(send_piece(self, piece, kept, error));
    const double sent = seconds_now();
    link->calls->name_stage("sweep");
    TRY(sweep_piece(self, piece, &resident, error));
    const double swept = seconds_now();
    link->calls->name_stage("receive");
    TRY(receive_curves(link, self->task->order, piece, &resident, result, error));
    link->calls->name_stage(NULL);
    self->task->totals->compute_seconds += swept - sent;
    self->task->totals->transfer_seconds += (sent - start) + (seconds_now() - swept);
    return SEAHEAT_OK;
}

static seaheat_status reduce_pieces(device_worker *self, const slab *samples, const curves *result,
                                    overlap *kept, seaheat_error *error)
{
    const size_t width = sample_bytes(self->task->order->encoding.type);
    for (size_t cell = 0; cell < samples->cells; cell += self->piece_cells) {
        slab piece = *samples;
        piece.samples = (const char *)samples->samples + slab_cell(samples, cell) * width;
        piece.cells = size_min(self->piece_cells, samples->cells - cell);
        const curves part = {result->values + cell, result->samples + cell, result->stride,
                             result->rows};
        TRY(reduce_piece(self, &piece, &part, kept, error));
    }
    return SEAHEAT_OK;
}

seaheat_status device_worker_reduce(device_worker *self, const slab *samples, const curves *result,
                                    seaheat_error *error)
{
    device *card = self->task->device;
    overlap *kept = overlap_claim(&card->overlaps, samples->band);
    seaheat_error cause;
    const seaheat_status status = reduce_pieces(self, samples, result, kept, &cause);
    if (kept) {
        kept->is_claimed = false;
    }
    return status == SEAHEAT_OK ? SEAHEAT_OK : device_failure(card, &cause, error);
}

static size_t worker_bytes(const assignment *task)
{
    (void)task;
    return RING_BYTES;
}

const backend device_backend = {.band_cells = 16384, .worker_bytes = worker_bytes};
