#include <limits.h>

#include "commands/commands.h"
#include "console.h"
#include "flags/run_flags.h"
#include "flags/values.h"

static const flag_group synth_flags = {
    "Archive:",
    (const flag[]){
        {.name = "like", .value = "PRODUCT", .help = "store it like mcc2026, oisst or ostia"},
        {.name = "grid", .value = "181x1440", .help = "rows and columns (default: the product's)"},
        {.name = "years", .value = "FIRST:LAST", .help = "years to write (default: 1991:2020)"},
        {.name = "days", .value = "05-27:09-05", .help = "days of each year (default: all)"},
        {.name = "seed", .value = "N", .help = "picks the weather (default: 1)"},
        {.name = "heatwave", .value = "YYYY-MM-DD", .help = "plant one at 150W 40N, peaking then"},
        {.name = "no-sync", .help = "do not force the files to the disk"},
        {0},
    }};

static bool read_product(const arguments *given, seaheat_synth_options *options)
{
    int product = -1;
    if (!flag_choice(given, "like", "mcc2026|oisst|ostia", &product)) {
        return false;
    }
    if (product < 0) {
        complain("no product is named; pass --like mcc2026, oisst or ostia");
        return false;
    }
    options->product = (seaheat_product)product;
    return true;
}

static bool read_grid(const arguments *given, seaheat_synth_options *options)
{
    const char *text = flag_text(given, "grid");
    int shape[2];
    if (!text) {
        return true;
    }
    if (!parse_integers(text, 'x', 2, 2, shape) || shape[0] < 1 || shape[1] < 1) {
        return wrong_value(given, "grid", "rows and columns, such as 181x1440");
    }
    options->rows = shape[0];
    options->columns = shape[1];
    return true;
}

static bool read_seed(const arguments *given, seaheat_synth_options *options)
{
    int seed = (int)options->seed;
    const bool is_valid = flag_integer(given, "seed", 0, INT_MAX, &seed);
    options->seed = (uint64_t)seed;
    return is_valid;
}

static bool read_heatwave(const arguments *given, seaheat_synth_options *options)
{
    const char *text = flag_text(given, "heatwave");
    int parts[3];
    if (!text) {
        return true;
    }
    if (!parse_integers(text, '-', 3, 3, parts)) {
        return wrong_value(given, "heatwave", "a date, such as 2019-08-15");
    }
    options->has_heatwave = true;
    options->heatwave_year = parts[0];
    options->heatwave_day = (seaheat_month_day){parts[1], parts[2]};
    return true;
}

static int run_synth(const arguments *given)
{
    seaheat_synth_options options;
    seaheat_synth_options_init(&options, sizeof options);
    options.folder = operands(given)[0];
    run_settings run;
    if (!read_product(given, &options) || !read_grid(given, &options) ||
        !flag_years(given, "years", &options.first_year, &options.last_year) ||
        !flag_days(given, "days", &options.first_day, &options.last_day) ||
        !read_seed(given, &options) || !read_heatwave(given, &options) ||
        !read_run_flags(given, &run)) {
        return EXIT_USAGE;
    }
    seaheat_error error;
    return conclude(seaheat_synth(&options, &run.options, &error), &error);
}

const command synth_command = {
    .name = "synth",
    .usage = "DIR --like mcc2026|oisst|ostia [FLAGS]",
    .summary = "Write a made-up archive, stored as a real product is.",
    .groups = {&synth_flags, &thread_flags},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_synth,
};
