#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"

short_text short_print(const char *format, ...)
{
    short_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

short_text size_text(uint64_t bytes)
{
    if (bytes < GIB) {
        return short_print("%zuM", divide_up(bytes, MIB));
    }
    return short_print("%.1fG", ceil(10.0 * (double)bytes / (double)GIB) / 10);
}

int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool same_name(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}
