/* The days whose stored values are their samples, and which a device can therefore inflate. */
#include "backend/odd_samples.h"
#include "base/numbers.h"
#include "source/archive/state.h"

double source_guess_deflated_bytes(const day_source *source)
{
    const catalog *files = &((const archive *)source)->catalog;
    return (double)files->deflated_bytes * (double)files->file_count *
           (double)grid_layers(&files->kept) /
           (double)(size_max(files->levels, 1) * member_count(&files->stack));
}

/* NULL if the day needs more than that. */
static const time_step *plain_step(const archive *self, int day)
{
    if (!is_netcdf(&self->catalog) || self->base.held || self->base.filled_days > 0 ||
        self->decoding.conversion != KEEP_STORED) {
        return NULL;
    }
    const record_day *found = usable_day(&self->record, day);
    if (!found || found->step_count > 1) {
        return NULL;
    }
    const source_file *file = found->steps->file;
    const bool is_plain = file->state == FILE_USABLE && !file->failed_to_read &&
                          file->companions.count == 0 && file->values.versions == 1 &&
                          scale_of_file(self, file) == self->facts.scale;
    return is_plain ? found->steps : NULL;
}

bool source_list_deflated(const day_source *source, int day, const rectangle *area,
                          deflated_list *list)
{
    const archive *self = (const archive *)source;
    const time_step *step = plain_step(self, day);
    *list = (deflated_list){list->pieces, .room = list->room};
    if (!step) {
        return false;
    }
    const field *values = &step->file->values;
    bool is_listed = true;
    for (layer_part part = {0}; is_listed && next_layer_part(&self->selection, area, &part);) {
        field_piece boxes[4];
        const int count = field_pieces(values, step->index, part.layer, 0, &part.stored, boxes);
        for (int i = 0; i < count && is_listed; i++) {
            is_listed =
                array_list_deflated(&values->array, &boxes[i].box, part.offset + boxes[i].offset,
                                    area->count[COLUMNS], list);
        }
    }
    return is_listed;
}

sample_limits source_limits(const day_source *source)
{
    const archive *self = (const archive *)source;
    const source_file in_own_scale = {.scale = self->facts.scale};
    return limits_of(&self->facts.encoding, possible_in(self, &in_own_scale));
}

bool source_masks(const day_source *source, size_t cell)
{
    return is_dropped(&((const archive *)source)->selection, cell);
}

void source_count_reading(source_reader *reader, int day, const rectangle *area)
{
    const timeline *record = &reader->source->record;
    reader->cells_read[day_from(record, day) - record->days] += rectangle_cells(area);
}
