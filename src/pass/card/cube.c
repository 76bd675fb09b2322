#include "pass/card/cube.h"

#include <string.h>

#include "backend/cost.h"
#include "base/machine.h"
#include "base/numbers.h"
#include "cf/decoding.h"
#include "pass/card/rates.h"

enum {
    ALIGNMENT = 256
};

/* Gives the cube its parts one after another from `memory`, unless that is NULL, and counts them.
 */
static size_t lay_out(card_cube *self, const plan_shape *shape, size_t tile_cells, char *memory)
{
    const hold_size *hold = &shape->hold;
    placing *order = &self->order;
    size_t bytes = 0;
#define TAKE(items, count)                                                                         \
    ((items) = memory ? (void *)(memory + bytes) : NULL,                                           \
     bytes += round_up((count) * sizeof *(items), ALIGNMENT))
    TAKE(order->cube, shape->ring_rows * shape->row_bytes);
    if (hold->chunks > 0) {
        TAKE(self->stored[0], hold->stored_bytes);
        TAKE(self->stored[1], hold->stored_bytes);
        TAKE(self->inflated, hold->inflated_bytes);
        TAKE(order->inflated.chunks, hold->chunks);
        TAKE(order->inflated.statuses, hold->chunks);
        TAKE(order->pieces, hold->pieces);
        TAKE(order->places, tile_cells);
        TAKE(order->alarms, shape->ring_rows);
    }
#undef TAKE
    return bytes;
}

size_t cube_card_bytes(const plan_shape *shape, size_t tile_cells)
{
    card_cube unused;
    return lay_out(&unused, shape, tile_cells, NULL);
}

size_t cube_host_bytes(const plan_shape *shape, size_t tile_cells)
{
    const hold_size *hold = &shape->hold;
    return hold->chunks * sizeof(deflated_chunk) + hold->pieces * sizeof(chunk_piece) +
           (hold->chunks > 0 ? tile_cells * sizeof(int32_t) : 0) +
           shape->ring_rows * (sizeof(int32_t) + sizeof(row_origin));
}

static seaheat_status make_cube(card_cube *self, const device *card, seaheat_error *error)
{
    const plan_shape *shape = &self->plan->shape;
    const sample_encoding *encoding = &self->source->facts->encoding;
    const size_t cells = tile_capacity(&self->plan->tiles);
    self->place = (workspace){.card = card};
    self->order = (placing){.width = sample_bytes(encoding->type),
                            .limits = source_limits(self->source),
                            .land_limits = {*encoding, 1, 0},
                            .row_bytes = shape->row_bytes};
    fill_missing(encoding, &self->order.filler, 0, 1);
    self->host_share = shape->host_share;

    arena *memory = &self->place.memory;
    TRY(ALLOCATE(memory, self->chunks, shape->hold.chunks + 1, error));
    TRY(ALLOCATE(memory, self->pieces, shape->hold.pieces + 1, error));
    TRY(ALLOCATE(memory, self->places, shape->hold.chunks > 0 ? cells : 1, error));
    TRY(ALLOCATE(memory, self->alarms, shape->ring_rows, error));
    TRY(ALLOCATE(memory, self->origins, shape->ring_rows, error));
    void *block;
    TRY(workspace_open(&self->place, error));
    TRY(workspace_allocate(&self->place, MEMORY_DEVICE, cube_card_bytes(shape, cells), &block,
                           error));
    lay_out(self, shape, cells, block);
    return SEAHEAT_OK;
}

static void free_cube(card_cube *self)
{
    workspace_close(&self->place, SEAHEAT_OK, NULL);
    self->place = (workspace){0};
}

seaheat_status cube_join(card_cube *self, const device *card, seaheat_error *error)
{
    pthread_mutex_lock(&self->lock);
    self->users++;
    const seaheat_status status = self->place.card ? SEAHEAT_OK : make_cube(self, card, error);
    if (status != SEAHEAT_OK) {
        free_cube(self);
    }
    pthread_mutex_unlock(&self->lock);
    return status;
}

void cube_leave(card_cube *self)
{
    pthread_mutex_lock(&self->lock);
    if (--self->users == 0) {
        free_cube(self);
    }
    pthread_mutex_unlock(&self->lock);
}

bool cube_reserve(card_cube *self, hold_size wanted, hold_size *start)
{
    const hold_size *room = &self->plan->shape.hold;
    pthread_mutex_lock(&self->lock);
    *start = self->taken;
    const hold_size end = {start->chunks + wanted.chunks, start->pieces + wanted.pieces,
                           start->stored_bytes + wanted.stored_bytes,
                           start->inflated_bytes + wanted.inflated_bytes};
    const bool fits = end.chunks <= room->chunks && end.pieces <= room->pieces &&
                      end.stored_bytes <= room->stored_bytes &&
                      end.inflated_bytes <= room->inflated_bytes;
    self->taken = fits ? end : *start;
    pthread_mutex_unlock(&self->lock);
    return fits;
}

