/* How each product stores a day. */
#ifndef SEAHEAT_JOBS_SYNTH_PRODUCT_H
#define SEAHEAT_JOBS_SYNTH_PRODUCT_H

#include "base/calendar.h"
#include "output/netcdf_writer.h"

/* The attribute, on the file and on each field, by which synth knows its own files. */
#define SYNTHETIC_LABEL "seaheat_synthetic"

enum {
    MAX_FIELDS = 3,
    DEFLATE_LEVEL = 4
};

typedef struct {
    const char *name;
    nc_type type;
    size_t value_bytes;
    const char *long_name;
    const char *standard_name;
    const char *units;
    /* For integer types. */
    int fill, valid_min, valid_max;
    double offset;             /* values are in hundredths from here, unless they are flags */
    const char *flag_meanings; /* of the five lowest bits */
    /* OISST shows the ice alone: it leaves open water missing, like land. */
    enum {
        SHOWS_TEMPERATURE,
        SHOWS_ICE,
        SHOWS_ICE_ALONE,
        SHOWS_FLAGS
    } shows;
} product_field;

/* Turns a row of the ocean's heat into stored values. */
void store_values(const product_field *field, const double *heat, size_t count, void *stored);

typedef union {
    float float32;
    int32_t int32;
} time_stamp;

typedef struct {
    const char *name;
    size_t rows, columns;
    size_t chunk_rows, chunk_columns; /* at most; 0 where the one field is contiguous */
    int first_year, last_year;        /* that it can be made for */
    bool is_cell_centred;             /* otherwise rows run from pole to pole, southward */
    double west;
    const char *time_units; /* NULL where only the file's name has the date */
    nc_type time_type;
    bool has_level;
    short_text (*path)(date when); /* within the archive */
    time_stamp (*stamp)(int day);
    size_t field_count;
    product_field fields[MAX_FIELDS]; /* the temperature first */
} product;

/* NULL for a number that is no product's. */
const product *find_product(seaheat_product which);

/* A product on some grid. */
typedef struct {
    const product *like;
    size_t rows, columns;
    size_t chunk_rows, chunk_columns;
    double *latitudes, *longitudes;
} product_grid;

/* The number of dimensions of its fields. */
int product_rank(const product *like);

/* Writes a file that lacks only a day's values, and so serves for every day. */
seaheat_status write_blank_file(const product_grid *grid, const seaheat_synth_options *options,
                                const char *path, seaheat_error *error);

#endif
