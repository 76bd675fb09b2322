#include "pass/job_text.h"

#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "base/text.h"
#include "pass/events/rules.h"
#include "product/provenance.h"
#include "product/space.h"
#include "source/coverage.h"

/* Whoever adds an option must decide here whether it bears on the result. It may come after the
 * last member, or take bytes that were reserved. */
#define ENDS_WITH(type, member, bytes)                                                             \
    _Static_assert(sizeof(type) == offsetof(type, member) + (bytes), #type " has grown")
ENDS_WITH(seaheat_input_options, also_reserved, 3);
ENDS_WITH(seaheat_output_options, command, sizeof(char *));
ENDS_WITH(seaheat_climatology_options, also_reserved, 7);
ENDS_WITH(seaheat_climatology_options, pool, 4);
ENDS_WITH(seaheat_detect_options, also_reserved, 2);
ENDS_WITH(seaheat_coral_options, mmm_origin, sizeof(void *));

static void print_text(FILE *text, const char *flag, const char *value)
{
    fprintf(text, "%s--%s%s%s\n", value ? "" : "no ", flag, value && *value ? " " : "",
            value ? value : "");
}

static void print_switch(FILE *text, const char *flag, bool is_set)
{
    print_text(text, flag, is_set ? "" : NULL);
}

static void print_numbers(FILE *text, const char *flag, size_t count, const double *values)
{
    fprintf(text, "%s--%s", count > 0 ? "" : "no ", flag);
    for (size_t i = 0; i < count; i++) {
        fprintf(text, "%c%.17g", i > 0 ? ',' : ' ', values[i]);
    }
    fputc('\n', text);
}

static void print_number(FILE *text, const char *flag, double value)
{
    print_numbers(text, flag, 1, &value);
}

static void print_input(FILE *text, const source_facts *facts)
{
    const seaheat_input_options *input = facts->input;
    print_text(text, "var", facts->variable);
    print_numbers(text, "level", input->level >= 0, &(double){input->level});
    print_switch(text, "level all", input->all_levels);
    print_numbers(text, "member", input->member >= 0, &(double){input->member});
    print_text(text, "mask", input->mask_variable);
    print_numbers(text, "mask value", input->mask_variable != NULL, &input->mask_value);
    print_text(text, "ice", input->ice_variable);
    print_numbers(text, "ice limit", input->ice_variable != NULL, &input->ice_limit);
    print_numbers(text, "region", input->has_region ? 4 : 0,
                  (double[]){input->west, input->east, input->south, input->north});
    print_numbers(text, "point", input->has_point ? 2 : 0,
                  (double[]){input->longitude, input->latitude});
    const short_text choice =
        short_print("with the hash %016llx", (unsigned long long)facts->choice_hash);
    print_text(text, "regions", input->regions ? choice.text : NULL);
    print_text(text, "sites", input->sites ? choice.text : NULL);
    print_switch(text, "area-mean", input->area_mean);
    print_numbers(text, "missing", input->missing_value_count, input->missing_values);
    print_text(text, "quality", input->quality);
    print_text(text, "quantity", facts->is_water ? "water" : "other");
    print_switch(text, "daily-mean", input->daily_mean);
    print_switch(text, "skip-bad-files", input->skip_bad_files);
    print_number(text, "fill-gaps", input->fill_gaps);
}

static void print_settings(FILE *text, const seaheat_climatology_options *settings)
{
    fprintf(text, "--baseline %d:%d\n", settings->first_year, settings->last_year);
    print_text(text, "days", days_text(settings->first_day, settings->last_day).text);
    print_number(text, "half-window", settings->half_window);
    print_numbers(text, "percentile", settings->percentile_count, settings->percentiles);
    print_text(text, "method", method_names[settings->method]);
    print_number(text, "smooth", settings->smooth);
    print_text(text, "leap-day", leap_day_names[settings->leap_day]);
    print_text(text, "edges", edges_names[settings->edges]);
    print_number(text, "min-samples", settings->min_samples);
    print_text(text, "season ends", settings->keeps_season_ends ? "kept" : "cut");
    print_switch(text, "preset heatwaver", settings->is_like_heatwaver);
    print_switch(text, "detrend", settings->detrends);
    print_text(text, "pool", pool_names[settings->pool]);
    print_numbers(text, "moving", settings->moving_years > 0, &(double){settings->moving_years});
    print_switch(text, "centred", settings->is_centred);
    print_switch(text, "leave-out", settings->leaves_out);
}

/* A shell completes the name of a Zarr store with a slash. */
static void print_output(FILE *text, const char *flag, const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path ? path : "");
    print_text(text, flag, path ? basename(copy) : NULL);
}

static void print_space_rules(FILE *text, const seaheat_detect_options *rules)
{
    print_output(text, "coverage", rules->coverage);
    print_output(text, "tracks", rules->tracks);
    print_output(text, "objects", rules->objects);
    print_output(text, "labels", rules->labels);
    print_output(text, "latest", rules->latest);
    print_number(text, "min-area", rules->min_area);
    print_number(text, "neighbours", rules->neighbours);
    print_numbers(text, "overlap", !rules->links_touching, &rules->overlap);
}

