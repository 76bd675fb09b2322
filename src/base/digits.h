/* Numbers in text, whatever the caller's locale. */
#ifndef SEAHEAT_BASE_DIGITS_H
#define SEAHEAT_BASE_DIGITS_H

#include <string.h>

/* Those with which a text starts. */
static inline size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* As strtod, with a decimal point. Moves the cursor past the number, if there is one. */
double take_decimal(const char **cursor);

#endif
