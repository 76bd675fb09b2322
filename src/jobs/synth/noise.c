#include "jobs/synth/noise.h"

static double eased(int step, int steps)
{
    const double part = (double)step / steps;
    return part * part * (3 - 2 * part);
}

void noise_add(uint64_t key, int degrees, double amplitude, int row, double nodes[NODE_COLUMNS])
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
