/* How deep a JSON text is at each byte. Jansson 2.7 has no limit, and would overflow its stack. */
#ifndef SEAHEAT_BASE_NESTING_H
#define SEAHEAT_BASE_NESTING_H

#include <stdbool.h>

enum {
    DEEPEST_JSON = 64
};

/* Starts as {0}. */
typedef struct {
    long depth;
    bool is_quoted;
    bool is_escaped;
} json_nesting;

static inline void follow_nesting(json_nesting *self, int byte)
{
    if (!self->is_quoted) {
        self->depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    }
    self->is_quoted ^= byte == '"' && !self->is_escaped;
    self->is_escaped = self->is_quoted && byte == '\\' && !self->is_escaped;
}

#endif