static void print_rules(FILE *text, const job_identity *identity)
{
    const seaheat_detect_options *rules = identity->rules;
    print_output(text, "events", rules->events);
    print_output(text, "annual", rules->annual);
    print_output(text, "daily", rules->daily);
    print_output(text, "save-climatology", rules->save_climatology);
    print_number(text, "percentile", identity->percentile);
    print_number(text, "min-duration", rules->min_duration);
    print_number(text, "max-gap", rules->max_gap);
    print_number(text, "min-coverage", rules->min_coverage);
    print_numbers(text, "ice-margin", !isnan(rules->ice_margin), &rules->ice_margin);
    print_numbers(text, "threshold", !isnan(rules->threshold), &rules->threshold);
    print_numbers(text, "above", !isnan(rules->above), &rules->above);
    print_numbers(text, "below", !isnan(rules->below), &rules->below);
    print_text(text, "season",
               rules->has_season ? days_text(rules->season_first, rules->season_last).text : NULL);
    print_text(text, "trend", trend_names[rules->trend]);
    print_switch(text, "rank", rules->ranks_events);
    print_space_rules(text, rules);
}

static void print_coral(FILE *text, const seaheat_coral_options *coral)
{
    fprintf(text, "--baseline %d:%d\n", coral->first_year, coral->last_year);
    print_number(text, "reference-year", coral->reference_year);
    print_numbers(text, "mmm", !isnan(coral->mmm), &coral->mmm);
    uint64_t hash = 0;
    for (size_t i = 0; coral->mmm_values && i < coral->mmm_count; i++) {
        uint64_t bits;
        memcpy(&bits, &coral->mmm_values[i], sizeof bits);
        hash = random_next(&hash) ^ bits;
    }
    fprintf(text, "given maximum monthly means with the hash %016llx\n", (unsigned long long)hash);
}

static void print_saved_versions(FILE *text, const saved_result *saved)
{
    for (size_t i = 0; i < saved_file_count(saved); i++) {
        const input_file *file = saved_file(saved, i);
        print_version(text, file_path(file), file_last_version(file));
    }
}

/* They depend on days that the job does not read. */
static void print_pool_needs(FILE *text, const job_identity *identity)
{

    pool_needs needs;
    find_pool_needs(identity->source, identity->settings, &needs);
    uint64_t hash = 0;
    for (size_t month = 0; month < COUNT_OF(needs.least_samples); month++) {
        for (size_t day = 0; day < COUNT_OF(needs.least_samples[0]); day++) {
            hash = random_next(&hash) ^ (uint64_t)needs.least_samples[month][day];
        }
    }
    fprintf(text, "a record whose extent and seasons have the hash %016llx\n",
            (unsigned long long)hash);
}

static void print_job(FILE *text, const void *context)
{
    const job_identity *identity = context;
    const source_facts *facts = identity->source->facts;
    const bool is_daily_files =
        !identity->rules && identity->output->layout == SEAHEAT_LAYOUT_MCC2026;
    fprintf(text, "seaheat %s %s\n", seaheat_version(),
            identity->coral   ? "coral"
            : identity->rules ? "detect"
                              : "climatology");
    print_text(text, "layout", is_daily_files ? "mcc2026" : "cf");
    print_switch(text, "float32", identity->output->float32);
    print_number(text, "compress", identity->output->compress);
    print_input(text, facts);
    if (identity->rules) {
        print_rules(text, identity);
        print_text(text, "climatology", identity->rules->climatology);
        fprintf(text, "--period %s:%s\n", day_text(facts->calendar, identity->first_day).text,
                day_text(facts->calendar, identity->last_day).text);
    }
    if (identity->settings) {
        print_settings(text, identity->settings);
    } else if (identity->coral) {
        print_coral(text, identity->coral);
    } else {
        print_saved_versions(text, identity->saved);
    }
    fprintf(text, "%zu days from %zu files\n", facts->days, facts->files);
    source_list_versions(identity->source, text);
    if (identity->settings) {
        print_pool_needs(text, identity);
    }
}

char *lasting_settings(const job_identity *identity)
{
    const seaheat_detect_options *rules = identity->rules;
    const seaheat_date first = rules->first_day;
    char *all = NULL;
    size_t bytes;
    FILE *text = open_memstream(&all, &bytes);
    if (!text) {
        return NULL;
    }
    print_switch(text, "float32", identity->output->float32);
    print_input(text, identity->source->facts);
    print_rules(text, identity);
    print_text(text, "period",
               rules->has_period
                   ? short_print("from %04d-%02d-%02d", first.year, first.month, first.day).text
                   : NULL);
    for (size_t i = 0; i < saved_file_count(identity->saved); i++) {
        print_version(text, "a climatology", file_last_version(saved_file(identity->saved, i)));
    }
    if (fclose(text) != 0) {
        free(all);
        return NULL;
    }
    return all;
}

/* Sums over the cells lie in memory until the end. */
static bool keeps_work(const seaheat_detect_options *rules)
{
    return !(named_parts(rules) & SPACE_PARTS) && !rules->updates;
}

identified_job identify_job(const job_identity *identity)
{
    return (identified_job){identity->source, identity->settings ? NULL : identity->saved->files,
                            print_job, identity,
                            .is_resumable = !identity->rules || keeps_work(identity->rules)};
}
