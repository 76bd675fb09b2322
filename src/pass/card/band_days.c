#include "pass/card/band_days.h"

static size_t row_bytes(const day_source *source, size_t cells)
{
    return cells * sample_bytes(source->facts->encoding.type);
}

size_t band_days_bytes(const day_source *source, size_t days, size_t band_cells)
{
    return source->card ? days * (row_bytes(source, band_cells) + sizeof(int32_t)) : 0;
}

seaheat_status band_days_open(band_days *self, station *post, day_range days, seaheat_error *error)
{
    workspace *place = &post->place;
    *self = (band_days){post, .count = (size_t)(days.last - days.first) + 1};
    if (!post->source->card) {
        return SEAHEAT_OK;
    }
    int32_t *picks;
    TRY(ALLOCATE(&place->memory, picks, self->count, error));
    for (size_t i = 0; i < self->count; i++) {
        picks[i] = station_row(post, days.first + (int)i);
    }
    const void *shared;
    TRY(workspace_share(place, picks, self->count * sizeof *picks, &shared, error));
    self->picks = shared;
    return workspace_allocate(place, MEMORY_DEVICE,
                              self->count * row_bytes(post->source, station_stride(post)),
                              &self->copies, error);
}

seaheat_status gather_band_days(const band_days *self, day_rows *rows, seaheat_error *error)
{
    const station *post = self->post;
    const size_t stride = station_stride(post);
    rows->samples = self->copies ? self->copies : station_samples(post);
    rows->row_bytes = self->copies ? row_bytes(post->source, stride) : post->plan->shape.row_bytes;
    rows->block_bytes = BLOCK_DAYS * rows->row_bytes;
    return self->copies
               ? station_gather(post, self->picks, self->count, self->copies, stride, error)
               : SEAHEAT_OK;
}
