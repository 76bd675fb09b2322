#include "json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "console.h"

json_t *json_text(const char *text)
{
    json_t *value = json_string(text);
    if (value) {
        return value;
    }
    char *plain = allocate_text("%s", text);
    for (char *next = plain; *next; next++) {
        *next = isascii(*next) ? *next : (char)'?';
    }
    value = json_string(plain);
    free(plain);
    return value;
}

json_t *json_measure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

bool json_print(json_t *value, FILE *stream)
{
    const bool is_written =
        json_dumpf(allocated(value), stream, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) == 0;
    json_decref(value);
    return is_written && fputc('\n', stream) != EOF;
}
