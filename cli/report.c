#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"
#include "json.h"

static void print_bytes(FILE *stream, uint64_t bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 999.5 && unit < 4; unit++) {
        amount /= 1000;
    }
    fprintf(stream, "%.3g %s", amount, units[unit]);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_input(FILE *stream, const seaheat_report *report)
{
    fprintf(stream, "%zu day%s of %s from %zu file%s (", report->days, plural(report->days),
            report->variable, report->files, plural(report->files));
    print_bytes(stream, report->bytes_read);
    fprintf(stream, "), %zu day%s missing", report->absent_days, plural(report->absent_days));
    if (report->skipped_files > 0) {
        fprintf(stream, ", %zu file%s skipped", report->skipped_files,
                plural(report->skipped_files));
    }
}

static void print_backend(FILE *stream, const seaheat_report *report)
{
    fprintf(stream, "%s (%s%s", report->backend, report->isa, *report->isa ? ", " : "");
    for (size_t i = 0; i < report->device_count; i++) {
        fprintf(stream, "%s, ", report->devices[i]);
    }
    fprintf(stream, "%d thread%s)", report->threads, plural((uint64_t)report->threads));
}

static void print_result(FILE *stream, const seaheat_report *report)
{
    fprintf(stream, "%zu day%s x %" PRIu64 " cell%s, baseline %d:%d", report->slots,
            plural(report->slots), report->cells, plural(report->cells), report->first_year,
            report->last_year);
}

void print_summary(const seaheat_report *report, const char *output)
{
    fputs("Read ", stderr);
    print_input(stderr, report);
    fprintf(stderr, ".\nWrote %s: ", output);
    print_result(stderr, report);
    fprintf(stderr, ".\nTook %.2f s on ", report->total_seconds);
    print_backend(stderr, report);
    fputs(".\n", stderr);
}

void print_plan(const seaheat_report *report)
{
    fputs("read      ", stdout);
    print_input(stdout, report);
    printf("\nreader    %s\nwrite     ", report->reader);
    print_result(stdout, report);
    fputs(" (", stdout);
    print_bytes(stdout, report->bytes_written);
    fputs(")\nback end  ", stdout);
    print_backend(stdout, report);
    printf("\nplan      %" PRIu64 " tile%s of up to %" PRIu64 " x %" PRIu64
           " cells, %d at a time, in batches of %d day%s\nmemory    ",
           report->tiles, plural(report->tiles), report->tile_rows, report->tile_columns,
           report->teams, report->batch_slots, plural((uint64_t)report->batch_slots));
    print_bytes(stdout, report->planned_memory_bytes);
    putchar('\n');
}

static bool refuse_report(const char *path)
{
    complain("%s: cannot write the report: %s", path, strerror(errno));
    return false;
}

bool check_report_path(const char *path, const char *output)
{
    struct stat found;
    const bool exists = path && stat(path, &found) == 0;
    if (!path || (exists && !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode))) {
        return true;
    }
    FILE *file = fopen(path, "a+e");
    if (!file) {
        return refuse_report(path);
    }
    const int first = fgetc(file);
    struct stat other;
    const bool is_output = output && fstat(fileno(file), &found) == 0 &&
                           stat(output, &other) == 0 && found.st_ino == other.st_ino &&
                           found.st_dev == other.st_dev;
    fclose(file);
    if (!exists) {
        unlink(path);
    }
    if (is_output || (first != EOF && first != '{')) {
        complain("%s: is %s; name another file for --report", path,
                 is_output ? "the output" : "not an earlier report, and is left as it is");
        return false;
    }
    return true;
}

static json_t *report_json(const seaheat_report *report)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < report->device_count; i++) {
        json_array_append_new(devices, json_text(report->devices[i]));
    }
    json_t *seconds = json_pack("{sf sf sf sf sf sf}", "catalog", report->catalog_seconds, "read",
                                report->read_seconds, "transfer", report->transfer_seconds,
                                "compute", report->compute_seconds, "write", report->write_seconds,
                                "total", report->total_seconds);
    json_t *all = json_pack("{ss ss? so ss so}", "backend", report->backend, "isa",
                            *report->isa ? report->isa : NULL, "devices", devices, "reader",
                            report->reader, "seconds", seconds);
    const struct {
        const char *name;
        uint64_t value;
    } counts[] = {
        {"threads", (uint64_t)report->threads},
        {"ranks", (uint64_t)report->ranks},
        {"files", report->files},
        {"skipped_files", report->skipped_files},
        {"days", report->days},
        {"absent_days", report->absent_days},
        {"cells", report->cells},
        {"tiles", report->tiles},
        {"bytes_read", report->bytes_read},
        {"bytes_written", report->bytes_written},
        {"planned_memory_bytes", report->planned_memory_bytes},
        {"peak_memory_bytes", report->peak_memory_bytes},
    };
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        json_object_set_new(all, counts[i].name, json_integer((json_int_t)counts[i].value));
    }
    return all;
}

bool write_report(const seaheat_report *report, const char *path)
{
    if (!path) {
        return true;
    }
    FILE *file = fopen(path, "we");
    if (!file) {
        return refuse_report(path);
    }
    const bool is_written = json_print(report_json(report), file);
    return (fclose(file) == 0 && is_written) || refuse_report(path);
}
