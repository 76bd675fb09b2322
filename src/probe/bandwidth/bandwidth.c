/* The bandwidth probe, from the host's memory outwards. */
#include "probe/bandwidth/bandwidth.h"

#include <string.h>
#include <sys/stat.h>

const char *sample_type_name(sample_type type)
{
    static const char *const names[] = {"int16", "float32", "float64"};
    return names[type];
}

const char *storage_name(bool is_blocked)
{
    return is_blocked ? "blocks" : "contiguous";
}

static seaheat_status time_archive(probe *self, day_source *source, seaheat_error *error)
{
    const day_filter all = every_day();
    TRY(source_survey(source, &all, error));
    TRY(source_prepare(source, &all, error));
    const source_facts *facts = source->facts;
    finding *group = add_group(self->root, "archive");
    add_text(group, "variable", facts->variable);
    add_number(group, "files", (double)facts->files);
    add_text(group, "type", sample_type_name(facts->encoding.type));
    add_text(group, "storage", storage_name(facts->storage.is_blocked));
    add_text(group, "reader", facts->reader);
    TRY(time_reading(self, source, add_list(self->root, "reading"), error));

    finding *rows = add_list(self->root, "reducing");
    TRY(time_reducing(self, source, "cpu", rows, error));
    const char *other = strcmp(self->run.backend, "cpu") == 0 ? NULL : self->run.backend;
    if (same_name(other, "auto")) {
        TRY(find_gpu_backend(self, "auto", &other, error));
    }
    return other ? time_reducing(self, source, other, rows, error) : SEAHEAT_OK;
}

static seaheat_status time_input(probe *self, seaheat_error *error)
{
    if (!self->options.input) {
        mark_absent(add_group(self->root, "archive"), "none was given, so reading is not timed");
        return SEAHEAT_OK;
    }
    /* Absent days and the like do not matter here. */
    seaheat_run_options quiet = self->run;
    quiet.message = NULL;
    seaheat_input_options input;
    TRY(input_options_import(&input, self->options.input, error));
    input.fill_gaps = 0; /* which would read a day's neighbours again for every request */
    day_source *source;
    TRY(archive_open(&input, &quiet, false, &source, error));
    const seaheat_status status = time_archive(self, source, error);
    source_close(source);
    return status;
}

static seaheat_status time_cards(void *context, int thread, seaheat_error *error)
{
    (void)thread;
    const probe *self = context;
    card_list cards;
    TRY(open_cards(self, self->run.backend, &cards, error));
    finding *transfers = add_list(self->root, "transfers");
    finding *memory = add_list(self->root, "device_memory");
    finding *inflating = add_list(self->root, "inflating");
    if (cards.set.count == 0) {
        mark_without_cards(add_group(transfers, NULL), &cards);
        mark_absent(add_group(memory, NULL), "there is no GPU to probe");
        mark_absent(add_group(inflating, NULL), "there is no GPU to probe");
        return SEAHEAT_OK;
    }
    TRY(time_transfers(self, &cards.set, transfers, error));
    for (size_t i = 0; i < cards.set.count; i++) {
        TRY(time_device_memory(self, &cards.set.members[i], memory, error));
        TRY(time_inflating(self, &cards.set.members[i], inflating, error));
    }
    return SEAHEAT_OK;
}

seaheat_status probe_bandwidth(probe *self, seaheat_error *error)
{
    struct stat scratch;
    if (stat(self->options.path, &scratch) != 0 || !S_ISDIR(scratch.st_mode)) {
        return FAIL(error, SEAHEAT_ERROR_OUTPUT, "%s: is not a folder; name one for --scratch",
                    self->options.path);
    }
    TRY(time_input(self, error));
    TRY(time_writing(self, add_list(self->root, "writing"), error));
    TRY(time_host_memory(self, add_list(self->root, "host_memory"), error));
    return run_part(self, "timing devices", 1, time_cards, self, error);
}
