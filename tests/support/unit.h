/* What every cmocka program includes. */
#ifndef SEAHEAT_TESTS_UNIT_H
#define SEAHEAT_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "seaheat.h"

/* Fails the test with the library's own message. `error` is the seaheat_error that `call` fills. */
#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if ((call) != SEAHEAT_OK) {                                                                \
            fail_msg("%s", (error).message);                                                       \
        }                                                                                          \
    } while (0)

#endif
