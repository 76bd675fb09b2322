/* The netCDF sink, mapped and compressed, against what netCDF-C reads back. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "base/threads.h"
#include "output/sink.h"
#include "support/unit.h"

enum {
    MOST_SPANS = 4096,
    LONGEST_SPAN = 9000
};

static const char path[] = "netcdf_sink.nc";
static const seaheat_run_options run = {.threads = 3, .no_sync = true};
static seaheat_error error;

typedef struct {
    size_t shape[2];
    size_t steps;
    int compress;
    size_t tile_columns;
    cell_span spans[MOST_SPANS];
    size_t span_count;

    staging *staged;
    sink file;
    size_t first_span; /* of those that are being written */
} trial;

static double value_at(int which, size_t step, size_t cell)
{
    return (double)((cell * 7 + step * 13) % 100003 & (which == 2 ? 63 : SIZE_MAX));
}

static int define_steps(const product_table *self, netcdf_writer *netcdf)
{
    return netcdf_dimension(netcdf, "step", self->steps);
}

static void record(const product_table *self, netcdf_writer *netcdf)
{
    (void)self;
    (void)netcdf;
}

static void open_sink(trial *self, bool is_reused)
{
    static const product_frame frame = {.define_steps = define_steps, .record = record};
    assert_ok(staging_open(path, OUTPUT_FILE, &run, &self->staged, &error), error);
    self->staged->is_reused = is_reused;
    self->file.contents =
        (product_table){.cells = {.dimensions = {self->shape[ROWS] > 1 ? "y" : NULL, "x"},
                                  {self->shape[ROWS], self->shape[COLUMNS]}},
                        .steps = self->steps,
                        .compress = self->compress,
                        .tile_columns = self->tile_columns,
                        .variables = {{"a", .type = NC_DOUBLE, .has_steps = true},
                                      {"b", .type = NC_FLOAT},
                                      {"c", .type = NC_BYTE, .has_steps = true}},
                        .variable_count = 3,
                        .frame = &frame};
    assert_ok(sink_open_netcdf(&self->file, self->staged, true, &error), error);
}

static void close_sink(trial *self)
{
    sink_close(&self->file);
    staging_close(self->staged);
}

/* Tiles of that many columns, in spans of any length. */
static void list_spans(trial *self, size_t columns, uint64_t *seed)
{
    for (size_t first = 0; first < self->shape[COLUMNS]; first += columns) {
        const rectangle tile = {
            {0, first}, {self->shape[ROWS], size_min(columns, self->shape[COLUMNS] - first)}};
        for (size_t done = 0, count; done < rectangle_cells(&tile); done += count) {
            count = size_min(random_between(seed, 1, LONGEST_SPAN), rectangle_cells(&tile) - done);
            assert_true(self->span_count < MOST_SPANS);
            self->spans[self->span_count++] = (cell_span){tile, done, count};
        }
    }
}

