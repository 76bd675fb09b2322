/* A device's inflating, of the made-up ocean stored as OISST is. */
#include <libdeflate.h>
#include <math.h>

#include "base/calendar.h"
#include "base/numbers.h"
#include "jobs/synth/ocean.h"
#include "probe/bandwidth/bandwidth.h"

enum {
    FIELD_ROWS = 90, /* an eighth of OISST's, which keeps the probe short */
    FIELD_COLUMNS = 1440,
    CELLS = FIELD_ROWS * FIELD_COLUMNS,
    FIELD_BYTES = CELLS * sizeof(int16_t),
    FIELDS = 4,
    LAND = -999,
    DEFLATE_LEVEL = 4,
    CHUNKS_PER_COMPUTE_UNIT = 32 /* as many as any card works on at once */
};

typedef struct {
    ocean sea;
    int16_t values[FIELDS][CELLS];
    uint8_t shuffled[sizeof(int16_t)][CELLS];
    uint8_t stored[FIELDS][FIELD_BYTES];
    deflated_chunk chunks[FIELDS];
} made_fields;

static void make_values(const ocean *sea, int day, int16_t *values)
{
    ocean_day today = {sea, day, .rows = {-1, -1}};
    double longitudes[FIELD_COLUMNS];
    double heat[FIELD_COLUMNS];
    for (int column = 0; column < FIELD_COLUMNS; column++) {
        longitudes[column] = (column + 0.5) * 360 / FIELD_COLUMNS;
    }
    for (int row = 0; row < FIELD_ROWS; row++) {
        ocean_heat(&today, (row + 0.5) * 180 / FIELD_ROWS - 90, longitudes, FIELD_COLUMNS, heat);
        for (int column = 0; column < FIELD_COLUMNS; column++) {
            const double celsius = water_temperature(heat[column]);
            *values++ = (int16_t)(isnan(celsius) ? LAND : lrint(celsius * 100));
        }
    }
}

static deflated_chunk store_field(made_fields *made, int field,
                                  struct libdeflate_compressor *compressor)
{
    uint8_t *values = (uint8_t *)made->values[field];
    for (size_t i = 0; i < FIELD_BYTES; i++) {
        made->shuffled[i % sizeof(int16_t)][i / sizeof(int16_t)] = values[i];
    }
    const size_t stored_bytes = libdeflate_zlib_compress(compressor, made->shuffled, FIELD_BYTES,
                                                         made->stored[field], FIELD_BYTES);
    return (deflated_chunk){.stored = made->stored[field],
                            .values = values,
                            .stored_bytes = (uint32_t)stored_bytes,
                            .plain_bytes = FIELD_BYTES,
                            .shuffle_width = sizeof(int16_t)};
}

/* One in each season. */
static seaheat_status make_fields(made_fields *made, seaheat_error *error)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    TRY(ALLOCATED(compressor, error));
    ocean_init(&made->sea, &(seaheat_synth_options){.seed = 1});
    for (int field = 0; field < FIELDS; field++) {
        const date day = {2001, 1 + field * 12 / FIELDS, 1};
        make_values(&made->sea, day_from_date(CALENDAR_STANDARD, day), made->values[field]);
        made->chunks[field] = store_field(made, field, compressor);
    }
    libdeflate_free_compressor(compressor);
    return SEAHEAT_OK;
}

static seaheat_status inflate_once(const device_work *self, seaheat_error *error)
{
    return queue_inflating(self->chunks, error);
}

static seaheat_status time_chunks(const probe *self, const device *card, arena *memory,
                                  chunk_batch *batch, double *seconds, seaheat_error *error)
{
    made_fields *made;
    device_details details = {.compute_units = 0};
    TRY(ALLOCATE(memory, made, 1, error));
    TRY(make_fields(made, error));
    TRY(card->calls->probes->describe_device(card->number, &details, error));
    const size_t fitting = card->facts.free_bytes / 2 / chunk_footprint(made->chunks);
    const size_t wanted = (size_t)details.compute_units * CHUNKS_PER_COMPUTE_UNIT;
    batch->originals = made->chunks;
    batch->original_count = FIELDS;
    batch->count = size_max(size_min(wanted, fitting), 1);
    TRY(card_queue_open(batch->gpu, card->calls, card->number, card->number, error));
    TRY(chunk_batch_send(batch, memory, error));
    TRY(time_device_work(self, &(device_work){inflate_once, .chunks = batch}, seconds, error));
    return chunk_batch_check(batch, error);
}

seaheat_status time_inflating(const probe *self, const device *card, finding *rows,
                              seaheat_error *error)
{
    arena memory = {0};
    card_queue gpu = {0};
    chunk_batch batch = {.gpu = &gpu};
    double seconds = 0;
    const seaheat_status status = time_chunks(self, card, &memory, &batch, &seconds, error);
    card_queue_close(&gpu);
    arena_free(&memory);
    finding *row = add_group(rows, NULL);
    add_text(row, "device", card_label(card->backend, card->number).text);
    if (status == SEAHEAT_OK) {
        add_number(row, "chunks", (double)batch.count);
        add_number(row, "chunk_bytes", FIELD_BYTES);
        add_number(row, "stored_bytes_per_second", batch.stored_bytes / seconds);
        add_number(row, "inflated_bytes_per_second", batch.plain_bytes / seconds);
    }
    return mark_outcome(row, status, error);
}
