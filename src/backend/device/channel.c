#include "backend/device/channel.h"

#include <string.h>

#include "base/numbers.h"

static char *buffer_at(const channel *self, int turn)
{
    return &self->ring[(size_t)turn * self->buffer_bytes];
}

seaheat_status channel_flush(channel *self, seaheat_error *error)
{
    const int turn = self->turn;
    const size_t bytes = self->loaded;
    if (bytes == 0) {
        return SEAHEAT_OK;
    }
    self->turn = (turn + 1) % QUEUE_MARKS;
    self->loaded = 0;
    TRY(self->calls->copy(self->work, COPY_TO_DEVICE, self->bound_for, buffer_at(self, turn), bytes,
                          error));
    return self->calls->set_mark(self->work, turn, error);
}

seaheat_status channel_load(channel *self, void *to, size_t bytes, void **room,
                            seaheat_error *error)
{
    if (self->loaded == 0 || to != self->bound_for + self->loaded ||
        self->loaded + bytes > self->buffer_bytes) {
        TRY(channel_flush(self, error));
        TRY(self->calls->await_mark(self->work, self->turn, error));
        self->bound_for = to;
    }
    *room = buffer_at(self, self->turn) + self->loaded;
    self->loaded += bytes;
    return SEAHEAT_OK;
}

seaheat_status channel_send(channel *self, void *to, const void *from, size_t bytes,
                            seaheat_error *error)
{
    for (size_t done = 0; done < bytes; done += self->buffer_bytes) {
        const size_t length = size_min(self->buffer_bytes, bytes - done);
        void *room;
        TRY(channel_load(self, (char *)to + done, length, &room, error));
        memcpy(room, (const char *)from + done, length);
    }
    return SEAHEAT_OK;
}

seaheat_status channel_drain(channel *self, seaheat_error *error)
{
    TRY(channel_flush(self, error));
    TRY(self->calls->set_mark(self->work, 0, error));
    return self->calls->await_mark(self->work, 0, error);
}

seaheat_status channel_fetch(channel *self, const void *from, size_t item_bytes, size_t count,
                             unloader unload, void *context, seaheat_error *error)
{
    const size_t at_once = self->buffer_bytes / item_bytes;
    const size_t loads = divide_up(count, at_once);
    TRY(channel_flush(self, error));
    for (size_t load = 0, asked = 0; load < loads; load++) {
        for (; asked < size_min(load + QUEUE_MARKS, loads); asked++) {
            const int turn = (int)(asked % QUEUE_MARKS);
            const size_t first = asked * at_once;
            TRY(self->calls->copy(self->work, COPY_TO_HOST, buffer_at(self, turn),
                                  (const char *)from + first * item_bytes,
                                  size_min(at_once, count - first) * item_bytes, error));
            TRY(self->calls->set_mark(self->work, turn, error));
        }
        const int turn = (int)(load % QUEUE_MARKS);
        const size_t first = load * at_once;
        TRY(self->calls->await_mark(self->work, turn, error));
        TRY(unload(context, first, size_min(at_once, count - first), buffer_at(self, turn), error));
    }
    return SEAHEAT_OK;
}
