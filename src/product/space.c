#include "product/space.h"

#include "base/numbers.h"
#include "grid/layers.h"
#include "kernel/events/latest.h"
#include "product/daily.h"

/* ---- Coverage ------------------------------------------------------------------------------ */

const statistic coverage_statistics[COVERAGE_VARIABLES] = {
    {"area_valid", "area with a value and a threshold", AREA},
    {"fraction", "share of that area in an event", SHARE},
    {"fraction_moderate", "share that is moderate", SHARE},
    {"fraction_strong", "share that is strong", SHARE},
    {"fraction_severe", "share that is severe", SHARE},
    {"fraction_extreme", "share that is extreme", SHARE},
    {"anomaly_mean", "mean anomaly", TEMPERATURE},
    {"intensity_mean", "mean anomaly in events", TEMPERATURE},
};

size_t covered_regions(const source_facts *source)
{
    return source->regions ? source->regions->count : 1;
}

static void record_coverage(const product_table *self, netcdf_writer *netcdf)
{
    record_detection(netcdf, self->context, RESULT_COVERAGE);
    netcdf_sequence(netcdf, netcdf_find(netcdf, "time"), 0, self->steps);
}

void describe_coverage(product_table *self, const detection *search)
{
    static const product_frame frame = {.define_steps = define_days,
                                        .record = record_coverage,
                                        .step_columns = {"date"},
                                        .add_step = add_date};
    const grid regions = region_grid(search->source->regions);
    *self = detection_product(search, &frame, detection_days(search));
    self->cells = stack_layers(&regions, search->source->grid);
    self->tile_columns = 0;
    for (size_t i = 0; i < COUNT_OF(coverage_statistics); i++) {
        add_statistic(self, coverage_statistics[i], BY_STEP);
    }
}

/* ---- The latest day ------------------------------------------------------------------------ */

static void record_latest(const product_table *self, netcdf_writer *netcdf)
{
    const detection *search = self->context;
    record_detection(netcdf, search, RESULT_LATEST);
    netcdf_sequence(netcdf, netcdf_find(netcdf, "time"),
                    search->source->last_day - search->first_day, 1);
}

void describe_latest_map(product_table *self, const detection *search)
{
    static const product_frame frame = {.define_steps = define_days, .record = record_latest};
    *self = detection_product(search, &frame, 1);
    add_statistic(self, series_statistics[SERIES_ANOMALY], BY_STEP);
    add_statistic(self, seeks_cold(search) ? cold_category : series_statistics[SERIES_CATEGORY],
                  BY_STEP);
    add_statistic(self, (statistic){"days", "days of the event so far", DAYS}, BY_STEP);
    add_statistic(self, (statistic){"hot_days", "days in a row beyond the threshold", DAYS},
                  BY_STEP);
}

/* ---- Tracks and objects -------------------------------------------------------------------- */

static const statistic spans[SPAN_VARIABLES] = {
    {"date_start", "first day", DATE},
    {"date_end", "last day", DATE},
    {"duration", "duration", DAYS},
    {"area_max", "largest area of a day", AREA},
    {"date_area_max", "first day of the largest area", DATE},
    {"area_days", "summed area", AREA_DAYS},
    {"intensity_mean", "mean anomaly", TEMPERATURE},
    {"intensity_max", "strongest anomaly", TEMPERATURE},
    {"category", "highest category", CATEGORY},
    {"lon", "longitude of the centre", DEGREES_EAST},
    {"lat", "latitude of the centre", DEGREES_NORTH},
    {"lon_start", "longitude of the first day's centre", DEGREES_EAST},
    {"lat_start", "latitude of the first day's centre", DEGREES_NORTH},
    {"lon_end", "longitude of the last day's centre", DEGREES_EAST},
    {"lat_end", "latitude of the last day's centre", DEGREES_NORTH},
    {"truncated", "1 if it holds the first or the last day", NUMBER},
};

static const statistic track_number = {"track", "number of the track, from 1", NUMBER};

