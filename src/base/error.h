/* Failing with a message. */
#ifndef SEAHEAT_BASE_ERROR_H
#define SEAHEAT_BASE_ERROR_H

#include "seaheat.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const seaheat_status tried = (call);                                                       \
        if (tried != SEAHEAT_OK) {                                                                 \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* `return FAIL(error, status, format, ...)`. A macro, so that analysers see the status. */
#define FAIL(error, status, ...) (error_set(error, __VA_ARGS__), (status))
#define OUT_OF_MEMORY(error) FAIL(error, SEAHEAT_ERROR_MEMORY, "out of memory")

/* Both do nothing where `error` is NULL. */
void error_set(seaheat_error *error, const char *format, ...) PRINTF_LIKE(2);
void error_append(seaheat_error *error, const char *format, ...) PRINTF_LIKE(2);

/* Hands a note or a warning to the caller. Only on the thread that called the job. */
void tell(const seaheat_run_options *run, seaheat_severity severity, const char *format, ...)
    PRINTF_LIKE(3);

#ifdef __cplusplus
}
#endif

#endif
