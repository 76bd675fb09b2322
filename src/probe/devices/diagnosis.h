/* From a runtime's complaint to its likely cause and remedy. */
#ifndef SEAHEAT_PROBE_DEVICES_DIAGNOSIS_H
#define SEAHEAT_PROBE_DEVICES_DIAGNOSIS_H

#include "backend/device/probes.h"

/* As the probes' call of that name, for a plugin that may have none. */
device_fault take_fault(const plugin *calls);

/* Gives "COMPLAINT; likely cause: ...; remedy: ...". `card` is NULL where none was found. */
void diagnose(const char *backend, const plugin *calls, const device_details *card,
              device_fault meaning, const seaheat_error *complaint, seaheat_error *verdict);

#endif
