/* The links of a device: to and from the host, overlapped with a kernel, and to other devices. */
#include "probe/bandwidth/bandwidth.h"

#define STREAMED_CHUNKS 8

typedef struct {
    const probe *owner;
    const device *card;
    finding *rows;
    short_text label;
    size_t count;
    card_queue from;
    card_queue to; /* on the same card, or on its peer */
    vectors terms;
    arena memory;
} link_test;

static finding *add_transfer(finding *rows, const char *from, const char *to, const char *how)
{
    finding *row = add_group(rows, NULL);
    add_text(row, "from", from);
    add_text(row, "to", to);
    add_text(row, "how", how);
    return row;
}

static void add_rate(const link_test *self, finding *row, double seconds)
{
    const double bytes = (double)(self->count * sizeof(float));
    add_number(row, "size_bytes", bytes);
    add_number(row, "bytes_per_second", bytes / seconds);
    mark_outcome(row, SEAHEAT_OK, NULL);
}

static seaheat_status time_there_and_back(const link_test *self, float *host, const char *how,
                                          seaheat_error *error)
{
    const device_work up = {copy_once, &self->terms, COPY_TO_DEVICE, self->terms.sums,
                            .from = host};
    const device_work down = {copy_once, &self->terms, COPY_TO_HOST, host,
                              .from = self->terms.sums};
    double seconds[2];
    TRY(poison_sums(&self->terms, error));
    fill_pattern(host, FIRST_TERMS, 0, self->count);
    TRY(time_device_work(self->owner, &up, &seconds[0], error));
    fill_pattern(host, POISON, 0, self->count);
    TRY(time_device_work(self->owner, &down, &seconds[1], error));
    TRY(check_pattern(host, FIRST_TERMS, 0, self->count, error));
    add_rate(self, add_transfer(self->rows, "host", self->label.text, how), seconds[0]);
    add_rate(self, add_transfer(self->rows, self->label.text, "host", how), seconds[1]);
    return SEAHEAT_OK;
}

