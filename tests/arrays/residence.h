/* What the tests of arrays on a device share. */
#ifndef SEAHEAT_TESTS_ARRAYS_RESIDENCE_H
#define SEAHEAT_TESTS_ARRAYS_RESIDENCE_H

#include "backend/device/workspace.h"
#include "seaheat_array.h"

extern device_set devices;

/* A copy in the workspace, until that is closed. Without a card, the bytes themselves. */
void *upload(workspace *place, const void *bytes, size_t count);

/* Returns the number that failed. */
int run_value_tests(void);

#endif
