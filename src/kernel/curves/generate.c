/* Run by the build: writes the networks of the size classes as straight-line C for lists.h. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/curves/plan.h"

#define MOST_WIRES 256

typedef struct {
    FILE *file;
    const network *steps;
    int first_count; /* wires below this come from the list `first`, the others from `second` */
    int last_use[MOST_WIRES];
    bool is_loaded[MOST_WIRES];
    bool is_stored[MOST_WIRES];
    int loads_left;
} writer;

static void load(writer *self, int wire)
{
    if (self->is_loaded[wire]) {
        return;
    }
    const bool is_first = wire < self->first_count;
    fprintf(self->file, "    lanes w%d = AT(%s, %d);\n", wire, is_first ? "first" : "second",
            is_first ? wire : wire - self->first_count);
    self->is_loaded[wire] = true;
    self->loads_left--;
}

static void store_finished(writer *self, int exchange)
{
    const int32_t *outputs = self->steps->wires + 2 * (size_t)self->steps->exchanges;
    for (int i = 0; i < self->steps->outputs; i++) {
        if (!self->is_stored[i] && self->last_use[outputs[i]] <= exchange) {
            fprintf(self->file, "    AT(out, %d) = w%d;\n", i, outputs[i]);
            self->is_stored[i] = true;
        }
    }
}

/* Late loads and early stores spare registers. No store precedes a load, so that the output may
 * replace an input. */
static void write_body(FILE *file, const network *steps, int first_count, int count)
{
    writer self = {.file = file, .steps = steps, .first_count = first_count, .loads_left = count};
    for (int i = 0; i < 2 * steps->exchanges; i++) {
        self.last_use[steps->wires[i]] = i / 2;
    }
    fprintf(file, "{\n");
    for (int i = 0; i < steps->exchanges; i++) {
        const int32_t *pair = &steps->wires[2 * (size_t)i];
        load(&self, pair[0]);
        load(&self, pair[1]);
        fprintf(file, "    EXCHANGE(w%d, w%d);\n", pair[0], pair[1]);
        fprintf(file, "    FORESEE(ahead, %d);\n", i);
        if (self.loads_left == 0) {
            store_finished(&self, i);
        }
    }
    fprintf(file, "}\n\n");
}

static bool write_class(FILE *file, int years, int depth)
{
    arena memory = {0};
    network sort;
    network merge;
    const bool is_made = depth + years <= MOST_WIRES &&
                         network_for_sort(&memory, years, depth, &sort) &&
                         network_for_merge(&memory, depth, years, depth, &merge);
    if (is_made) {
        fprintf(file, "NETWORK void sort_%d(list first, list out, struct prefetcher *ahead)\n",
                years);
        write_body(file, &sort, years, years);
        fprintf(file,
                "NETWORK void merge_%d(list first, list second, list out, "
                "struct prefetcher *ahead)\n",
                years);
        write_body(file, &merge, depth, depth + years);
    }
    arena_free(&memory);
    return is_made;
}

int main(int argument_count, char **arguments)
{
    FILE *file = argument_count == 2 ? fopen(arguments[1], "w") : NULL;
    if (!file) {
        fprintf(stderr, "usage: generate_networks WRITABLE_HEADER\n");
        return EXIT_FAILURE;
    }
    bool is_written = true;
    fputs("#pragma GCC system_header /* linters would object to the length of these */\n", file);
#define WRITE_CLASS(years, depth) is_written &= write_class(file, years, depth);
    SIZE_CLASSES(WRITE_CLASS)
    return fclose(file) == 0 && is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
