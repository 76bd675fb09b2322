#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"
#include "json.h"
#include "saving.h"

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
    if (report->ranks > 1) {
        fprintf(stream, "%d ranks of ", report->ranks);
    }
    fprintf(stream, "%d thread%s)", report->threads, plural((uint64_t)report->threads));
}

static void print_result(FILE *stream, const seaheat_report *report)
{
    fprintf(stream, "%zu day%s x %" PRIu64 " cell%s, baseline %d:%d", report->slots,
            plural(report->slots), report->cells, plural(report->cells), report->first_year,
            report->last_year);
}

static bool is_of_coral(const seaheat_report *report)
{
    return isnan(report->percentile);
}

static void print_extent(FILE *stream, const seaheat_report *report)
{
    const seaheat_date *first = &report->first_day;
    const seaheat_date *last = &report->last_day;
    fprintf(stream, "%" PRIu64 " cell%s, %04d-%02d-%02d:%04d-%02d-%02d", report->cells,
            plural(report->cells), first->year, first->month, first->day, last->year, last->month,
            last->day);
}

static void print_curves(FILE *stream, const seaheat_report *report,
                         const seaheat_climatology_options *made)
{
    if (!is_of_coral(report)) {
        fprintf(stream, ", at percentile %.10g", report->percentile);
    }
    if (made->moving_years > 0) {
        fprintf(stream, " of %s baselines of %d year%s", made->is_centred ? "centred" : "moving",
                made->moving_years, plural((uint64_t)made->moving_years));
    } else if (report->slots > 0) {
        fprintf(stream, " of the %sbaseline %d:%d%s", made->detrends ? "detrended " : "",
                report->first_year, report->last_year,
                made->leaves_out ? " without each day's own year" : "");
    }
}

static void print_search(FILE *stream, const seaheat_report *report, const search_settings *job)
{
    const seaheat_detect_options *rules = &job->options;
    const bool is_cold = report->percentile < 50;
    const char *const side = is_cold ? "below" : "above";
    const double criterion = is_cold ? rules->below : rules->above;
    print_extent(stream, report);
    if (!isnan(rules->threshold)) {
        fprintf(stream, ", %s %.10g", side, rules->threshold);
    } else {
        print_curves(stream, report, &job->climatology);
    }
    if (!isnan(criterion)) {
        fprintf(stream, ", and %s %.10g", side, criterion);
    }
}

static void print_dropped(const seaheat_report *report)
{
    const char *const start = "Left out ";
    const char *before = start;
    if (report->flagged_values > 0) {
        fprintf(stderr, "%s%" PRIu64 " value%s for bad quality flags", before,
                report->flagged_values, plural(report->flagged_values));
        before = ", and ";
    }
    if (report->marker_values > 0) {
        fprintf(stderr, "%s%" PRIu64 " value%s of", before, report->marker_values,
                plural(report->marker_values));
        for (size_t i = 0; i < report->marker_count; i++) {
            fprintf(stderr, "%s %g", i > 0 ? " or" : "", report->markers[i]);
        }
        before = ", and ";
    }
    if (report->zero_land_cells > 0) {
        fprintf(stderr, "%s%" PRIu64 " cell%s of land stored as 0", before, report->zero_land_cells,
                plural(report->zero_land_cells));
        before = ", and ";
    }
    if (before != start) {
        fputs(".\n", stderr);
    }
}

static void begin_summary(const seaheat_report *report)
{
    fputs("Read ", stderr);
    print_input(stderr, report);
    fputs(".\n", stderr);
    print_dropped(report);
}

static void end_summary(const seaheat_report *report)
{
    fprintf(stderr, ".\nTook %.2f s on ", report->total_seconds);
    print_backend(stderr, report);
    fputs(".\n", stderr);
}

void print_summary(const seaheat_report *report, const char *output)
{
    begin_summary(report);
    fprintf(stderr, "Wrote %s: ", output);
    print_result(stderr, report);
    end_summary(report);
}

