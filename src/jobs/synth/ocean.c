#include "jobs/synth/ocean.h"

#include <math.h>

#include "base/calendar.h"
#include "base/numbers.h"
#include "base/random.h"

/* ---- Smooth random patterns ---------------------------------------------------------------- */

/* A key that depends on both, and bears no likeness to those of neighbouring numbers. */
static uint64_t noise_key(uint64_t key, int64_t number)
{
    uint64_t state = key + (uint64_t)number * 0xd1342543de82ef95U;
    return random_next(&state);
}

/* In [-1, 1). */
static double noise_value(uint64_t key, int64_t number)
{
    return (double)(noise_key(key, number) >> 11) * 0x1p-52 - 1;
}

static double blend(double from, double to, double weight)
{
    return from + (to - from) * weight;
}

static double eased(int step, int steps)
{
    const double part = (double)step / steps;
    return part * part * (3 - 2 * part);
}

/* Adds one row of the pattern that `key` picks. Its features are `degrees` wide, which divides 360,
 * and at most `amplitude` high or deep. */
static void noise_add(uint64_t key, int degrees, double amplitude, int row,
                      double nodes[NODE_COLUMNS])
{
    /* Each pattern's lattice lies elsewhere, so that none shows in their sum. */
    const int shifted_row = row + (int)(key % (uint64_t)degrees);
    const int first_column = (int)((key >> 32) % (uint64_t)degrees);
    const uint64_t south = noise_key(key, shifted_row / degrees);
    const uint64_t north = noise_key(key, shifted_row / degrees + 1);
    const double northward = eased(shifted_row % degrees, degrees);

    const int count = NODE_COLUMNS / degrees;
    double corners[NODE_COLUMNS + 1] = {0};
    for (int i = 0; i < count; i++) {
        corners[i] = amplitude * blend(noise_value(south, i), noise_value(north, i), northward);
    }
    corners[count] = corners[0];

    for (int step = 0; step < degrees; step++) {
        const double eastward = eased(step, degrees);
        for (int i = 0; i < count; i++) {
            const int column = first_column + i * degrees + step;
            nodes[column < NODE_COLUMNS ? column : column - NODE_COLUMNS] +=
                blend(corners[i], corners[i + 1], eastward);
        }
    }
}

/* ---- Land: a rough likeness of the continents, the same for every seed --------------------- */

/* An ellipse, in degrees. `lean` is how far east its middle moves for each degree north. */
typedef struct {
    double longitude, latitude;
    double half_width, half_height;
    double lean;
} land_mass;

static const land_mass land_masses[] = {
    {-105, 54, 34, 19, -0.7},  /* North America */
    {-148, 65, 19, 6, 0},      /* Alaska */
    {-80, 45, 11, 15, 0.5},    /* its east coast */
    {-100, 22, 8, 15, -1.1},   /* Central America */
    {-42, 73, 17, 10, 0},      /* Greenland */
    {-59, -8, 20, 17, -0.2},   /* South America */
    {-66, -33, 8, 21, 0.3},    /* Patagonia */
    {12, 19, 29, 15, -0.2},    /* North Africa */
    {26, -5, 14, 29, 0.1},     /* Southern Africa */
    {24, 53, 22, 13, 0.8},     /* Europe */
    {88, 50, 52, 26, 0},       /* Asia */
    {145, 66, 42, 8, 0},       /* Eastern Siberia */
    {48, 28, 11, 13, -0.3},    /* Arabia */
    {78, 21, 7, 13, 0},        /* India */
    {106, 24, 11, 16, 0.4},    /* South-East Asia */
    {134, -25, 19, 11, -0.15}, /* Australia */
    {75, -90, 130, 24, 0},     /* East Antarctica */
    {-95, -90, 140, 17, 0},    /* West Antarctica */
};

static const struct {
    int degrees;
    double height;
} roughness[] = {{12, 0.2}, {5, 0.14}, {2, 0.07}, {1, 0.03}};

static const double sea_level = -0.038;

static double height_of(const land_mass *mass, double longitude, double latitude)
{
    const double north = latitude - mass->latitude;
    const double east = remainder(longitude - mass->longitude - mass->lean * north, 360);
    const double across = east / mass->half_width;
    const double along = north / mass->half_height;
    return 1 - sqrt(across * across + along * along);
}

/* Positive on land, which takes 34% of the nodes, as it does in the products. */
static void land_heights(int row, double heights[NODE_COLUMNS])
{
    for (int column = 0; column < NODE_COLUMNS; column++) {
        double highest = -1;
        for (size_t i = 0; i < COUNT_OF(land_masses); i++) {
            highest = fmax(highest, height_of(&land_masses[i], column, row - 90));
        }
        heights[column] = highest - sea_level;
    }
    for (size_t i = 0; i < COUNT_OF(roughness); i++) {
        noise_add(noise_key(0, (int64_t)i), roughness[i].degrees, roughness[i].height, row,
                  heights);
    }
}

/* ---- The sea ------------------------------------------------------------------------------- */

/* Every 15 degrees from the South Pole: the mean heat, and how far August lies above it. */
static const double zonal_means[] = {-8, -4, 0.6, 9.5, 20, 25.5, 27.8, 27, 22, 12, 4.5, -2.5, -6};
static const double zonal_seasons[] = {-2, -2.5, -2.2, -2, -2.8, -1.6, 0, 1.5, 3.6, 5, 4, 3.2, 2};

/* Anomalies at each scale fade from one random pattern into the next. They are tuned to give about
 * two heatwaves a year, and with `grain` to compress as OISST does. */
static const struct {
    int degrees;
    int days;
    double amplitude;
} anomalies[] = {{40, 230, 0.85}, {18, 67, 0.75}, {8, 23, 0.45}, {3, 7, 0.4}, {1, 3, 0.4}};
static const double grain = 0.06;

