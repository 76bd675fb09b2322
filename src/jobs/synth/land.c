#include "jobs/synth/land.h"

#include <math.h>

#include "base/numbers.h"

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

void land_heights(int row, double heights[NODE_COLUMNS])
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