output_list list_outputs(const seaheat_detect_options *options)
{
    output_list list = {.paths = {options->events, options->annual, options->daily,
                                  options->save_climatology, options->coverage, options->tracks,
                                  options->objects, options->labels, options->latest}};
    for (size_t i = 0; i < sizeof list.paths / sizeof list.paths[0]; i++) {
        if (list.paths[i]) {
            list.paths[list.count++] = list.paths[i];
        }
    }
    return list;
}

static void print_findings(const seaheat_report *report, const search_settings *job)
{
    if (is_of_coral(report)) {
        fputs("Computed coral stress in ", stderr);
    } else {
        fprintf(stderr, "Found %" PRIu64 " %s%s in ", report->events,
                report->percentile < 50 ? "cold spell" : "heatwave", plural(report->events));
    }
    print_search(stderr, report, job);
    fputs(".\n", stderr);
}

void print_detection_summary(const seaheat_report *report, const search_settings *job)
{
    const seaheat_detect_options *options = &job->options;
    begin_summary(report);
    if (!job->only_tracks) {
        print_findings(report, job);
    }
    if (options->tracks || options->objects || options->labels) {
        fprintf(stderr, "Followed %" PRIu64 " track%s of %" PRIu64 " object%s.\n", report->tracks,
                plural(report->tracks), report->objects, plural(report->objects));
    }
    const output_list outputs = list_outputs(options);
    for (size_t i = 0; i < outputs.count; i++) {
        fprintf(stderr, "%s%s", i > 0 ? ", " : "Wrote ", outputs.paths[i]);
    }
    end_summary(report);
}

static void begin_plan(const seaheat_report *report)
{
    fputs("read      ", stdout);
    print_input(stdout, report);
    printf("\nreader    %s\n", report->reader);
}

void print_tracking_plan(const seaheat_report *report)
{
    begin_plan(report);
    fputs("track     ", stdout);
    print_extent(stdout, report);
    putchar('\n');
}

static void end_plan(const seaheat_report *report)
{
    fputs("back end  ", stdout);
    print_backend(stdout, report);
    printf("\nplan      %" PRIu64 " tile%s of up to %" PRIu64 " x %" PRIu64
           " cells, %d at a time, in batches of %d day%s\nmemory    ",
           report->tiles, plural(report->tiles), report->tile_rows, report->tile_columns,
           report->teams, report->batch_slots, plural((uint64_t)report->batch_slots));
    print_bytes(stdout, report->planned_memory_bytes);
    putchar('\n');
}

void print_plan(const seaheat_report *report)
{
    begin_plan(report);
    fputs("write     ", stdout);
    print_result(stdout, report);
    fputs(" (", stdout);
    print_bytes(stdout, report->bytes_written);
    fputs(")\n", stdout);
    end_plan(report);
}

void print_prediction(const seaheat_report *report)
{
    const struct {
        const char *name;
        double seconds;
    } stages[] = {
        {"starting", report->catalog_seconds},  {"reading", report->read_seconds},
        {"transfer", report->transfer_seconds}, {"computing", report->compute_seconds},
        {"writing", report->write_seconds},
    };
    size_t slowest = 0;
    printf("time      about %.*f s", report->total_seconds < 10 ? 2 : 0, report->total_seconds);
    for (size_t i = 0; i < sizeof stages / sizeof stages[0]; i++) {
        slowest = stages[i].seconds > stages[slowest].seconds ? i : slowest;
        printf("%s %s %.0f%%", i == 0 ? ":" : ",", stages[i].name,
               100 * stages[i].seconds / report->total_seconds);
    }
    printf("\n          the bottleneck is %s\n", stages[slowest].name);
}

