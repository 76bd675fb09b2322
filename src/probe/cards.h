/* Finding the devices to probe. */
#ifndef SEAHEAT_PROBE_CARDS_H
#define SEAHEAT_PROBE_CARDS_H

#include "backend/device/devices.h"
#include "backend/device/probes.h"
#include "probe/probe.h"

typedef enum {
    BACKEND_NOT_BUILT,
    BACKEND_NOT_LOADED,
    BACKEND_WITHOUT_DEVICE,
    BACKEND_READY
} backend_state;

typedef struct {
    backend_state state;
    const plugin *calls; /* once loaded */
    int device_count;
    seaheat_error reason; /* unless it is ready */
} backend_survey;

/* Starts no device. Fails only if --backend names this one, and it is not ready. */
seaheat_status survey_backend(const probe *self, const char *name, backend_survey *found,
                              seaheat_error *error);

/* "cuda" or "hip": the first that has a device, if `asked` is that one or "auto". Otherwise NULL.
 */
seaheat_status find_gpu_backend(const probe *self, const char *asked, const char **name,
                                seaheat_error *error);

typedef struct {
    device_set set; /* started, and with probes */
    bool has_failed;
    seaheat_error reason; /* why there are none */
} card_list;

/* Those of --devices, on that back end. */
seaheat_status open_cards(const probe *self, const char *asked, card_list *cards,
                          seaheat_error *error);

/* Says in `row` why there are none. */
void mark_without_cards(finding *row, const card_list *cards);

/* Such as "cuda:0". */
short_text card_label(const char *backend, int number);

/* "NVLink", "xGMI" and so on. */
const char *link_name(peer_link link);

/* The same for two listed cards, which may be one. */
const char *name_link_between(const device *from, const device *to);

/* Whether each can reach the other's memory. */
bool are_linked(const device *one, const device *other);

/* In devices/diagnosis.c: as the probes' call of that name, for a plugin that may have none. */
device_fault take_fault(const plugin *calls);

/* Gives "COMPLAINT; likely cause: ...; remedy: ...". `card` is NULL where none was found. */
void diagnose(const char *backend, const plugin *calls, const device_details *card,
              device_fault meaning, const seaheat_error *complaint, seaheat_error *verdict);

#endif
