/* A text file's bytes, from UTF-16 too. */
#ifndef SEAHEAT_SOURCE_TABLE_LETTERS_H
#define SEAHEAT_SOURCE_TABLE_LETTERS_H

#include <iconv.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *stream;
    bool is_utf16;
    iconv_t decoder;
    int fault; /* an errno, or 0 */
    char stored[4096];
    size_t stored_count; /* left over from a letter that the buffer cut */
    char decoded[8192];
    size_t next;
    size_t end;
} letters;

/* Close it only if this succeeds. */
seaheat_status letters_open(letters *self, const char *path, seaheat_error *error);
void letters_close(letters *self);

/* Goes to the first byte after a byte-order mark. */
void letters_restart(letters *self);

bool letters_refill(letters *self);

/* EOF at the end, and at a fault. */
static inline int next_byte(letters *self)
{
    return self->next < self->end || letters_refill(self)
               ? (unsigned char)self->decoded[self->next++]
               : EOF;
}

/* Copies text, with ASCII for the typographic spaces, dashes and full-width forms that stand for
 * it, and without spaces at its ends. `copy` may be `text`. Returns its length. */
size_t copy_plainly(char *copy, const char *text, size_t length);

#endif
