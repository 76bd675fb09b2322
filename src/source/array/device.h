/* Reaching the device where an array lies. */
#ifndef SEAHEAT_SOURCE_ARRAY_DEVICE_H
#define SEAHEAT_SOURCE_ARRAY_DEVICE_H

#include "backend/device/workspace.h"
#include "source/source.h"

/* If the array is on a device: starts that, checks that the array and the curves that are not NULL
 * lie there, and waits for the caller's work. */
seaheat_status array_reach_device(day_source *source, const seaheat_curves *climatology,
                                  seaheat_error *error);

/* The memory that a job may use. The rest is left to the caller's other threads. */
size_t device_room(const device *card);

void report_device(const device *card, seaheat_report *report);

#endif
