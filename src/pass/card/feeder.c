#include "pass/card/feeder.h"

#include "base/machine.h"
#include "base/numbers.h"

seaheat_status feeder_open(feeder *self, card_cube *cube, channel *link, arena *memory,
                           seaheat_error *error)
{
    *self = (feeder){cube, link, .list.room = listed_pieces(&cube->plan->shape)};
    return ALLOCATE(memory, self->list.pieces, self->list.room, error);
}

static seaheat_status send_sea(const feeder *self, const read_task *task, const day_read *read,
                               seaheat_error *error)
{
    TRY(read_sea(task->ring, task->reader, read, task->tile, task->day, false, error));
    return channel_send(self->link, cube_row(self->cube, read->row), task->day,
                        task->sea_cells * self->cube->order.width, error);
}

/* Why a file cannot be read is for the host's own reading to say. */
static seaheat_status send_chunk(const feeder *self, const deflated_piece *piece, uint8_t *to,
                                 bool *is_read, seaheat_error *error)
{
    const size_t bytes = piece->chunk.stored_bytes;
    for (size_t done = 0; done < bytes; done += self->link->buffer_bytes) {
        const size_t length = size_min(self->link->buffer_bytes, bytes - done);
        void *room;
        seaheat_error unused;
        TRY(channel_load(self->link, to + done, length, &room, error));
        *is_read = *is_read && fetch_deflated(piece, done, length, room, &unused) == SEAHEAT_OK;
    }
    return SEAHEAT_OK;
}

static seaheat_status send_chunks(feeder *self, hold_size start, bool *is_read,
                                  seaheat_error *error)
{
    card_cube *cube = self->cube;
    uint8_t *stored = cube->stored[cube->turn] + start.stored_bytes;
    uint8_t *inflated = cube->inflated + start.inflated_bytes;
    for (size_t i = 0; i < self->list.count; i++) {
        const deflated_piece *piece = &self->list.pieces[i];
        deflated_chunk *chunk = &cube->chunks[start.chunks + i];
        *chunk = piece->chunk;
        chunk->stored = stored;
        chunk->values = inflated;
        chunk->shuffled = inflated + inflating_room(chunk) / 2;
        TRY(send_chunk(self, piece, stored, is_read, error));
        stored += chunk->stored_bytes;
        inflated += inflating_room(chunk);
    }
    self->first_sent = *is_read ? self->list.pieces[0] : (deflated_piece){0};
    self->first_chunk = start.chunks;
    return SEAHEAT_OK;
}

/* Leaves the day's row to the host where the card cannot inflate it, or has no room. */
static seaheat_status offer_chunks(feeder *self, const read_task *task, const day_read *read,
                                   seaheat_error *error)
{
    card_cube *cube = self->cube;
    const deflated_list *list = &self->list;
    if (!source_list_deflated(cube->source, read->day, task->tile, &self->list) ||
        list->count > list->room) {
        return SEAHEAT_OK;
    }
    const bool are_sent = list->pieces->file == self->first_sent.file &&
                          list->pieces->address == self->first_sent.address;
    const hold_size all = {list->count, list->count, list->stored_bytes, list->inflated_bytes};
    hold_size start;
    if (!cube_reserve(cube, are_sent ? (hold_size){.pieces = list->count} : all, &start)) {
        return SEAHEAT_OK;
    }
    bool is_read = true;
    TRY(are_sent ? SEAHEAT_OK : send_chunks(self, start, &is_read, error));
    for (size_t i = 0; i < list->count; i++) {
        chunk_piece *piece = &cube->pieces[start.pieces + i];
        *piece = list->pieces[i].cells;
        piece->chunk = (uint32_t)(self->first_chunk + i);
        piece->cube_row = (uint32_t)read->row;
    }
    cube->origins[read->row] = is_read ? ROW_FROM_CHUNKS : ROW_UNREAD;
    return SEAHEAT_OK;
}

/* The host's share comes first in a batch, since its tasks take longest. It has none of the first
 * batch, for which the card waits. */
static seaheat_status send_days(feeder *self, const read_task *task, seaheat_error *error)
{
    card_cube *cube = self->cube;
    const read_list batch = task->step->reads;
    const read_list own = task->reads;
    const double end = (double)(own.items + own.count - batch.items);
    const double share = batch.items == cube->plan->reads.items ? 0 : cube->host_share;
    const bool is_for_card = cube->plan->shape.hold.chunks > 0 && end > share * (double)batch.count;
    day_effort sending = {0};
    day_effort inflating = {0};
    self->first_sent = (deflated_piece){0};
    for (const day_read *read = own.items; read < own.items + own.count; read++) {
        const double start = seconds_now();
        cube->origins[read->row] = ROW_FROM_HOST;
        TRY(is_for_card ? offer_chunks(self, task, read, error) : SEAHEAT_OK);
        const bool is_left = cube->origins[read->row] == ROW_FROM_HOST;
        TRY(is_left ? send_sea(self, task, read, error) : SEAHEAT_OK);
        if (!is_left || !is_for_card) {
            day_effort *effort = is_left ? &inflating : &sending;
            effort->seconds += seconds_now() - start;
            effort->days++;
        }
    }
    cube_note_effort(cube, sending, inflating);
    return SEAHEAT_OK;
}

static seaheat_status review_days(const feeder *self, const read_task *task, seaheat_error *error)
{
    const card_cube *cube = self->cube;
    const read_list own = task->reads;
    for (const day_read *read = own.items; read < own.items + own.count; read++) {
        if (cube->origins[read->row] == ROW_UNREAD || cube->alarms[read->row]) {
            TRY(send_sea(self, task, read, error));
        } else if (cube->origins[read->row] == ROW_FROM_CHUNKS) {
            source_count_reading(task->reader, read->day, task->tile);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status feed_days(feeder *self, const read_task *task, seaheat_error *error)
{
    TRY(task->step->is_review ? review_days(self, task, error) : send_days(self, task, error));
    return channel_drain(self->link, error);
}
