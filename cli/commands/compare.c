#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/run_flags.h"
#include "flags/values.h"

/* As with cmp. */
enum {
    EXIT_DIFFERENT = 1,
    EXIT_TROUBLE = 2
};

static const flag_group compare_flags = {
    "Comparing:",
    (const flag[]){
        {.name = "tolerance",
         .value = "X",
         .help = "the largest difference to accept (default: 0)"},
        {.name = "common", .help = "judge only the days and variables that both have"},
        {0},
    }};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_unpaired(const char *what, const char *path, const seaheat_text_list *list)
{
    if (list->count == 0) {
        return;
    }
    printf("%s only in %s, not compared:", what, path);
    for (size_t i = 0; i < list->count; i++) {
        printf("%s %s", i > 0 ? "," : "", list->items[i]);
    }
    putchar('\n');
}

static void print_position(const char *lead, const seaheat_position *position)
{
    printf("%s on %02d-%02d at %s", lead, position->day.month, position->day.day, position->place);
}

static void print_difference(const seaheat_difference *found, const char *const *paths)
{
    const bool has_one_name = strcmp(found->names[0], found->names[1]) == 0;
    printf("\n%s%s%s: %" PRIu64 " value%s on both sides\n", found->names[0],
           has_one_name ? "" : " against ", has_one_name ? "" : found->names[1], found->pairs,
           plural(found->pairs));
    if (found->pairs > 0) {
        printf("  RMSE                %.6g\n", found->rmse);
        printf("  daily RMSE          mean %.6g, worst %.6g", found->mean_daily_rmse,
               found->worst_daily_rmse);
        if (found->largest > 0) {
            printf(" on %02d-%02d", found->worst_day.month, found->worst_day.day);
        }
        printf("\n  largest difference  %.6g", found->largest);
        if (found->largest > 0) {
            print_position("", &found->largest_at);
        }
        putchar('\n');
    }
    if (found->missing[0] + found->missing[1] > 0) {
        printf("  missing             %" PRIu64 " only in %s, %" PRIu64 " only in %s",
               found->missing[0], paths[0], found->missing[1], paths[1]);
        print_position("; the first", &found->first_missing);
        putchar('\n');
    }
}

static void print_comparison(const seaheat_comparison *comparison, const char *const *paths)
{
    printf("%s against %s: %zu day%s of %" PRIu64 " cell%s\n", paths[0], paths[1], comparison->days,
           plural(comparison->days), comparison->cells, plural(comparison->cells));
    if (comparison->is_reordered) {
        puts("They store the cells in different orders; cells are paired by their coordinates.");
    }
    for (int side = 0; side < 2; side++) {
        print_unpaired("Days", paths[side], &comparison->unpaired_days[side]);
        print_unpaired("Variables", paths[side], &comparison->unpaired_variables[side]);
    }
    for (size_t i = 0; i < comparison->variable_count; i++) {
        print_difference(&comparison->variables[i], paths);
    }
}

static bool has_unpaired(const seaheat_comparison *comparison)
{
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        count += comparison->unpaired_days[side].count + comparison->unpaired_variables[side].count;
    }
    return count > 0;
}

static int print_verdict(const seaheat_comparison *comparison, double tolerance, bool is_common)
{
    bool is_beyond = false;
    bool misses_other_cells = false;
    for (size_t i = 0; i < comparison->variable_count; i++) {
        const seaheat_difference *found = &comparison->variables[i];
        is_beyond |= found->largest > tolerance;
        misses_other_cells |= found->missing[0] + found->missing[1] > 0;
    }
    printf("\nThe values %s the tolerance of %g%s.\n", is_beyond ? "differ beyond" : "agree within",
           tolerance, misses_other_cells ? ", and different cells are missing" : "");
    const bool lacks_parts = !is_common && has_unpaired(comparison);
    if (lacks_parts) {
        puts("One lacks days or variables that the other has; --common would pass over them.");
    }
    return is_beyond || misses_other_cells || lacks_parts ? EXIT_DIFFERENT : EXIT_SUCCESS;
}

static bool read_tolerance(const arguments *given, double *tolerance)
{
    return flag_number(given, "tolerance", tolerance) &&
           (*tolerance >= 0 || wrong_value(given, "tolerance", "a number from 0 up"));
}

static int run_compare(const arguments *given)
{
    const char *const *paths = operands(given);
    double tolerance = 0;
    run_settings run;
    if (!read_tolerance(given, &tolerance) || !read_run_flags(given, &run)) {
        return EXIT_TROUBLE;
    }
    seaheat_comparison *comparison;
    seaheat_error error;
    const seaheat_status status =
        seaheat_compare(paths[0], paths[1], &run.options, &comparison, &error);
    if (conclude(status, &error) != EXIT_SUCCESS) {
        return EXIT_TROUBLE;
    }
    print_comparison(comparison, paths);
    const int verdict = print_verdict(comparison, tolerance, flag_text(given, "common"));
    seaheat_comparison_free(comparison);
    /* main() tells of this failure, but its exit code would read as a difference. */
    return fflush(stdout) == 0 ? verdict : EXIT_TROUBLE;
}

const command compare_command = {
    .name = "compare",
    .usage = "A B [--tolerance X] [--common]",
    .summary = "Measure how two climatologies differ; exit as cmp does.",
    .groups = {&compare_flags, &thread_flags},
    .min_operands = 2,
    .max_operands = 2,
    .run = run_compare,
};
