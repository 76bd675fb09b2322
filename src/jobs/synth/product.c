#include "jobs/synth/product.h"

#include <inttypes.h>
#include <math.h>

#include "base/numbers.h"
#include "jobs/synth/ocean.h"

enum {
    OISST_FILL = -999,
    FLAG_WATER = 1,
    FLAG_LAND = 2,
    FLAG_ICE = 8
};

static int16_t hundredths(double value)
{
    return (int16_t)lrint(value * 100);
}

static int packed_value(const product_field *field, double heat)
{
    const bool has_ice = heat < FREEZING_POINT;
    switch (field->shows) {
    case SHOWS_TEMPERATURE:
        return isnan(heat) ? field->fill : hundredths(water_temperature(heat));
    case SHOWS_ICE:
        return isnan(heat) ? field->fill : hundredths(ice_fraction(heat));
    case SHOWS_ICE_ALONE:
        return has_ice ? hundredths(ice_fraction(heat)) : field->fill;
    default:
        return isnan(heat) ? FLAG_LAND : FLAG_WATER | (has_ice ? FLAG_ICE : 0);
    }
}

void store_values(const product_field *field, const double *heat, size_t count, void *stored)
{
    for (size_t i = 0; i < count; i++) {
        if (field->type == NC_DOUBLE) {
            ((double *)stored)[i] = water_temperature(heat[i]);
        } else if (field->type == NC_SHORT) {
            ((int16_t *)stored)[i] = (int16_t)packed_value(field, heat[i]);
        } else {
            ((int8_t *)stored)[i] = (int8_t)packed_value(field, heat[i]);
        }
    }
}

static int days_since(int year, int day)
{
    return day - day_from_date(CALENDAR_STANDARD, (date){year, 1, 1});
}

static time_stamp stamp_oisst(int day)
{
    return (time_stamp){.float32 = (float)days_since(1978, day)};
}

static time_stamp stamp_ostia(int day)
{
    return (time_stamp){.int32 = (days_since(1981, day) * 24 + 12) * 3600};
}

static short_text mcc2026_path(date when)
{
    return short_print("%04d%02d%02d", when.year, when.month, when.day);
}

static short_text oisst_path(date when)
{
    return short_print("%04d%02d/oisst-avhrr-v02r01.%s.nc", when.year, when.month,
                       mcc2026_path(when).text);
}

static short_text ostia_path(date when)
{
    return short_print("%04d/%02d/%s120000-UKMO-L4_GHRSST-SSTfnd-OSTIA-GLOB_REP-v02.0-fv02.0.nc",
                       when.year, when.month, mcc2026_path(when).text);
}

static const product mcc2026 = {
    .name = "mcc2026",
    .rows = 721,
    .columns = 1440,
    .first_year = 1800,
    .last_year = 2200,
    .path = mcc2026_path,
    .field_count = 1,
    .fields = {{"data", NC_DOUBLE, 8, "Sea surface temperature", .units = "degC"}},
};

static const product oisst = {
    .name = "oisst",
    .rows = 720,
    .columns = 1440,
    .chunk_rows = SIZE_MAX,
    .chunk_columns = SIZE_MAX,
    .first_year = 1800,
    .last_year = 2200,
    .is_cell_centred = true,
    .time_units = "days since 1978-01-01 12:00:00",
    .time_type = NC_FLOAT,
    .has_level = true,
    .path = oisst_path,
    .stamp = stamp_oisst,
    .field_count = 2,
    .fields = {{"sst", NC_SHORT, 2, "Daily sea surface temperature", NULL, "Celsius",
                .fill = OISST_FILL, .valid_min = -300, .valid_max = 4500},
               {"ice", NC_SHORT, 2, "Sea ice concentration", NULL, "%", .fill = OISST_FILL,
                .valid_max = 100, .shows = SHOWS_ICE_ALONE}},
};

static const product ostia = {
    .name = "ostia",
    .rows = 3600,
    .columns = 7200,
    .chunk_rows = 1200,
    .chunk_columns = 2400,
    .first_year = 1913, /* its time is a 32-bit count of seconds */
    .last_year = 2048,
    .is_cell_centred = true,
    .west = -180,
    .time_units = "seconds since 1981-01-01 00:00:00",
    .time_type = NC_INT,
    .path = ostia_path,
    .stamp = stamp_ostia,
    .field_count = 3,
    .fields = {{"analysed_sst", NC_SHORT, 2, "analysed sea surface temperature",
                "sea_surface_foundation_temperature", "kelvin", .fill = INT16_MIN,
                .valid_min = -300, .valid_max = 4500, .offset = 273.15},
               {"sea_ice_fraction", NC_BYTE, 1, "sea ice area fraction", "sea_ice_area_fraction",
                "1", .fill = INT8_MIN, .valid_max = 100, .shows = SHOWS_ICE},
               {"mask", NC_BYTE, 1, "land sea ice lake bit mask", .fill = INT8_MIN, .valid_min = 1,
                .valid_max = 31,
                .flag_meanings = "water land optional_lake_surface sea_ice optional_river_surface",
                .shows = SHOWS_FLAGS}},
};