static seaheat_status write_span(void *context, size_t task, int thread, seaheat_error *cause)
{
    (void)thread;
    const trial *self = context;
    const product_table *contents = &self->file.contents;
    const cell_span *span = &self->spans[self->first_span + task];
    double values[LONGEST_SPAN];
    size_t cells[LONGEST_SPAN] = {0};
    for (size_t i = 0; i < span->count; i++) {
        cells[i] = span_cell(&contents->cells, span, i);
    }
    for (int which = 0; which < contents->variable_count; which++) {
        for (size_t step = 0; step < variable_steps(contents, which); step++) {
            for (size_t i = 0; i < span->count; i++) {
                values[i] = value_at(which, step, cells[i]);
            }
            TRY(sink_write(&self->file, which, step, span, values, values, cause));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status write_spans(trial *self, size_t first, size_t end)
{
    self->first_span = first;
    return parallel_for(&run, "", end - first, write_span, self, &error);
}

static void finish_and_check(trial *self)
{
    assert_ok(sink_finish(&self->file, &run, &error), error);
    const product_table *contents = &self->file.contents;
    const size_t cells = grid_cells(&contents->cells);
    double *values = malloc(self->steps * cells * sizeof *values);
    int file;
    assert_int_equal(nc_open(self->staged->outputs.files->path, NC_NOWRITE, &file), NC_NOERR);
    for (int which = 0; which < contents->variable_count; which++) {
        assert_int_equal(nc_get_var_double(file, which, values), NC_NOERR);
        for (size_t step = 0; step < variable_steps(contents, which); step++) {
            for (size_t cell = 0; cell < cells; cell++) {
                if (values[step * cells + cell] != value_at(which, step, cell)) {
                    fail_msg("variable %d is wrong at step %zu, cell %zu", which, step, cell);
                }
            }
        }
    }
    nc_close(file);
    free(values);
}

/* As a killed run, which leaves its folder to the next. */
static void stop_and_resume(trial *self)
{
    close(open(self->staged->identity, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    self->staged->is_kept = true;
    close_sink(self);
    self->tile_columns = 0; /* another plan */
    open_sink(self, true);
    staging_drop_identity(self->staged);
}

static void chunks_hold_the_values_whatever_the_spans_memory_and_stops(void **state)
{
    (void)state;
    for (uint64_t number = 0; number < 16; number++) {
        uint64_t seed = number;
        const bool is_list = number % 4 == 0;
        trial self = {{is_list ? 1 : random_between(&seed, 2, 60),
                       random_between(&seed, 1, is_list ? 40000 : 900)},
                      random_between(&seed, 1, 12),
                      .compress = 1,
                      number % 2 * 300};
        list_spans(&self, number % 3 == 0 ? self.shape[COLUMNS] : 150 * random_between(&seed, 1, 2),
                   &seed);
        open_sink(&self, false);
        for (size_t done = 0, end; done < self.span_count; done = end) {
            sink_borrow(&self.file, random_between(&seed, 0, 3) * random_between(&seed, 0, 2 * MIB),
                        0);
            end = size_min(done + random_between(&seed, 1, 2 * self.span_count), self.span_count);
            assert_ok(write_spans(&self, done, end), error);
            assert_ok(self.staged->save_work(self.staged->writer, &error), error);
            assert_ok(write_spans(&self, end, random_between(&seed, end, self.span_count)), error);
            if (end < self.span_count || number % 2 == 0) {
                stop_and_resume(&self);
            }
        }
        finish_and_check(&self);
        close_sink(&self);
    }
}

/* Its index has three levels. */
static void one_process_with_memory_spills_nothing(void **state)
{
    (void)state;
    uint64_t seed = 1;
    trial self = {{2, 20}, 4100, .compress = 1};
    list_spans(&self, 15, &seed);
    open_sink(&self, false);
    sink_borrow(&self.file, GIB, 0);
    assert_ok(write_spans(&self, 0, self.span_count), error);
    finish_and_check(&self);
    struct stat spill;
    assert_int_equal(stat(staging_scratch(self.staged, "spill"), &spill), 0);
    assert_int_equal(spill.st_size, 0);
    close_sink(&self);
}

static void a_value_that_is_written_twice_is_refused(void **state)
{
    (void)state;
    trial self = {{1, 100}, 1, .compress = 1, .spans = {{{{0, 0}, {1, 100}}, 0, 60}}};
    open_sink(&self, false);
    assert_ok(write_spans(&self, 0, 1), error);
    assert_int_equal(write_spans(&self, 0, 1), SEAHEAT_ERROR_OUTPUT);
    close_sink(&self);
}

/* A plain file of 40 MB. */
static void open_large(trial *self, size_t memory)
{
    uint64_t seed = 1;
    *self = (trial){{1000, 1000}, .steps = 4};
    list_spans(self, 1000, &seed);
    open_sink(self, false);
    const size_t taken = sink_borrow(&self->file, memory, 0);
    assert_true(taken <= memory);
    if (taken == 0 && memory > 0) {
        close_sink(self);
        skip(); /* on this kernel or file system */
    }
}

static size_t resident_output_bytes(void)
{
    FILE *maps = fopen("/proc/self/smaps", "re");
    char line[8192];
    bool is_output = false;
    while (fgets(line, sizeof line, maps) && !(is_output && strncmp(line, "Rss:", 4) == 0)) {
        is_output = is_output || strstr(line, ".partial/output");
    }
    fclose(maps);
    assert_true(is_output);
    return strtoul(line + 4, NULL, 10) * KIB;
}

static void a_mapping_keeps_within_its_memory(void **state)
{
    (void)state;
    for (size_t memory = 6 * MIB; memory <= 30 * MIB; memory += 24 * MIB) {
        trial self;
        open_large(&self, memory);
        for (size_t done = 0; done < self.span_count; done += 20) {
            assert_ok(write_spans(&self, done, size_min(done + 20, self.span_count)), error);
            assert_true(resident_output_bytes() <= memory);
        }
        finish_and_check(&self);
        const uint64_t all = product_bytes(&self.file.contents);
        assert_in_range(self.staged->mapped_bytes, memory > 6 * MIB ? all : 1, all);
        close_sink(&self);
    }
}

static void a_file_that_is_cut_gives_a_message(void **state)
{
    (void)state;
    for (size_t memory = GIB, i = 0; i < 2; memory = 0, i++) {
        trial self;
        open_large(&self, memory);
        assert_ok(write_spans(&self, 0, 50), error);
        assert_int_equal(truncate(self.staged->outputs.files->path, MIB), 0);
        assert_true(write_spans(&self, 50, self.span_count) != SEAHEAT_OK ||
                    sink_finish(&self.file, &run, &error) != SEAHEAT_OK);
        assert_non_null(strstr(error.message, "netcdf_sink.nc: another program cut it short"));
        close_sink(&self);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_hold_the_values_whatever_the_spans_memory_and_stops),
        cmocka_unit_test(one_process_with_memory_spills_nothing),
        cmocka_unit_test(a_value_that_is_written_twice_is_refused),
        cmocka_unit_test(a_mapping_keeps_within_its_memory),
        cmocka_unit_test(a_file_that_is_cut_gives_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