static void begin_table(product_table *self, const detection *search, const product_frame *frame,
                        const char *dimension, size_t count)
{
    *self = detection_product(search, frame, 0);
    self->cells = (grid){.dimensions = {NULL, dimension}, .shape = {1, count}};
    self->tile_columns = 0;
}

static void add_spans(product_table *self)
{
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        add_statistic(self, spans[i], BY_EVENT);
    }
}

static void record_tracks(const product_table *self, netcdf_writer *netcdf)
{
    record_detection(netcdf, self->context, RESULT_TRACKS);
}

void describe_tracks(product_table *self, const detection *search, size_t count)
{
    static const product_frame frame = {.record = record_tracks};
    begin_table(self, search, &frame, "track", count);
    add_statistic(self, track_number, BY_EVENT);
    add_statistic(self, (statistic){"objects", "number of its objects", NUMBER}, BY_EVENT);
    add_spans(self);
}

static void record_objects(const product_table *self, netcdf_writer *netcdf)
{
    record_detection(netcdf, self->context, RESULT_OBJECTS);
}

void describe_objects(product_table *self, const detection *search, size_t count)
{
    static const product_frame frame = {.record = record_objects};
    begin_table(self, search, &frame, "object", count);
    add_statistic(self, (statistic){"object", "number of the object, from 1", NUMBER}, BY_EVENT);
    add_statistic(self, track_number, BY_EVENT);
    add_variable(self,
                 (product_variable){"parents", "objects that it comes from", .type = NC_STRING});
    add_spans(self);
}

/* ---- Labels -------------------------------------------------------------------------------- */

static int define_label_axes(const product_table *self, netcdf_writer *netcdf)
{
    const label_contents *contents = self->context;
    const int days = netcdf_dimension(netcdf, "time", self->steps);
    define_time(netcdf, contents->search, days);
    const int objects = netcdf_dimension(netcdf, "object", contents->objects);
    netcdf_text(netcdf, netcdf_variable(netcdf, "object", NC_INT, 1, &objects), "long_name",
                "number of the object, from 1");
    const int tracks = netcdf_variable(netcdf, track_number.name, NC_INT, 1, &objects);
    netcdf_text(netcdf, tracks, "long_name", track_number.long_name);
    netcdf_text(netcdf, tracks, "units", "1");
    return days;
}

static void record_labels(const product_table *self, netcdf_writer *netcdf)
{
    const label_contents *contents = self->context;
    record_detection(netcdf, contents->search, RESULT_LABELS);
    netcdf_sequence(netcdf, netcdf_find(netcdf, "time"), 0, self->steps);
    if (contents->objects > 0) {
        netcdf_sequence(netcdf, netcdf_find(netcdf, "object"), 1, contents->objects);
        NETCDF_CALL(netcdf, nc_put_var_int(netcdf->id, netcdf_find(netcdf, track_number.name),
                                           contents->tracks));
    }
}

void describe_labels(product_table *self, const label_contents *contents)
{
    static const product_frame frame = {.define_steps = define_label_axes, .record = record_labels};
    *self = detection_product(contents->search, &frame, detection_days(contents->search));
    add_statistic(self, (statistic){"label", "number of the object, or 0", NUMBER}, BY_STEP);
    self->context = contents;
    self->tile_columns = 0;
}

void describe_object_tracks(product_table *self, const label_contents *contents)
{
    begin_table(self, contents->search, NULL, "object", contents->objects);
    add_statistic(self, track_number, BY_EVENT);
}

uint64_t space_bytes(const detection *search, int parts)
{
    const uint64_t cells = grid_cells(search->source->grid);
    const uint64_t days = detection_days(search);
    const uint64_t regions = grid_layers(search->source->grid) * covered_regions(search->source);
    return (parts & SEAHEAT_COVERAGE ? days * regions * COVERAGE_VARIABLES * real_bytes(search)
                                     : 0) +
           (parts & SEAHEAT_LABELS ? days * cells * sizeof(int32_t) : 0) +
           (parts & SEAHEAT_LATEST ? cells * (real_bytes(search) + 1 + 2 * sizeof(int32_t)) : 0);
}