const product *find_product(seaheat_product which)
{
    static const product *const products[] = {[SEAHEAT_PRODUCT_MCC2026] = &mcc2026,
                                              [SEAHEAT_PRODUCT_OISST] = &oisst,
                                              [SEAHEAT_PRODUCT_OSTIA] = &ostia};
    return (size_t)which < COUNT_OF(products) ? products[which] : NULL;
}

int product_rank(const product *like)
{
    return 2 + (like->time_units != NULL) + like->has_level;
}

static int define_axis(netcdf_writer *file, const char *name, nc_type type, size_t length,
                       const char *long_name, const char *units, int *dimension)
{
    *dimension = netcdf_dimension(file, name, length);
    const int axis = netcdf_variable(file, name, type, 1, dimension);
    netcdf_text(file, axis, "long_name", long_name);
    netcdf_text(file, axis, "units", units);
    return axis;
}

static void define_packing(netcdf_writer *file, int id, const product_field *field)
{
    netcdf_number(file, id, "_FillValue", field->type, field->fill);
    if (field->flag_meanings) {
        netcdf_numbers(file, id, "flag_masks", field->type, 5, (const double[]){1, 2, 4, 8, 16});
        netcdf_text(file, id, "flag_meanings", field->flag_meanings);
    } else {
        netcdf_number(file, id, "add_offset", NC_FLOAT, field->offset);
        netcdf_number(file, id, "scale_factor", NC_FLOAT, 0.01);
    }
    netcdf_number(file, id, "valid_min", field->type, field->valid_min);
    netcdf_number(file, id, "valid_max", field->type, field->valid_max);
}

static int define_field(netcdf_writer *file, const product_grid *grid, const product_field *field,
                        const int *dimensions)
{
    const int rank = product_rank(grid->like);
    const int id = netcdf_variable(file, field->name, field->type, rank, dimensions);
    netcdf_text(file, id, "long_name", field->long_name);
    netcdf_text(file, id, "standard_name", field->standard_name);
    netcdf_text(file, id, "units", field->units);
    if (grid->chunk_rows > 0) {
        const size_t shape[] = {1, 1, grid->chunk_rows, grid->chunk_columns};
        netcdf_chunks(file, id, shape + COUNT_OF(shape) - rank, DEFLATE_LEVEL);
        define_packing(file, id, field);
    } else {
        NETCDF_CALL(file, nc_def_var_chunking(file->id, id, NC_CONTIGUOUS, NULL));
    }
    netcdf_text(file, id, SYNTHETIC_LABEL, "true");
    return id;
}

static void label_file(netcdf_writer *file, const product *like,
                       const seaheat_synth_options *options)
{
    netcdf_text(file, NC_GLOBAL, "title",
                short_print("Synthetic sea-surface temperature, stored like %s", like->name).text);
    netcdf_text(file, NC_GLOBAL, "comment", "These values are made up. They are not observations.");
    netcdf_text(
        file, NC_GLOBAL, "source",
        short_print("seaheat %s synth, seed %" PRIu64, seaheat_version(), options->seed).text);
    if (options->has_heatwave) {
        const seaheat_month_day peak = options->heatwave_day;
        netcdf_text(
            file, NC_GLOBAL, "planted_heatwave",
            short_print("%04d-%02d-%02d", options->heatwave_year, peak.month, peak.day).text);
    }
    netcdf_text(file, NC_GLOBAL, SYNTHETIC_LABEL, "true");
}

seaheat_status write_blank_file(const product_grid *grid, const seaheat_synth_options *options,
                                const char *path, seaheat_error *error)
{
    const product *like = grid->like;
    netcdf_writer file;
    netcdf_begin(&file, path);
    label_file(&file, like, options);

    int dimensions[4];
    int *next = dimensions;
    int blank[MAX_FIELDS + 2]; /* the variables that get no values but a zero */
    size_t blank_count = 0;
    if (like->time_units) {
        const int time = define_axis(&file, "time", like->time_type, NC_UNLIMITED,
                                     "Center time of the day", like->time_units, next++);
        netcdf_chunks(&file, time, (const size_t[]){1}, DEFLATE_LEVEL);
        blank[blank_count++] = time;
    }
    if (like->has_level) {
        const int level =
            define_axis(&file, "zlev", NC_FLOAT, 1, "Sea surface height", "meters", next++);
        netcdf_text(&file, level, "positive", "down");
        blank[blank_count++] = level;
    }
    const nc_type degrees = like->is_cell_centred ? NC_FLOAT : NC_DOUBLE;
    const int latitude =
        define_axis(&file, "lat", degrees, grid->rows, "Latitude", "degrees_north", next++);
    const int longitude =
        define_axis(&file, "lon", degrees, grid->columns, "Longitude", "degrees_east", next);
    for (size_t i = 0; i < like->field_count; i++) {
        blank[blank_count++] = define_field(&file, grid, &like->fields[i], dimensions);
    }

    netcdf_values(&file, latitude, grid->latitudes);
    netcdf_values(&file, longitude, grid->longitudes);
    for (size_t i = 0; i < blank_count; i++) {
        netcdf_allocate(&file, blank[i]);
    }
    return netcdf_finish(&file, options->folder, error);
}
