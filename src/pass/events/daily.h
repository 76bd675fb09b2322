/* The daily output of a band whose strips are all marked. */
#ifndef SEAHEAT_PASS_EVENTS_DAILY_H
#define SEAHEAT_PASS_EVENTS_DAILY_H

#include "pass/events/sea_band.h"

seaheat_status write_days(const sea_band *cells, const sink *place, seaheat_error *error);

#endif
