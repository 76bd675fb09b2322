/* Text in JSON. */
#ifndef SEAHEAT_CLI_JSON_H
#define SEAHEAT_CLI_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* A string, also of bytes that are not UTF-8, as in some paths: those beyond ASCII become '?'. */
json_t *json_text(const char *text);

/* null for NaN. */
json_t *json_measure(double value);

/* Prints the value and releases it. */
bool json_print(json_t *value, FILE *stream);

#endif
