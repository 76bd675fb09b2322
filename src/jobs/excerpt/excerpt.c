/* seaheat_read_excerpt: which excerpt the options ask for, and whether they suit it. */
#include "jobs/excerpt/excerpt.h"

#include <stdlib.h>

#include "base/options.h"
#include "grid/alignment.h"
#include "grid/layers.h"
#include "source/source.h"

void seaheat_excerpt_options_init(seaheat_excerpt_options *options, size_t size)
{
    const seaheat_excerpt_options defaults = {0};
    options_export(options, size, &defaults, sizeof defaults);
}

seaheat_status name_excerpt(extraction *job, const product_variable *source, seaheat_error *error)
{
    seaheat_excerpt *facts = &job->facts;
    facts->variable = arena_print(&job->memory, "%s", source->name);
    facts->long_name = arena_print(&job->memory, "%s", source->long_name ? source->long_name : "");
    facts->units = arena_print(&job->memory, "%s", source->units ? source->units : "");
    return ALLOCATED(facts->variable && facts->long_name && facts->units, error);
}

bool find_companion(const extraction *job, size_t shown, const char *suffix, size_t *which)
{
    const short_text name = short_print("%s%s", job->source.variables[shown].name, suffix);
    return saved_choose(&job->source, name.text, which, NULL) == SEAHEAT_OK;
}

/* Path, region and point follow the rules of a job's input. */
static seaheat_status check_options(const seaheat_excerpt_options *options, seaheat_error *error)
{
    seaheat_input_options input;
    seaheat_input_options_init(&input, sizeof input);
    input.paths = &options->path;
    input.path_count = options->path ? 1 : 0;
    input.has_region = options->has_region;
    input.west = options->west;
    input.east = options->east;
    input.south = options->south;
    input.north = options->north;
    input.has_point = options->has_point;
    input.longitude = options->longitude;
    input.latitude = options->latitude;
    seaheat_input_options checked;
    return input_options_import(&checked, &input, error);
}

/* An option that would change nothing is a misunderstanding. */
static const char *find_misfit(const seaheat_excerpt_options *options, const saved_result *source,
                               bool is_series)
{
    const bool is_daily_series = is_series && source->kind == SEAHEAT_RESULT_DAILY;
    const bool is_events = source->kind == SEAHEAT_RESULT_EVENTS;
    if (is_events && (options->has_level || options->all_levels || options->has_member)) {
        return "--level and --member are not for a table of events; pass them to detect";
    }
    if (options->name && options->has_point) {
        return "--name and --point each choose a cell; give only one of the two";
    }
    if (options->all_levels && (options->has_level || level_count(&source->stack) == 1)) {
        return "--level all is for a result that has several levels, and takes no index";
    }
    if (options->all_levels && !is_series) {
        return "--level all draws one cell's depths against time; choose it with --point or --name";
    }
    if (is_series && (options->has_year || options->has_day || options->has_region)) {
        return "gives the series of one cell, but --day, --year and --region are for maps";
    }
    if (is_events && grid_cells(&source->cells) > 1 && !options->has_point && !options->name &&
        !cell_name(&source->cells, 0)) {
        return "has the events of several cells; choose one with --point, or for a map draw what "
               "seaheat detect writes for --annual or --daily";
    }
    if (options->has_period && !is_daily_series && !is_events) {
        return "--period is for a series from a --daily or an --events file";
    }
    if (source->object_tracks
            ? is_series || (options->track != 0) == (options->has_day || options->has_year)
            : options->track != 0) {
        return source->object_tracks
                   ? "has labels, which are drawn as a map; pass either --track N or --day"
                   : "--track is for the file of --labels";
    }
    if (source->is_coverage && !options->all_levels && options->variable) {
        return "its series is the share of each category; --var is for --level all";
    }
    const bool is_temperature =
        is_daily_series && !source->is_coral && !source->is_coverage && !options->all_levels;
    if (options->climatology && (!is_temperature || source->is_table)) {
        return "--climatology is for a series from a --daily netCDF file of detect, at a --point";
    }
    if (is_temperature && options->variable) {
        return "its series is the temperature; --var is for its maps";
    }
    if (is_temperature && source->has_yearly_curves) {
        return "holds only anomalies, from a mean that differs in each year; for a series, draw "
               "the CSV of detect --point --daily";
    }
    if (is_temperature && !source->is_table && !options->climatology) {
        return "holds only anomalies; for a series, pass the --climatology that it was made with, "
               "or draw the CSV of detect --point --daily";
    }
    if ((options->has_point || options->has_region) && !grid_has_places(&source->cells)) {
        return "has no latitude and longitude, which --point and --region need";
    }
    if (options->has_year && source->kind == SEAHEAT_RESULT_CLIMATOLOGY) {
        return "a climatology has no years; pass --day MM-DD alone";
    }
    if (options->has_day && source->kind == SEAHEAT_RESULT_ANNUAL) {
        return "has years, not days; pass --year";
    }
    return NULL;
}

static seaheat_status choose_along(const saved_result *source, int axis, bool is_given, int index,
                                   seaheat_error *error)
{
    const char *kind = axis == MEMBERS ? "member" : "level";
    const size_t length = dimension_length(&source->stack, axis);
    if (is_given ? index >= 0 && (size_t)index < length : length == 1) {
        return SEAHEAT_OK;
    }
    return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has %zu %s%s; choose one with --%s, from 0 to %zu",
                source->path, length, kind, length == 1 ? "" : "s", kind, length - 1);
}