/* Each chunk is sent, added to, and fetched. A second stream overlaps those stages. */
static seaheat_status stream_once(const device_work *order, seaheat_error *error)
{
    const vectors *terms = order->terms;
    const plugin *calls = terms->gpu->calls;
    const size_t count = terms->count / STREAMED_CHUNKS;
    const size_t bytes = count * sizeof(float);
    for (size_t chunk = 0, at = 0; chunk < STREAMED_CHUNKS; chunk++, at += count) {
        queue *work = order->second && chunk % 2 == 1 ? order->second->work : terms->gpu->work;
        TRY(calls->copy(work, COPY_TO_DEVICE, terms->first + at, order->from + at, bytes, error));
        TRY(calls->probes->add(work, terms->first + at, terms->second + at, terms->sums + at, count,
                               error));
        TRY(calls->copy(work, COPY_TO_HOST, order->to + at, terms->sums + at, bytes, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status time_streams(const link_test *self, const card_queue *second, float *pinned,
                                   seaheat_error *error)
{
    const device_work work = {stream_once, &self->terms, .to = pinned + self->count, pinned,
                              second};
    double seconds;
    fill_pattern(pinned, FIRST_TERMS, 0, self->count);
    fill_pattern(work.to, POISON, 0, self->count);
    TRY(poison_sums(&self->terms, error));
    TRY(time_device_work(self->owner, &work, &seconds, error));
    TRY(check_pattern(work.to, THEIR_SUMS, 0, self->count, error));
    add_rate(self,
             add_transfer(self->rows, "host", short_print("%s and back", self->label.text).text,
                          second ? "two streams" : "one stream"),
             seconds);
    return SEAHEAT_OK;
}

static seaheat_status time_host_link(link_test *self, seaheat_error *error)
{
    const device *card = self->card;
    void *pinned;
    TRY(card_queue_open(&self->from, card->calls, card->number, card->number, error));
    TRY(card_queue_open(&self->to, card->calls, card->number, card->number, error));
    TRY(vectors_create(&self->terms, &self->from, self->count, error));
    TRY(card_queue_allocate(&self->from, MEMORY_PINNED, AS_DATA, 2 * self->count * sizeof(float),
                            &pinned, error));
    float *pageable = arena_pages(&self->memory, self->count * sizeof(float));
    TRY(pageable ? time_there_and_back(self, pageable, "pageable", error) : OUT_OF_MEMORY(error));
    TRY(time_there_and_back(self, pinned, "pinned", error));
    TRY(time_streams(self, NULL, pinned, error));
    return time_streams(self, &self->to, pinned, error);
}

static seaheat_status copy_to_peer_once(const device_work *order, seaheat_error *error)
{
    const card_queue *gpu = order->terms->gpu;
    return gpu->calls->probes->copy_to_peer(gpu->work, order->to, order->peer, order->from,
                                            gpu->number, order->terms->count * sizeof(float),
                                            error);
}

static seaheat_status time_peer_link(link_test *self, const device *peer, double *seconds,
                                     seaheat_error *error)
{
    vectors theirs;
    TRY(card_queue_open(&self->from, peer->calls, self->card->number, peer->number, error));
    TRY(card_queue_open(&self->to, peer->calls, peer->number, self->card->number, error));
    TRY(vectors_create(&self->terms, &self->from, self->count, error));
    TRY(vectors_create(&theirs, &self->to, self->count, error));
    const device_work work = {copy_to_peer_once, &self->terms, .to = theirs.sums, self->terms.first,
                              .peer = peer->number};
    TRY(time_device_work(self->owner, &work, seconds, error));
    return check_sums(&theirs, FIRST_TERMS, error);
}

static seaheat_status time_peer(link_test *self, const device *peer, seaheat_error *error)
{
    /* Without a link, runtimes copy through the host. */
    const char *how =
        are_linked(self->card, peer) ? name_link_between(self->card, peer) : "through the host";
    finding *row = add_transfer(self->rows, self->label.text,
                                card_label(peer->backend, peer->number).text, how);
    double seconds = 0;
    const seaheat_status status = time_peer_link(self, peer, &seconds, error);
    card_queue_close(&self->from);
    card_queue_close(&self->to);
    if (status != SEAHEAT_OK) {
        return mark_outcome(row, status, error);
    }
    add_rate(self, row, seconds);
    return SEAHEAT_OK;
}

static seaheat_status time_card(link_test *self, const device_set *cards, seaheat_error *error)
{
    const seaheat_status status = time_host_link(self, error);
    card_queue_close(&self->from);
    card_queue_close(&self->to);
    arena_free(&self->memory);
    if (status != SEAHEAT_OK) {
        TRY(mark_outcome(add_transfer(self->rows, "host", self->label.text, NULL), status, error));
    }
    for (const device *peer = cards->members; peer < cards->members + cards->count; peer++) {
        TRY(peer == self->card ? SEAHEAT_OK : time_peer(self, peer, error));
    }
    return SEAHEAT_OK;
}

seaheat_status time_transfers(const probe *self, const device_set *cards, finding *rows,
                              seaheat_error *error)
{
    const device *end = cards->members + cards->count;
    const device *fullest = cards->members;
    for (const device *card = cards->members; card < end; card++) {
        fullest = card->facts.free_bytes < fullest->facts.free_bytes ? card : fullest;
    }
    size_t count;
    TRY(usual_elements(self, fullest, &count, error));
    for (const device *card = cards->members; card < end; card++) {
        if (CPU_COUNT(&card->near_cores) > 0) {
            sched_setaffinity(0, sizeof card->near_cores, &card->near_cores);
        }
        link_test test = {self, card, rows, card_label(card->backend, card->number),
                          .count = count};
        TRY(time_card(&test, cards, error));
    }
    if (cards->count == 1) {
        mark_absent(add_transfer(rows, "GPU", "GPU", NULL), "there is only one GPU");
    }
    return SEAHEAT_OK;
}
