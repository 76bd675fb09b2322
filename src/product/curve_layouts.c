#include "product/curve_layouts.h"

#include <math.h>
#include <string.h>

#include "product/provenance.h"

static void define_temperature(field_file *file, netcdf_writer *netcdf,
                               const curve_contents *contents, const char *name, int variable,
                               int time_dimension)
{
    const nc_type type = contents->output->float32 ? NC_FLOAT : NC_DOUBLE;
    const int id = define_field(file, netcdf, name, type, time_dimension);
    netcdf_number(netcdf, id, "_FillValue", type, NAN);
    netcdf_text(netcdf, id, "units", contents->source->units);
    if (variable == 0) {
        netcdf_text(netcdf, id, "long_name", "climatological mean");
        netcdf_text(netcdf, id, "cell_methods",
                    time_dimension < 0 ? NULL : "time: mean within years time: mean over years");
        return;
    }
    const double percentile = contents->settings->percentiles[variable - 1];
    netcdf_text(netcdf, id, "long_name",
                short_print("threshold at percentile %.10g", percentile).text);
    netcdf_number(netcdf, id, "percentile", NC_DOUBLE, percentile);
}

static void record_settings(netcdf_writer *netcdf, const curve_contents *contents)
{
    record_origin(netcdf, "Daily climatology and percentile thresholds", contents->output->command);
    record_input(netcdf, contents->source);
    record_climatology(netcdf, contents->settings);
}

short_text threshold_name(const seaheat_climatology_options *settings, size_t index)
{
    if (index == 0) {
        return short_print("threshold");
    }
    short_text name = short_print("threshold_p%.10g", settings->percentiles[index]);
    for (char *mark = strpbrk(name.text, ".,-"); mark; mark = strpbrk(mark, ".,-")) {
        *mark = '_';
    }
    return name;
}

typedef struct {
    int dimension;
    int time;
    int bounds;
    int slot;
} time_axis;

static time_axis define_time(netcdf_writer *netcdf, const curve_contents *contents, int year)
{
    time_axis axis = {.dimension = netcdf_dimension(netcdf, "time", (size_t)contents->slot_count)};
    const int pair[2] = {axis.dimension, netcdf_dimension(netcdf, "bounds", 2)};
    axis.time = netcdf_variable(netcdf, "time", NC_DOUBLE, 1, pair);
    netcdf_text(netcdf, axis.time, "standard_name", "time");
    netcdf_text(netcdf, axis.time, "axis", "T");
    netcdf_text(netcdf, axis.time, "units",
                short_print("days since %04d-01-01 00:00:00", year).text);
    netcdf_text(netcdf, axis.time, "calendar", calendar_name(contents->source->calendar));
    netcdf_text(netcdf, axis.time, "climatology", "climatology_bounds");
    axis.bounds = netcdf_variable(netcdf, "climatology_bounds", NC_DOUBLE, 2, pair);
    axis.slot = netcdf_variable(netcdf, "slot", NC_INT, 1, pair);
    netcdf_text(netcdf, axis.slot, "long_name",
                "number of the month and day in the calendar's longest year");
    netcdf_text(netcdf, axis.slot, "units", "1");
    return axis;
}

static void write_time(netcdf_writer *netcdf, const curve_contents *contents, const time_axis *axis,
                       int year)
{
    const calendar_kind calendar = contents->source->calendar;
    const int epoch = day_from_date(calendar, (date){year, 1, 1});
    double times[MAX_SLOTS];
    double bounds[MAX_SLOTS][2];
    double numbers[MAX_SLOTS];
    for (int i = 0; i < contents->slot_count; i++) {
        const slot *next = &contents->slots[i];
        const date first = {contents->settings->first_year, next->month, next->day};
        const date last = {contents->settings->last_year, next->month, next->day};
        numbers[i] = next->number;
        times[i] = day_from_date(calendar, (date){year, next->month, next->day}) - epoch + 0.5;
        bounds[i][0] = day_from_date(calendar, first) - epoch;
        bounds[i][1] = day_from_date(calendar, last) - epoch + 1;
    }
    netcdf_values(netcdf, axis->time, times);
    netcdf_values(netcdf, axis->bounds, &bounds[0][0]);
    netcdf_values(netcdf, axis->slot, numbers);
}

void define_cf(field_file *file, netcdf_writer *netcdf, const void *context)
{
    const curve_contents *contents = ((const curve_file *)context)->contents;
    const seaheat_climatology_options *settings = contents->settings;
    const int year = first_full_year(contents->source->calendar, settings->first_year);
    const time_axis axis = define_time(netcdf, contents, year);
    define_grid(file, netcdf);
    define_temperature(file, netcdf, contents, "mean", 0, axis.dimension);
    for (size_t i = 0; i < settings->percentile_count; i++) {
        define_temperature(file, netcdf, contents, threshold_name(settings, i).text, 1 + (int)i,
                           axis.dimension);
    }
    const int samples = define_field(file, netcdf, "samples", NC_INT, axis.dimension);
    netcdf_text(netcdf, samples, "long_name", "number of values in the pool");
    netcdf_text(netcdf, samples, "units", "1");
    record_settings(netcdf, contents);
    write_time(netcdf, contents, &axis, year);
}

grid mcc2026_grid(const grid *cells)
{
    grid renamed = {.dimensions = {"Lat", "Lon"},
                    .shape = {cells->shape[ROWS], cells->shape[COLUMNS]}};
    for (int which = LATITUDE; which <= LONGITUDE; which++) {
        renamed.coordinates[which] = cells->coordinates[which];
        renamed.coordinates[which].name = renamed.dimensions[which == LATITUDE ? ROWS : COLUMNS];
        renamed.coordinates[which].is_float32 = false;
        renamed.coordinates[which].is_int32 = false;
    }
    return renamed;
}

double mcc2026_day(calendar_kind calendar, const slot *day)
{
    return day->number - (calendar_has_leap_years(calendar) && day->month > 2);
}

void define_mcc2026(field_file *file, netcdf_writer *netcdf, const void *context)
{
    const curve_file *which = context;
    const curve_contents *contents = which->contents;
    define_grid(file, netcdf);
    const int day = netcdf_dimension(netcdf, "Day", 1);
    const int day_of_year = netcdf_variable(netcdf, MCC2026_DAY, NC_DOUBLE, 1, &day);
    netcdf_text(netcdf, day_of_year, "long_name", "day of a year without a leap day");
    define_temperature(file, netcdf, contents, "Climmean", 0, -1);
    define_temperature(file, netcdf, contents, "P90_sst", 1, -1);
    record_settings(netcdf, contents);
    const double number =
        mcc2026_day(contents->source->calendar, &contents->slots[which->slot_index]);
    netcdf_values(netcdf, day_of_year, &number);
}