void print_detection_plan(const seaheat_report *report, const search_settings *job)
{
    begin_plan(report);
    fputs(is_of_coral(report) ? "coral     " : "detect    ", stdout);
    print_search(stdout, report, job);
    fputs("\ndisk      about ", stdout);
    print_bytes(stdout, report->bytes_written);
    fputs(" of output and ", stdout);
    print_bytes(stdout, report->scratch_bytes);
    fputs(" of scratch", stdout);
    if (!is_of_coral(report)) {
        printf(", with %" PRIu64 " events", report->events);
    }
    putchar('\n');
    end_plan(report);
}

static bool refuse_report(const char *path)
{
    complain("%s: cannot write the report: %s", path, strerror(errno));
    return false;
}

static bool is_part_of(const struct stat *found, const char *output)
{
    const char *suffix = strrchr(output, '.');
    const char *endings[] = {"", "/zarr.json",
                             suffix && strcasecmp(suffix, ".csv") == 0 ? ".json" : ""};
    bool is_part = false;
    for (size_t i = 0; i < sizeof endings / sizeof endings[0]; i++) {
        char *path = allocate_text("%s%s", output, endings[i]);
        struct stat own;
        is_part |=
            stat(path, &own) == 0 && own.st_ino == found->st_ino && own.st_dev == found->st_dev;
        free(path);
    }
    return is_part;
}

static bool is_empty_or_report(FILE *file)
{
    if (ungetc(fgetc(file), file) == EOF) {
        return true;
    }
    json_t *held = json_loadf(file, JSON_DECODE_INT_AS_REAL, NULL);
    const bool is_report = json_object_get(json_object_get(held, "seconds"), "total");
    json_decref(held);
    return is_report;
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
    const bool may_go = is_empty_or_report(file);
    const bool is_output = output && fstat(fileno(file), &found) == 0 && is_part_of(&found, output);
    fclose(file);
    if (!exists) {
        unlink(path);
    }
    if (is_output || !may_go) {
        complain("%s: is %s; name another file for --report", path,
                 is_output ? "the output, or goes with it"
                           : "not an earlier report, and is left as it is");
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
    json_t *all = json_pack("{ss so so ss so}", "backend", report->backend, "isa",
                            *report->isa ? json_string(report->isa) : json_null(), "devices",
                            devices, "reader", report->reader, "seconds", seconds);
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
        {"marker_values", report->marker_values},
        {"flagged_values", report->flagged_values},
        {"zero_land_cells", report->zero_land_cells},
        {"warnings", report->warnings},
        {"tiles", report->tiles},
        {"bytes_read", report->bytes_read},
        {"bytes_inflated_on_devices", report->bytes_inflated_on_devices},
        {"bytes_written", report->bytes_written},
        {"bytes_written_mapped", report->bytes_written_mapped},
        {"bytes_exchanged", report->bytes_exchanged},
        {"planned_memory_bytes", report->planned_memory_bytes},
        {"peak_memory_bytes", report->peak_memory_bytes},
    };
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        json_object_set_new(all, counts[i].name, json_integer((json_int_t)counts[i].value));
    }
    json_t *markers = json_array();
    for (size_t i = 0; i < report->marker_count; i++) {
        json_array_append_new(markers, json_real(report->markers[i]));
    }
    json_object_set_new(all, "markers", markers);
    if (report->first_day.month > 0) { /* which only detection sets */
        json_object_set_new(all, "events", json_integer((json_int_t)report->events));
        json_object_set_new(all, "tracks", json_integer((json_int_t)report->tracks));
        json_object_set_new(all, "objects", json_integer((json_int_t)report->objects));
        json_object_set_new(all, "scratch_bytes", json_integer((json_int_t)report->scratch_bytes));
    }
    return all;
}

bool write_report(const seaheat_report *report, const char *path, bool syncs)
{
    if (!path) {
        return true;
    }
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = allocated(open_memstream(&text, &bytes));
    const bool is_printed = json_print(report_json(report), stream);
    const int cause =
        fclose(stream) == 0 && is_printed ? save_file(path, text, bytes, syncs) : ENOMEM;
    free(text);
    errno = cause;
    return cause == 0 || refuse_report(path);
}
