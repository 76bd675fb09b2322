/* From a runtime's complaint to its likely cause and remedy. */
#ifndef SEAHEAT_PROBE_DEVICES_DIAGNOSIS_H
#define SEAHEAT_PROBE_DEVICES_DIAGNOSIS_H

#include "backend/device/probes.h"

/* Gives "COMPLAINT; likely cause: ...; remedy: ...". `card` is NULL where none was found. */
void diagnose(const char *backend, const plugin *calls, const device_details *card,
              const seaheat_error *complaint, seaheat_error *verdict);

#endif
