/* A rough likeness of the Earth's continents, the same for every seed. */
#ifndef SEAHEAT_JOBS_SYNTH_LAND_H
#define SEAHEAT_JOBS_SYNTH_LAND_H

#include "jobs/synth/noise.h"

/* A row of heights, positive on land. Land takes 34% of the nodes, as it does in the products. */
void land_heights(int row, double heights[NODE_COLUMNS]);

#endif
