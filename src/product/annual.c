#include "product/annual.h"

#include "base/numbers.h"
#include "kernel/coral/stress.h"
#include "product/seasons.h"

/* Each list is in the order of its kernel's enum. All but the last have a trend. */
static const statistic statistics[] = {
    {"count", "number of events", NUMBER},
    {"duration_mean", "mean duration of events", MEAN_DAYS},
    {"intensity_mean", "mean intensity of events", TEMPERATURE},
    {"intensity_max", "strongest anomaly of any day in an event", TEMPERATURE},
    {"days", "days in events", DAYS},
    {"days_moderate", "moderate days", DAYS},
    {"days_strong", "strong days", DAYS},
    {"days_severe", "severe days", DAYS},
    {"days_extreme", "extreme days", DAYS},
    {"intensity_cumulative", "cumulative intensity of events", TEMPERATURE_DAYS},
    {"days_valid", "days with a value and a threshold", DAYS},
    {"event_intensity_max", "strongest intensity of the events that start", TEMPERATURE},
    {"complete", "1 if the year has enough valid days to count in trends", NUMBER},
};

static const statistic stresses[ANNUAL_STRESSES] = {
    {"hotspot_max", "highest HotSpot", TEMPERATURE},
    {"dhw_max", "most Degree Heating Weeks", TEMPERATURE_WEEKS},
    {"alert_max", "highest bleaching alert", ALERT},
    {"days_alert", "days at Alert Level 1 or above", DAYS},
    {"days_valid", "days with an alert value", DAYS},
    {"complete", "1 if the year has enough valid days to count in trends", NUMBER},
};

static const struct {
    const char *suffix;
    const char *long_name;
    statistic_use use;
} trend_layers[TREND_LAYERS] = {
    {"_trend", "trend of", AS_TREND},
    {"_trend_ci95", "95% half-width of the trend of", AS_TREND},
    {"_trend_p", "two-sided p of the trend of", AS_SUMMARY},
    {"_mean", "mean over the complete years of", AS_SUMMARY},
};

_Static_assert(COUNT_OF(statistics) == ANNUAL_VARIABLES, "each statistic needs a row");
_Static_assert((1 + TREND_LAYERS) * ANNUAL_VARIABLES <= MAX_PRODUCT_VARIABLES,
               "a product must have room for them");

const char *annual_name(annual_variable which)
{
    return statistics[which].name;
}

int annual_statistics(const detection *search)
{
    return search->coral ? ANNUAL_STRESSES : ANNUAL_VARIABLES;
}

static void add_layer(annual_fields *fields, const detection *search, int which, int layer)
{
    const bool is_absent = layer == INTERVAL_LAYER && search->rules->trend == SEAHEAT_TREND_SEN;
    if (which < annual_statistics(search) - 1 && !is_absent) {
        fields->items[fields->count++] =
            (annual_field){which, (size_t)search->years + (size_t)layer, 1};
    }
}

/* Means and p come last, so that the other columns of a table have the same places in every
 * release. */
void list_annual_fields(const detection *search, annual_fields *fields)
{
    fields->count = 0;
    for (int which = 0; which < annual_statistics(search); which++) {
        fields->items[fields->count++] = (annual_field){which, 0, (size_t)search->years};
        add_layer(fields, search, which, TREND_LAYER);
        add_layer(fields, search, which, INTERVAL_LAYER);
    }
    for (int which = 0; which < annual_statistics(search); which++) {
        add_layer(fields, search, which, MEAN_LAYER);
        add_layer(fields, search, which, CHANCE_LAYER);
    }
}

