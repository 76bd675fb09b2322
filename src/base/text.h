/* Short strings returned by value, for use as `size_text(bytes).text` in a message. */
#ifndef SEAHEAT_BASE_TEXT_H
#define SEAHEAT_BASE_TEXT_H

#include <stdint.h>

#include "base/error.h"

typedef struct {
    char text[96];
} short_text;

short_text short_print(const char *format, ...) PRINTF_LIKE(1);

/* Rounded up, and spelt as --memory takes it: "310M", "2.4G". */
short_text size_text(uint64_t bytes);

/* False where either is NULL. */
bool same_name(const char *a, const char *b);

/* Sorts pointers to texts, with qsort. */
int by_text(const void *left, const void *right);

/* What follows the last slash. */
const char *file_name(const char *path);

#endif