void cube_note_effort(card_cube *self, day_effort sending, day_effort inflating)
{
    pthread_mutex_lock(&self->lock);
    self->sending.seconds += sending.seconds;
    self->sending.days += sending.days;
    self->inflating.seconds += inflating.seconds;
    self->inflating.days += inflating.days;
    pthread_mutex_unlock(&self->lock);
}

static void list_places(const card_cube *self, const rectangle *tile)
{
    const size_t cells = rectangle_cells(tile);
    for (size_t cell = 0; cell < cells; cell++) {
        self->places[cell] = LAND_CELL;
    }
    int32_t place = 0;
    for (sea_walk walk = walk_sea(&self->plan->sea, tile, 0); next_sea(&walk);) {
        for (size_t i = 0; i < walk.sea.count; i++) {
            self->places[walk.sea.first + i] = place++;
        }
    }
    const size_t columns = tile->count[COLUMNS];
    for (size_t row = 0; row < tile->count[ROWS]; row++) {
        const size_t first = (tile->first[ROWS] + row) * self->source->facts->grid->shape[COLUMNS] +
                             tile->first[COLUMNS];
        int32_t *places = self->places + row * columns;
        for (size_t i = 0; i < columns; i++) {
            if (source_masks(self->source, first + i)) {
                places[i] = places[i] == LAND_CELL ? IGNORED_CELL : MASKED_SEA - places[i];
            }
        }
    }
}

static seaheat_status begin_tile(card_cube *self, const rectangle *tile, seaheat_error *error)
{
    const size_t alarm_bytes = self->plan->shape.ring_rows * sizeof *self->alarms;
    list_places(self, tile);
    memset(self->alarms, 0, alarm_bytes);
    self->order.tile_columns = (uint32_t)tile->count[COLUMNS];
    TRY(workspace_send(&self->place, self->order.alarms, self->alarms, alarm_bytes, error));
    return workspace_send(&self->place, (void *)self->order.places, self->places,
                          rectangle_cells(tile) * sizeof *self->places, error);
}

/* Where the threads have had to wait for the card, they inflate more of the next batch themselves.
 */
static seaheat_status await_batch(card_cube *self, seaheat_error *error)
{
    const double start = seconds_now();
    TRY(workspace_await(&self->place, error));
    const double end = seconds_now();
    const double card_seconds = end - self->launch_time;
    if (self->days_launched == 0) {
        return SEAHEAT_OK;
    }
    if (end - start < card_seconds / 20) {
        self->host_share *= 0.75;
        return SEAHEAT_OK;
    }
    const plan_shape *shape = &self->plan->shape;
    const double threads = (double)shape->threads / shape->teams;
    const double on_core =
        self->inflating.days > 0
            ? self->inflating.seconds / (double)self->inflating.days
            : (double)shape->hold.inflated_bytes / (double)shape->batch * core_per_byte_inflated;
    self->host_share = share_for_host(card_seconds / (double)self->days_launched,
                                      self->sending.seconds / (double)self->sending.days / threads,
                                      on_core / threads);
    return SEAHEAT_OK;
}

static seaheat_status launch_batch(card_cube *self, seaheat_error *error)
{
    const workspace *place = &self->place;
    placing *order = &self->order;
    order->inflated.count = self->taken.chunks;
    order->count = self->taken.pieces;
    order->most_cells = 0;
    for (size_t i = 0; i < order->count; i++) {
        const chunk_piece *piece = &self->pieces[i];
        order->most_cells = size_max(order->most_cells, (size_t)piece->rows * piece->columns);
    }
    TRY(workspace_send(place, (void *)order->inflated.chunks, self->chunks,
                       order->inflated.count * sizeof *self->chunks, error));
    TRY(workspace_send(place, (void *)order->pieces, self->pieces,
                       order->count * sizeof *self->pieces, error));
    TRY(workspace_await(place, error));
    self->launch_time = seconds_now();
    TRY(place->card->calls->inflate(place->work, &order->inflated, error));
    return place->card->calls->place(place->work, order, error);
}

seaheat_status cube_end_batch(card_cube *self, const band_task *task, seaheat_error *error)
{
    const batch_end *batch = task->work;
    TRY(batch->is_first ? begin_tile(self, &task->cells.tile, error) : await_batch(self, error));
    if (self->taken.chunks > 0) {
        TRY(launch_batch(self, error));
    }
    self->days_launched = self->sending.days - self->days_sent;
    self->days_sent = self->sending.days;
    self->bytes_inflated += self->taken.stored_bytes;
    self->taken = (hold_size){0};
    self->turn = !self->turn;
    return batch->is_last
               ? workspace_fetch(&self->place, self->alarms, self->order.alarms,
                                 self->plan->shape.ring_rows * sizeof *self->alarms, error)
               : SEAHEAT_OK;
}