static int define_years(const product_table *self, netcdf_writer *netcdf)
{
    const int dimensions[] = {netcdf_dimension(netcdf, "year", self->steps),
                              netcdf_dimension(netcdf, "bounds", 2)};
    const int year = netcdf_variable(netcdf, "year", NC_INT, 1, dimensions);
    netcdf_text(netcdf, year, "long_name", "year");
    netcdf_text(netcdf, year, "units", "year"); /* CDO dates the steps by this variable alone */
    netcdf_text(netcdf, define_time(netcdf, self->context, dimensions[0]), "bounds", "time_bounds");
    netcdf_variable(netcdf, "time_bounds", NC_DOUBLE, 2, dimensions);
    return dimensions[0];
}

static void record_times(const detection *search, netcdf_writer *netcdf)
{
    arena memory = {0};
    double *times = list_year_bounds(search, &memory);
    if (times) {
        netcdf_values(netcdf, netcdf_find(netcdf, "time_bounds"), times);
        for (size_t i = 0; i < (size_t)search->years; i++) {
            times[i] = (times[2 * i] + times[2 * i + 1]) / 2;
        }
        netcdf_values(netcdf, netcdf_find(netcdf, "time"), times);
    } else {
        netcdf_note(netcdf, NC_ENOMEM);
    }
    arena_free(&memory);
}

static void record(const product_table *self, netcdf_writer *netcdf)
{
    const detection *search = self->context;
    record_detection(netcdf, search, RESULT_ANNUAL);
    netcdf_sequence(netcdf, netcdf_find(netcdf, "year"), search->first_year, self->steps);
    record_times(search, netcdf);
}

static void add_year(const product_table *self, size_t step, csv_rows *rows)
{
    const detection *search = self->context;
    csv_add_integer(rows, search->first_year + (int)step);
}

static void add_trend(product_table *self, statistic yearly, int layer)
{
    const short_text name = short_print("%s%s", yearly.name, trend_layers[layer].suffix);
    const short_text long_name =
        short_print("%s %s", trend_layers[layer].long_name, yearly.long_name);
    add_statistic(self,
                  (statistic){keep_text(self, name.text), keep_text(self, long_name.text),
                              layer == CHANCE_LAYER ? CHANCE : yearly.kind},
                  trend_layers[layer].use);
}

void describe_annual(product_table *self, const detection *search)
{
    static const product_frame frame = {.define_steps = define_years,
                                        .record = record,
                                        .step_coordinate = "time",
                                        .step_columns = {"year"},
                                        .add_step = add_year};
    *self = detection_product(search, &frame, (size_t)search->years);
    annual_fields fields;
    list_annual_fields(search, &fields);
    for (const annual_field *next = fields.items; next < fields.items + fields.count; next++) {
        const statistic yearly = (search->coral ? stresses : statistics)[next->statistic];
        if (next->first_layer == 0) {
            add_statistic(self, yearly, BY_STEP);
        } else {
            add_trend(self, yearly, (int)next->first_layer - search->years);
        }
    }
    if (search->coral) {
        add_statistic(self, monthly_maximum, AS_SUMMARY);
    }
}

output_needs annual_needs(const detection *search)
{
    if (!search->rules->annual) {
        return (output_needs){0};
    }
    product_table contents;
    describe_annual(&contents, search);
    output_needs needs = {.stored = product_bytes(&contents)};
    if (is_csv_path(search->rules->annual)) {
        const size_t usual_row = 90;
        const size_t cells = grid_cells(&contents.cells);
        needs.stored = cells * (contents.steps + TREND_LAYERS) * usual_row;
        needs.scratch = cells * layers_before(&contents, contents.variable_count) * sizeof(double);
        needs.finishing = tables_thread_bytes(&contents);
    } else {
        needs.resident = netcdf_sink_bytes(&contents);
    }
    arena_free(&contents.memory);
    return needs;
}

seaheat_status open_annual_files(sink *self, const detection *search, staging *staged,
                                 staging *trends, staging *scratch, seaheat_error *error)
{
    describe_annual(&self->contents, search);
    return is_csv_path(search->rules->annual)
               ? sink_open_tables(self, staged, trends, scratch, error)
               : sink_open_netcdf(self, staged, true, error);
}
