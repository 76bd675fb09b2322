#include "base/digits.h"

#include <locale.h>
#include <stdlib.h>

double take_decimal(const char **cursor)
{
    /* glibc and musl allocate nothing for this locale. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return 0;
    }
    char *end;
    const double number = strtod_l(*cursor, &end, plain);
    freelocale(plain);
    *cursor = end;
    return number;
}
