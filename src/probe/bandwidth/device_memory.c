/* A device's own memory: a checked vector add, beside a copy of the same vectors. */
#include "base/numbers.h"
#include "probe/bandwidth/bandwidth.h"

#define LARGE_ELEMENTS (256 * MIB)

static seaheat_status add_once(const device_work *self, seaheat_error *error)
{
    return queue_add(self->terms, error);
}

static seaheat_status time_vectors(const probe *self, const device *card, card_queue *gpu,
                                   size_t count, double *copying, double *adding,
                                   seaheat_error *error)
{
    vectors terms;
    TRY(card_queue_open(gpu, card->calls, card->number, card->number, error));
    TRY(vectors_create(&terms, gpu, count, error));
    const device_work copy = {copy_once, &terms, COPY_ON_DEVICE, terms.sums, .from = terms.first};
    TRY(time_device_work(self, &copy, copying, error));
    TRY(check_sums(&terms, FIRST_TERMS, error));
    TRY(poison_sums(&terms, error));
    TRY(time_device_work(self, &(device_work){add_once, .terms = &terms}, adding, error));
    return check_sums(&terms, THEIR_SUMS, error);
}

static finding *add_test(finding *rows, const device *card, const char *test, size_t count)
{
    finding *row = add_group(rows, NULL);
    add_text(row, "device", card_label(card->backend, card->number).text);
    add_text(row, "test", test);
    add_number(row, "elements", (double)count);
    return row;
}

static seaheat_status time_size(const probe *self, const device *card, size_t count, finding *rows,
                                seaheat_error *error)
{
    const double bytes = (double)(count * sizeof(float));
    card_queue gpu;
    double copying = 0;
    double adding = 0;
    const seaheat_status status = time_vectors(self, card, &gpu, count, &copying, &adding, error);
    card_queue_close(&gpu);
    if (status != SEAHEAT_OK) {
        return mark_outcome(add_test(rows, card, "vector add", count), status, error);
    }
    finding *copy = add_test(rows, card, "copy", count);
    add_number(copy, "read_bytes_per_second", bytes / copying);
    add_number(copy, "written_bytes_per_second", bytes / copying);
    mark_outcome(copy, status, error);
    finding *add = add_test(rows, card, "vector add", count);
    add_number(add, "read_bytes_per_second", 2 * bytes / adding);
    add_number(add, "written_bytes_per_second", bytes / adding);
    add_number(add, "copy_rate_share", (3 / adding) / (2 / copying));
    return mark_outcome(add, status, error);
}

seaheat_status time_device_memory(const probe *self, const device *card, finding *rows,
                                  seaheat_error *error)
{
    size_t usual;
    TRY(usual_elements(self, card, &usual, error));
    TRY(time_size(self, card, usual, rows, error));

    /* Three vectors take up to three quarters of what is free, and each must dwarf the cache. */
    const size_t large =
        size_min(LARGE_ELEMENTS, card->facts.free_bytes / 4 / sizeof(float) / KIB * KIB);
    device_details details = {.cache_bytes = 0};
    TRY(card->calls->probes->describe_device(card->number, &details, error));
    if (large <= usual || large * sizeof(float) < 4 * details.cache_bytes) {
        mark_absent(add_test(rows, card, "vector add", LARGE_ELEMENTS),
                    "too little of its memory is free to get far beyond its cache");
        return SEAHEAT_OK;
    }
    return time_size(self, card, large, rows, error);
}
