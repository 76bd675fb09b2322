/* Run by the build: writes networks as straight-line C. One header has those of the size classes
 * and of pieces, for lists.h, and one has the cpu back end's sorts. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel/curves/plan.h"

#define MOST_WIRES 256

/* Where a network's values come from and go. */
typedef enum {
    IN_LISTS,
    FROM_KEY_SOURCE,
    IN_PLACE
} network_form;

typedef struct {
    FILE *file;
    const network *steps;
    int first_count; /* wires below this come from the list `first`, the others from `second` */
    network_form form;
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
    self->is_loaded[wire] = true;
    self->loads_left--;
    if (self->form == IN_PLACE) {
        fprintf(self->file, "    lanes w%d = out[%d];\n", wire, wire);
    } else if (self->form == FROM_KEY_SOURCE) {
        /* In the order of the years, since they are summed as they come. */
        load(self, wire > 0 ? wire - 1 : 0);
        fprintf(self->file, "    lanes w%d = take_key(first, %d);\n", wire, wire);
    } else {
        const bool is_first = wire < self->first_count;
        fprintf(self->file, "    lanes w%d = AT(%s, %d);\n", wire, is_first ? "first" : "second",
                is_first ? wire : wire - self->first_count);
    }
}

static void store_finished(writer *self, int exchange)
{
    const int32_t *outputs = self->steps->wires + 2 * (size_t)self->steps->exchanges;
    for (int i = 0; i < self->steps->outputs; i++) {
        if (!self->is_stored[i] && self->last_use[outputs[i]] <= exchange) {
            fprintf(self->file,
                    self->form == IN_LISTS ? "    AT(out, %d) = w%d;\n" : "    out[%d] = w%d;\n", i,
                    outputs[i]);
            self->is_stored[i] = true;
        }
    }
}

/* Late loads and early stores spare registers. No store precedes a load, so that the output may
 * replace an input. */
static void write_body(FILE *file, const network *steps, int first_count, int count,
                       network_form form)
{
    writer self = {.file = file,
                   .steps = steps,
                   .first_count = first_count,
                   .form = form,
                   .loads_left = count};
    for (int i = 0; i < 2 * steps->exchanges; i++) {
        self.last_use[steps->wires[i]] = i / 2;
    }
    fprintf(file, "{\n");
    for (int i = 0; i < steps->exchanges; i++) {
        const int32_t *pair = &steps->wires[2 * (size_t)i];
        load(&self, pair[0]);
        load(&self, pair[1]);
        fprintf(file, "    EXCHANGE(w%d, w%d);\n", pair[0], pair[1]);
        if (form == FROM_KEY_SOURCE) {
            fprintf(file, "    after_exchange(first, %d, %d);\n", i, steps->exchanges);
        }
        if (self.loads_left == 0) {
            store_finished(&self, i);
        }
    }
    fprintf(file, "}\n\n");
}

static bool write_class(FILE *file, arena *memory, int years, int depth)
{
    network sort;
    network merge;
    if (depth + years > MOST_WIRES || !network_for_sort(memory, years, depth, &sort) ||
        !network_for_merge(memory, depth, years, depth, &merge)) {
        return false;
    }
    fprintf(file, "NETWORK void sort_%d(list first, list out)\n", years);
    write_body(file, &sort, years, years, IN_LISTS);
    fprintf(file, "NETWORK void merge_%d(list first, list second, list out)\n", years);
    write_body(file, &merge, depth, depth + years, IN_LISTS);
    return true;
}

static bool write_pieces(FILE *file, arena *memory)
{
    network sort;
    network merge;
    if (!network_for_sort(memory, PIECE_DAYS, PIECE_DAYS, &sort) ||
        !network_for_merge(memory, PIECE_DAYS, PIECE_DAYS, 2 * PIECE_DAYS, &merge)) {
        return false;
    }
    fprintf(file, "INLINE void sort_piece(lanes *out)\n");
    write_body(file, &sort, PIECE_DAYS, PIECE_DAYS, IN_PLACE);
    fprintf(file, "INLINE void merge_pieces(lanes *out)\n");
    write_body(file, &merge, PIECE_DAYS, 2 * PIECE_DAYS, IN_PLACE);
    return true;
}

static bool write_cpu_sort(FILE *file, arena *memory, int years)
{
    network sort;
    if (!network_for_sort(memory, years, years, &sort)) {
        return false;
    }
    fprintf(file, "INLINE void sort_%d(key_source *first, lanes *out)\n", years);
    write_body(file, &sort, years, years, FROM_KEY_SOURCE);
    return true;
}

int main(int argument_count, char **arguments)
{
    static const char opening[] =
        "#pragma GCC system_header /* linters would object to the length of these */\n";
    FILE *classes = argument_count == 3 ? fopen(arguments[1], "w") : NULL;
    FILE *sorts = classes ? fopen(arguments[2], "w") : NULL;
    if (!sorts) {
        fprintf(stderr, "usage: generate_networks CLASSES_HEADER SORTS_HEADER\n");
        return EXIT_FAILURE;
    }
    arena memory = {0};
    bool is_written = fputs(opening, classes) >= 0 && fputs(opening, sorts) >= 0;
#define WRITE_CLASS(years, depth) is_written &= write_class(classes, &memory, years, depth);
    SIZE_CLASSES(WRITE_CLASS)
    is_written &= write_pieces(classes, &memory);
#define WRITE_SORT(years) is_written &= write_cpu_sort(sorts, &memory, years);
    CPU_SORTS(WRITE_SORT)
    arena_free(&memory);
    is_written &= fclose(classes) == 0;
    return fclose(sorts) == 0 && is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
