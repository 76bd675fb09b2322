/* One thread's share of detection on an array in host memory. */
#ifndef SEAHEAT_PASS_EVENTS_HOST_SEARCHER_H
#define SEAHEAT_PASS_EVENTS_HOST_SEARCHER_H

#include "pass/events/search.h"

size_t host_searcher_bytes(const search *work);

/* A thread_function, with the search as its context. */
seaheat_status search_on_host(void *context, int thread, seaheat_error *error);

#endif
