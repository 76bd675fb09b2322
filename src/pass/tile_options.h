/* The sensible ways to cut a source into tiles, and what reading each one costs. */
#ifndef SEAHEAT_PASS_TILE_OPTIONS_H
#define SEAHEAT_PASS_TILE_OPTIONS_H

#include "source/source.h"

/* Rough costs in seconds, of one core. Only their proportions matter. */
static const double per_byte_copied = 0.15e-9;
static const double per_byte_decoded = 1e-9;
static const double per_request = 0.7e-6;
static const double per_open = 3e-6;

enum {
    MAX_CUTS = 128
};

typedef struct {
    axis_cut cut;
    cut_measure measure;
} cut_option;

typedef struct {
    const day_source *source;
    int ranks; /* that share the tiles */
    cut_option cuts[2][MAX_CUTS];
    int column_count;
    int shape_count;
    int count; /* with ranks, each shape of blocked storage may also be relayed */
} tile_options;

/* A tile shape under consideration. */
typedef struct {
    const cut_option *axes[2];
    size_t count;
    int ranks;
    bool is_relayed;
    size_t whole_cells;
    size_t cells; /* that one team has: all, or its rank's part */
    size_t most_teams;
    size_t reader_bytes;
} tile_option;

void list_tile_options(const day_source *source, int ranks, tile_options *options);
tile_option tile_option_at(const tile_options *options, int index);

/* The one option of bands of that many cells, for a source that is read in bands. */
void list_band_option(const day_source *source, size_t cells, tile_options *options);

/* How many teams of all ranks are at work, on average. */
typedef struct {
    double reading;
    double working;
} busy_teams;

busy_teams count_busy_teams(const tile_option *tile, int teams);

/* Requests to read, or to write, one day of the whole grid. */
double requests_per_day(const storage_shape *storage, const tile_option *tile, bool whole_rows);

typedef struct {
    double bytes; /* of samples, copied or decoded */
    double requests;
} reading_work;

typedef struct {
    double per_byte;
    double per_request;
} reading_costs;

/* For all tiles. More days are decoded than are read where blocks span days. */
reading_work tile_reading(const day_source *source, const tile_option *tile, double decoded_days,
                          double read_days);

reading_costs rough_reading_costs(const source_facts *facts);

/* Of first touching a plan's memory. */
double per_byte_faulted(double bytes);

static inline double reading_seconds(reading_work work, reading_costs costs)
{
    return work.bytes * costs.per_byte + work.requests * costs.per_request;
}

#endif
