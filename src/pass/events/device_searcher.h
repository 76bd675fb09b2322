/* One thread's share of detection on an array on a device. It has the device take the steps, and
 * fetches their results while those of other threads are at work. */
#ifndef SEAHEAT_PASS_EVENTS_DEVICE_SEARCHER_H
#define SEAHEAT_PASS_EVENTS_DEVICE_SEARCHER_H

#include "pass/events/search.h"

/* What it needs on the device, and on the host. */
size_t device_searcher_bytes(const search *work);
size_t device_searcher_host_bytes(const search *work);

/* A thread_function, with the search as its context. */
seaheat_status search_on_device(void *context, int thread, seaheat_error *error);

#endif
