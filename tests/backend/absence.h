/* Starting a test that needs a device. */
#ifndef SEAHEAT_TESTS_BACKEND_ABSENCE_H
#define SEAHEAT_TESTS_BACKEND_ABSENCE_H

#include <stdlib.h>
#include <string.h>

#include "backend/device/devices.h"

/* The exit status, unless it is EXIT_SUCCESS: 77 where the plugin or a device is absent. */
static inline int wake_or_skip(const char *folder, const char *backend, device_set *woken)
{
    seaheat_error error;
    if (devices_wake(folder, backend, &(seaheat_run_options){.threads = 1}, woken, &error) ==
        SEAHEAT_OK) {
        return EXIT_SUCCESS;
    }
    puts(error.message);
    const bool is_absent =
        strstr(error.message, "was not built") || strstr(error.message, "found no device");
    return is_absent ? 77 : EXIT_FAILURE;
}

#endif
