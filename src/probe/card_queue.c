#include "probe/card_queue.h"

#include "backend/device/channel.h"

seaheat_status card_queue_open(card_queue *self, const plugin *calls, int number, int peer,
                               seaheat_error *error)
{
    *self = (card_queue){.calls = calls, .number = number};
    TRY(calls->open_queue(number, &self->work, error));
    if (number == peer || calls->probes->find_link(number, peer) == PEER_NONE) {
        return SEAHEAT_OK;
    }
    TRY(card_queue_select(self, error));
    return calls->probes->reach_peer(peer, error);
}

void card_queue_close(card_queue *self)
{
    if (self->work) {
        seaheat_error ignored;
        card_queue_select(self, &ignored);
        for (int i = 0; i < self->held_count; i++) {
            self->calls->release(self->work, self->held[i].kind, self->held[i].memory);
        }
        self->calls->close_queue(self->work);
    }
    *self = (card_queue){0};
}

seaheat_status card_queue_select(const card_queue *self, seaheat_error *error)
{
    return self->calls->probes->select_device(self->number, error);
}

seaheat_status card_queue_allocate(card_queue *self, memory_kind kind, memory_use use, size_t bytes,
                                   void **memory, seaheat_error *error)
{
    TRY(card_queue_select(self, error));
    TRY(use == AS_MAILBOX
            ? self->calls->probes->allocate_mailbox(self->work, kind, bytes, memory, error)
            : self->calls->allocate(self->work, kind, bytes, memory, error));
    self->held[self->held_count].kind = kind;
    self->held[self->held_count++].memory = *memory;
    return SEAHEAT_OK;
}

seaheat_status card_queue_wait(const card_queue *self, seaheat_error *error)
{
    return channel_drain(&(channel){.calls = self->calls, .work = self->work}, error);
}

seaheat_status card_queue_copy(const card_queue *self, copy_kind kind, void *to, const void *from,
                               size_t bytes, seaheat_error *error)
{
    TRY(card_queue_select(self, error));
    TRY(self->calls->copy(self->work, kind, to, from, bytes, error));
    return card_queue_wait(self, error);
}