static const double year_days = 365.2425;
static const double warming_per_year = 0.012;
static const date warmest_day = {2005, 8, 25}; /* in the north; the warming counts from it too */

static const double heatwave_strength = 4;
static const double heatwave_degrees = 20; /* from its middle to its north and south edges */
static const double heatwave_days = 40;    /* from its peak to either end */

static double zonal_value(const double *profile, int row)
{
    const int band = (row < NODE_ROWS - 1 ? row : row - 1) / 15;
    return blend(profile[band], profile[band + 1], row / 15.0 - band);
}

/* Currents and fronts: lasting departures from the zonal mean. */
static void mean_row(int row, double means[NODE_COLUMNS])
{
    const double strength = 0.5 + fabs(sin((row - 90) * M_PI / 90));
    for (int column = 0; column < NODE_COLUMNS; column++) {
        means[column] = zonal_value(zonal_means, row);
    }
    noise_add(noise_key(1, 0), 36, 1.8 * strength, row, means);
    noise_add(noise_key(1, 1), 10, 0.7 * strength, row, means);
}

void ocean_init(ocean *sea, const seaheat_synth_options *options)
{
    sea->key = noise_key(options->seed, 0);
    sea->has_heatwave = options->has_heatwave;
    if (options->has_heatwave) {
        const seaheat_month_day peak = options->heatwave_day;
        sea->heatwave_day =
            day_from_date(CALENDAR_STANDARD, (date){options->heatwave_year, peak.month, peak.day});
    }
    for (int row = 0; row < NODE_ROWS; row++) {
        land_heights(row, sea->heights[row]);
        mean_row(row, sea->means[row]);
    }
}

static void add_anomalies(const ocean_day *today, int row, double nodes[NODE_COLUMNS])
{
    const double strength = 0.8 + 0.4 * fabs(sin((row - 90) * M_PI / 90));
    for (size_t i = 0; i < COUNT_OF(anomalies); i++) {
        const uint64_t key = noise_key(today->sea->key, -1 - (int64_t)i);
        const int pattern = today->day / anomalies[i].days;
        /* Fading by cosine and sine keeps the variance steady. */
        const double angle = M_PI / 2 * (today->day % anomalies[i].days) / anomalies[i].days;
        const double amplitude = strength * anomalies[i].amplitude;
        const int degrees = anomalies[i].degrees;
        noise_add(noise_key(key, pattern), degrees, amplitude * cos(angle), row, nodes);
        noise_add(noise_key(key, pattern + 1), degrees, amplitude * sin(angle), row, nodes);
    }
}

/* Falls smoothly from 1, at distance 0, to 0 at distance 1. */
static double bump(double distance)
{
    return fabs(distance) < 1 ? (1 + cos(M_PI * distance)) / 2 : 0;
}

static void add_heatwave(const ocean_day *today, int row, double nodes[NODE_COLUMNS])
{
    const double peak =
        heatwave_strength * bump((today->day - today->sea->heatwave_day) / heatwave_days);
    const double north = row - 90 - SEAHEAT_SYNTH_HEATWAVE_LATITUDE;
    for (int column = 0; peak > 0 && column < NODE_COLUMNS; column++) {
        const double east = remainder(column - SEAHEAT_SYNTH_HEATWAVE_LONGITUDE, 360);
        nodes[column] += peak * bump(hypot(east / 1.5, north) / heatwave_degrees);
    }
}

static const double *node_row(ocean_day *today, int row)
{
    double *nodes = today->nodes[row % 2];
    if (today->rows[row % 2] == row) {
        return nodes;
    }
    today->rows[row % 2] = row;
    const double years = (today->day - day_from_date(CALENDAR_STANDARD, warmest_day)) / year_days;
    const double change =
        zonal_value(zonal_seasons, row) * cos(2 * M_PI * years) + warming_per_year * years;
    for (int column = 0; column < NODE_COLUMNS; column++) {
        nodes[column] = today->sea->means[row][column] + change;
    }
    add_anomalies(today, row, nodes);
    if (today->sea->has_heatwave) {
        add_heatwave(today, row, nodes);
    }
    return nodes;
}

/* The last node repeats the first, so that the row closes around the globe. */
static void blend_rows(const double *south, const double *north, double weight,
                       double row[NODE_COLUMNS + 1])
{
    for (int column = 0; column < NODE_COLUMNS; column++) {
        row[column] = blend(south[column], north[column], weight);
    }
    row[NODE_COLUMNS] = row[0];
}

void ocean_heat(ocean_day *today, double latitude, const double *longitudes, size_t count,
                double *heat)
{
    const ocean *sea = today->sea;
    const int south = (int)fmin(latitude + 90, NODE_ROWS - 2);
    const double northward = latitude + 90 - south;
    double heights[NODE_COLUMNS + 1];
    double nodes[NODE_COLUMNS + 1];
    blend_rows(sea->heights[south], sea->heights[south + 1], northward, heights);
    blend_rows(node_row(today, south), node_row(today, south + 1), northward, nodes);

    const uint64_t key = noise_key(noise_key(sea->key, today->day), lrint(latitude * 1024));
    for (size_t i = 0; i < count; i++) {
        const double longitude = longitudes[i] < 0 ? longitudes[i] + 360 : longitudes[i];
        const int west = (int)longitude;
        const double eastward = longitude - west;
        if (blend(heights[west], heights[west + 1], eastward) > 0) {
            heat[i] = NAN;
        } else {
            heat[i] = blend(nodes[west], nodes[west + 1], eastward) +
                      grain * noise_value(key, (int64_t)(longitude * 1024));
        }
    }
}
