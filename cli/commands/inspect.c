#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/job_flags.h"
#include "flags/run_flags.h"
#include "json.h"

static const flag_group inspect_flags = {
    "Inspection:", (const flag[]){
                       {.name = "json", .help = "print JSON"},
                       {.name = "verify", .help = "read every value, however large the input"},
                       {0},
                   }};

static void print_list(const char *title, const seaheat_text_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        printf("%-14s %s\n", i == 0 ? title : "", list->items[i]);
    }
}

static void print_grid(const seaheat_inventory *found)
{
    printf("grid           %" PRIu64 " cell%s", found->cells, found->cells == 1 ? "" : "s");
    for (size_t i = 0; i < found->dimensions.count; i++) {
        printf("%s%" PRIu64 " %s", i == 0 ? ": " : " x ", found->shape[i],
               found->dimensions.items[i]);
    }
    if (found->levels > 1) {
        printf(", on %" PRIu64 " levels", found->levels);
    }
    if (found->members > 1) {
        printf(", in %" PRIu64 " members", found->members);
    }
    putchar('\n');
    if (!isnan(found->west) && !isnan(found->south)) {
        printf("region         longitude %.7g to %.7g, latitude %.7g to %.7g\n", found->west,
               found->east, found->south, found->north);
    }
}

static void print_text(const seaheat_inventory *found)
{
    printf("variable       %s (%s)\n", found->variable, found->type);
    printf("units          %s\n", *found->units ? found->units : "none given");
    print_grid(found);
    printf("dates          %s to %s, %s calendar\n", found->first_date, found->last_date,
           found->calendar);
    printf("days           %zu present, %zu absent, %zu repeated\n", found->days,
           found->absent_day_count, found->repeated_days.count);
    if (found->steps_per_day > 1) {
        printf("steps a day    up to %zu\n", found->steps_per_day);
    }
    print_list("absent days", &found->absent_days);
    print_list("repeated days", &found->repeated_days);
    printf("files          %zu whole, %zu damaged%s\n", found->files, found->damaged_files.count,
           found->values_verified ? "" : " (by their headers; --verify reads every value)");
    print_list("damaged files", &found->damaged_files);
    print_list("passed over", &found->other_files);
    print_list("storage", &found->storage);
    printf("reader         %s\n", found->reader);
    print_list("problems", &found->problems);
}

static json_t *json_list(const seaheat_text_list *list)
{
    json_t *items = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_array_append_new(items, json_text(list->items[i]));
    }
    return items;
}

static json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

static json_t *inventory_json(const seaheat_inventory *found)
{
    json_t *shape = json_array();
    for (size_t i = 0; i < found->dimensions.count; i++) {
        json_array_append_new(shape, json_count(found->shape[i]));
    }
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"variable", json_text(found->variable)},
        {"units", json_text(found->units)},
        {"type", json_text(found->type)},
        {"dimensions", json_list(&found->dimensions)},
        {"shape", shape},
        {"cells", json_count(found->cells)},
        {"levels", json_count(found->levels)},
        {"members", json_count(found->members)},
        {"west", json_measure(found->west)},
        {"east", json_measure(found->east)},
        {"south", json_measure(found->south)},
        {"north", json_measure(found->north)},
        {"calendar", json_text(found->calendar)},
        {"first_date", json_text(found->first_date)},
        {"last_date", json_text(found->last_date)},
        {"days", json_count(found->days)},
        {"steps_per_day", json_count(found->steps_per_day)},
        {"absent_day_count", json_count(found->absent_day_count)},
        {"absent_days", json_list(&found->absent_days)},
        {"repeated_days", json_list(&found->repeated_days)},
        {"files", json_count(found->files)},
        {"damaged_files", json_list(&found->damaged_files)},
        {"other_files", json_list(&found->other_files)},
        {"values_verified", json_boolean(found->values_verified)},
        {"storage", json_list(&found->storage)},
        {"reader", json_text(found->reader)},
        {"problems", json_list(&found->problems)},
    };
    json_t *all = json_object();
    for (size_t i = 0; i < sizeof members / sizeof members[0]; i++) {
        json_object_set_new(all, members[i].name, members[i].value);
    }
    return all;
}

static int run_inspect(const arguments *given)
{
    input_settings input;
    run_settings run;
    if (!read_input_flags(given, &input) || !read_run_flags(given, &run)) {
        return EXIT_USAGE;
    }
    seaheat_inventory *found;
    seaheat_error error;
    const seaheat_status status =
        seaheat_inspect(&input.options, &run.options, flag_text(given, "verify"), &found, &error);
    if (status != SEAHEAT_OK) {
        return conclude(status, &error);
    }
    console_clear();
    if (flag_text(given, "json")) {
        json_print(inventory_json(found), stdout);
    } else {
        print_text(found);
    }
    seaheat_inventory_free(found);
    return EXIT_SUCCESS;
}

const command inspect_command = {
    .name = "inspect",
    .usage = "INPUT... [--json]",
    .summary = "Describe an input: its variable, grid, dates, storage and faults.",
    .groups = {&inspect_flags, &input_flags, &thread_flags},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_inspect,
};
