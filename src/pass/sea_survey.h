/* Telling sea from land by a few days, so that a ring need not hold the land. */
#ifndef SEAHEAT_PASS_SEA_SURVEY_H
#define SEAHEAT_PASS_SEA_SURVEY_H

#include "grid/sea_map.h"
#include "source/source.h"

/* Collective, on a prepared source. It finds no land where looking would cost more than it saves,
 * or where the days disagree. Whoever leaves the land out must see that it stays without values. */
seaheat_status survey_sea(day_source *source, arena *memory, sea_map *found, seaheat_error *error);

#endif