static short_text joined(short_text list, const char *kind, const char *name)
{
    return *name ? short_print("%s%s%s %s", list.text, *list.text ? ", " : "", kind, name) : list;
}

/* What the job that made the result chose, after the layer that is chosen from it. */
static short_text with_job_choices(const extraction *job, short_text layer)
{
    const result_subject *subject = &job->source.subject;
    const short_text level = short_print("%d", subject->level_index);
    const bool is_seasonal = !same_name(job->options.variable, "mmm");
    layer = joined(layer, "member", subject->member.text);
    layer = joined(layer, "level", subject->level_index > 0 ? level.text : "");
    return joined(layer, "season", is_seasonal ? job->source.season.text : "");
}

static seaheat_status choose_layer(extraction *job, seaheat_error *error)
{
    const seaheat_excerpt_options *options = &job->options;
    const saved_result *source = &job->source;
    const int member = options->has_member ? options->member : 0;
    const int level = options->has_level ? options->level : 0;
    TRY(choose_along(source, MEMBERS, options->has_member, member, error));
    TRY(choose_along(source, LEVELS, options->has_level || options->all_levels, level, error));
    job->layer = (size_t)member * level_count(&source->stack) + (size_t)level;
    const short_text text =
        options->all_levels
            ? layer_text((grid[]){without_axis(&source->stack, LEVELS)}, (size_t)member)
            : layer_text(&source->stack, job->layer);
    job->facts.choice = arena_print(&job->memory, "%s", with_job_choices(job, text).text);
    return ALLOCATED(job->facts.choice, error);
}

static seaheat_status open_source(extraction *job, seaheat_error *error)
{
    saved_result *source = &job->source;
    TRY(event_table_open(job->options.path, &job->events, &source->subject, &job->memory, error));
    if (job->events.column_count > 0) {
        return list_event_cells(job, error);
    }
    TRY(saved_open(job->options.path, source, error));
    if (source->kind == SEAHEAT_RESULT_ANNUAL) {
        job->facts.first_day = public_date(source->steps[0]);
        job->facts.last_day = public_date(source->steps[source->step_count - 1]);
    }
    return SEAHEAT_OK;
}

static seaheat_status extract(extraction *job, seaheat_error *error)
{
    saved_result *source = &job->source;
    TRY(open_source(job, error));
    const bool is_series = job->options.has_point || job->options.name ||
                           grid_cells(&source->cells) == 1 || source->is_coverage ||
                           source->kind == SEAHEAT_RESULT_EVENTS;
    const char *misfit = find_misfit(&job->options, source, is_series);
    if (misfit) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", source->path, misfit);
    }
    TRY(choose_layer(job, error));
    job->facts.kind = source->kind;
    job->facts.is_cold = source->is_cold;
    job->facts.is_coral = source->is_coral;
    job->facts.omits_ice = source->subject.ice_limit > 0;
    if (!is_series) {
        job->facts.map = &job->map;
        return job->options.track ? extract_footprint(job, error) : extract_map(job, error);
    }
    job->series = (seaheat_series){
        .percentile = NAN, .longitude = NAN, .latitude = NAN, .trend = NAN, .trend_p = NAN};
    if (job->options.all_levels) {
        job->facts.map = &job->map;
        job->facts.section = &job->section;
        return extract_section(job, error);
    }
    job->facts.series = &job->series;
    switch (source->kind) {
    case SEAHEAT_RESULT_CLIMATOLOGY:
        return extract_curves(job, error);
    case SEAHEAT_RESULT_ANNUAL:
        return extract_years(job, error);
    case SEAHEAT_RESULT_EVENTS:
        return extract_events(job, error);
    default:
        return source->is_table      ? extract_table(job, error)
               : source->is_coverage ? extract_coverage(job, error)
               : source->is_coral    ? extract_stress(job, error)
                                     : extract_days(job, error);
    }
}

static seaheat_status make_excerpt(extraction *job, const seaheat_excerpt_options *options,
                                   const seaheat_run_options *run, seaheat_error *error)
{
    TRY(options_import(&job->options, sizeof job->options, options, error));
    TRY(check_options(&job->options, error));
    TRY(run_options_import(&job->run, run, error));
    TRY(extract(job, error));
    return job->options.units ? convert_excerpt(job, error) : SEAHEAT_OK;
}

seaheat_status seaheat_read_excerpt(const seaheat_excerpt_options *options,
                                    const seaheat_run_options *run, seaheat_excerpt **excerpt,
                                    seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    extraction *job = calloc(1, sizeof *job);
    TRY(ALLOCATED(job, error));
    const seaheat_status status = make_excerpt(job, options, run, error);
    saved_close(&job->source);
    event_table_close(&job->events);
    if (status != SEAHEAT_OK) {
        seaheat_excerpt_free(&job->facts);
        return status;
    }
    *excerpt = &job->facts;
    return SEAHEAT_OK;
}

void seaheat_excerpt_free(seaheat_excerpt *excerpt)
{
    if (excerpt) {
        arena_free(&((extraction *)excerpt)->memory);
        free(excerpt);
    }
}
